import { toGrid } from '../../src/io/raster/grid.ts';
import { writeRaster } from '../../src/io/raster/write.ts';

/** A north-up grid whose top left corner is at (`left`, `top`), in a projected system. */
export function gridOf(width, height, { left = 0, top = height, cell = 1, code = 32633 } = {}) {
  const tags = {
    ModelPixelScale: [cell, cell, 0],
    ModelTiepoint: [0, 0, 0, left, top, 0],
    GeoKeyDirectory: [1, 1, 0, 3, 1024, 0, 1, 1, 1025, 0, 1, 1, 3072, 0, 1, code],
  };
  return toGrid(width, height, tags, {});
}

/** The bytes of a GeoTIFF with a band for each function of a cell's centre. */
export async function rasterBytes(grid, bands, noData = -9999) {
  const [left, cell, , top] = grid.transform;
  const chunks = writeRaster({ grid, names: Object.keys(bands), noData }, (tile) =>
    Object.values(bands).map((valueAt) =>
      Array.from({ length: tile.width * tile.height }, (_, at) =>
        valueAt(
          left + cell * (tile.left + (at % tile.width) + 0.5),
          top - cell * (tile.top + Math.floor(at / tile.width) + 0.5),
        ),
      ),
    ),
  );
  const parts = [];
  for await (const chunk of chunks) parts.push(chunk);
  return Buffer.concat(parts);
}

export const readWhole = (raster) => raster.read({ left: 0, top: 0, ...raster.grid });
