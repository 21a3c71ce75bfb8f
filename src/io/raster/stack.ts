// Rasters on one grid, as the columns of a table.
import { requireLength } from '../../core/checks.ts';
import type { Column } from '../../core/columns.ts';
import { KernelkitError, show, toDigits } from '../../core/errors.ts';
import { toVector } from '../../core/input.ts';
import { Table } from '../../core/table.ts';
import { extentOf } from '../../numeric/moments.ts';
import { geographicAxes } from '../../numeric/sphere.ts';
import { type Sheet, toSheet } from '../../schema/sheet.ts';
import { badFile } from '../limits.ts';
import type { Source } from '../source.ts';
import { cellAt, centresOf, describeGrid, extentOfGrid, isSameGrid, tileSize, tilesOf } from './grid.ts';
import { openRaster, type Raster } from './read.ts';

/** Some rasters as one, with all their bands. Those on another grid than the first are refused by name. */
export function stackRasters(rasters: readonly Raster[]): Raster {
  const [first] = rasters;
  if (!first) throw new KernelkitError('invalid-data', 'Give at least one raster.');
  const grid = rasters.find((raster) => raster.grid.system)?.grid ?? first.grid;
  const reference = rasters.find((raster) => raster.grid === grid) as Raster;
  const owners = new Map<string, string>();
  for (const { source, names, grid: own } of rasters) {
    if (!isSameGrid(own, grid)) {
      throw badFile(
        `${source} has ${describeGrid(own)}, but ${reference.source} has ${describeGrid(grid)}. Resample them to one grid.`,
      );
    }
    for (const name of names) {
      if (owners.has(name))
        throw badFile(`${owners.get(name)} and ${source} would both be column ${show(name)}. Rename one.`);
      owners.set(name, source);
    }
  }
  return {
    source: rasters.map(({ source }) => source).join(', '),
    names: [...owners.keys()],
    grid,
    noData: rasters.find(({ noData }) => noData !== undefined)?.noData,
    async read(window) {
      const bands: Float64Array[] = [];
      for (const raster of rasters) bands.push(...(await raster.read(window)));
      return bands;
    },
  };
}

/**
 * Each band's value in the cell under each point, or `NaN` off the map. Only the tiles with a point are read.
 *
 * @example const covariates = await sampleRasters([height, rain], sites.x, sites.y)
 */
export async function sampleRasters(rasters: readonly Raster[], x: Column, y: Column): Promise<Table> {
  const stack = stackRasters(rasters);
  const { grid } = stack;
  const [xs, ys] = [toVector(x, 'x'), toVector(y, 'y')];
  requireLength(ys, xs.length, 'y');
  const [across, down] = tileSize(grid);
  const inTile = new Map<string, number[][]>();
  for (let row = 0; row < xs.length; row++) {
    const [i, j] = cellAt(grid.transform, xs[row], ys[row]).map(Math.floor);
    if (!(i >= 0 && i < grid.width && j >= 0 && j < grid.height)) continue;
    const key = [i - (i % across), j - (j % down)].join();
    if (!inTile.get(key)?.push([row, i % across, j % down])) inTile.set(key, [[row, i % across, j % down]]);
  }
  if (inTile.size === 0 && xs.length > 0) throw apartError(stack, [xs, ys]);
  const columns = stack.names.map(() => new Float64Array(xs.length).fill(Number.NaN));
  for (const tile of tilesOf(grid)) {
    const points = inTile.get([tile.left, tile.top].join());
    if (!points) continue;
    for (const [band, values] of (await stack.read(tile)).entries()) {
      for (const [row, i, j] of points) columns[band][row] = values[j * tile.width + i];
    }
  }
  return new Table(columns, stack.names);
}

/** Some names of coordinates with x first. It is longitude, wherever that was given. */
export function eastThenNorth(names: readonly string[]): readonly string[] {
  const order = geographicAxes(
    new Table(
      names.map(() => new Float64Array(0)),
      names,
    ),
  );
  return order?.map((j) => names[j]) ?? names;
}

/** The error for sites that lie nowhere near a raster. */
export function apartError({ source, grid }: Raster, sites: readonly Float64Array[]): KernelkitError {
  const spans = (ends: number[][]) =>
    ends
      .map((pair, axis) => `${'xy'[axis]} ${pair.map((end) => toDigits(end, 6)).join(' to ')}`)
      .join(' and ');
  const own = spans(sites.map(extentOf).map(({ min, max }) => [min, max]));
  return new KernelkitError(
    'out-of-range',
    `The sites span ${own}, but the grid of ${source} spans ${spans(extentOfGrid(grid))}. Give option coordinates as x then y, in the grid's coordinate system.`,
  );
}

/** A raster as a table, with a row for each cell that has any data: its x and y, and then the bands. */
export async function* readRasterSheet(source: Source, { name }: { name: string }): AsyncGenerator<Sheet> {
  const raster = await openRaster(source, name);
  const { width, height } = raster.grid;
  const [across, down] = tileSize(raster.grid);
  const step = Math.ceil((across * down) / width);
  for (let top = 0; top < height; top += step) {
    const window = { left: 0, top, width, height: Math.min(step, height - top) };
    const bands = await raster.read(window);
    const cells = Int32Array.from(bands[0].keys()).filter((cell) =>
      bands.some((band) => !Number.isNaN(band[cell])),
    );
    const places = new Table(centresOf(raster.grid, window), ['x', 'y']);
    yield toSheet(places.take(cells)).append(new Table(bands, raster.names).take(cells));
  }
}
