// GeoTIFF files, written tile by tile. The geotiff package's writer holds the whole image. Tiles are not
// compressed, so that their places are known and the directory can come first.
import { type Grid, tileSize, tilesOf, type Window } from './grid.ts';

/** TIFF's field types, with their codes and sizes. */
const TYPES = { ascii: [2, 1], short: [3, 2], long: [4, 4], double: [12, 8], long8: [16, 8] } as const;

type Entry = [tag: number, type: keyof typeof TYPES, values: ArrayLike<number> | undefined];

export interface RasterLayout {
  grid: Grid;
  /** The description of each band. */
  names: readonly string[];
  /** What stands for `NaN` in the file. By default `NaN` itself. */
  noData?: number;
}

/**
 * The chunks of a GeoTIFF of 32-bit floats. `valuesOf` gives each band's values in one tile, when it is needed.
 *
 * @example writeRaster({ grid: height.grid, names: ['feet'] }, async (tile) => toFeet(await height.read(tile)))
 */
export async function* writeRaster(
  layout: RasterLayout,
  valuesOf: (tile: Window) => Promise<readonly ArrayLike<number>[]> | readonly ArrayLike<number>[],
): AsyncGenerator<Uint8Array> {
  const { grid, names, noData = Number.NaN } = layout;
  const [across, down] = tileSize(grid);
  const tileBytes = 4 * across * down * names.length;
  const count = Math.ceil(grid.width / across) * Math.ceil(grid.height / down);
  const headerFrom = (start: number, big: boolean) =>
    encodeHeader(entriesOf(layout, start, count, tileBytes, big), big);
  const big = headerFrom(0, false).length + count * tileBytes >= 2 ** 32;
  yield headerFrom(headerFrom(0, big).length, big);
  for (const tile of tilesOf(grid)) {
    const cells = new Float32Array(tileBytes / 4).fill(noData);
    for (const [band, values] of (await valuesOf(tile)).entries()) {
      for (let j = 0; j < tile.height; j++) {
        for (let i = 0; i < tile.width; i++) {
          const value = values[j * tile.width + i];
          if (!Number.isNaN(value)) cells[(j * across + i) * names.length + band] = value;
        }
      }
    }
    yield new Uint8Array(cells.buffer);
  }
}

function entriesOf(
  { grid, names, noData = Number.NaN }: RasterLayout,
  start: number,
  count: number,
  tileBytes: number,
  big: boolean,
): Entry[] {
  const [across, down] = tileSize(grid);
  const { tags } = grid;
  const text = (value?: string) =>
    value === undefined ? undefined : new TextEncoder().encode(value.replace(/\0?$/, '\0'));
  const descriptions = names.map(
    (name, band) =>
      `<Item name="DESCRIPTION" sample="${band}" role="description">${name.replace(/[<>&"\p{Cc}]/gu, '_')}</Item>`,
  );
  return [
    [256, 'long', [grid.width]],
    [257, 'long', [grid.height]],
    [258, 'short', names.map(() => 32)], // Bits in a sample.
    [259, 'short', [1]], // No compression.
    [262, 'short', [1]], // Grey.
    [277, 'short', [names.length]],
    [284, 'short', [1]], // A cell's bands lie together.
    [322, 'short', [across]],
    [323, 'short', [down]],
    [324, big ? 'long8' : 'long', Array.from({ length: count }, (_, tile) => start + tile * tileBytes)],
    [325, 'long', Array(count).fill(tileBytes)],
    [338, 'short', names.slice(1).map(() => 0)], // The further bands are not alpha.
    [339, 'short', names.map(() => 3)], // Floats.
    [33550, 'double', tags.ModelPixelScale],
    [33922, 'double', tags.ModelTiepoint],
    [34264, 'double', tags.ModelTransformation],
    [34735, 'short', tags.GeoKeyDirectory],
    [34736, 'double', tags.GeoDoubleParams],
    [34737, 'ascii', text(tags.GeoAsciiParams)],
    [42112, 'ascii', text(`<GDALMetadata>${descriptions.join('')}</GDALMetadata>`)],
    [42113, 'ascii', text(String(Math.fround(noData)).toLowerCase())],
  ];
}

/** The file's signature, its one directory, and the values that do not fit in that. `big` is BigTIFF. */
function encodeHeader(all: readonly Entry[], big: boolean): Uint8Array {
  const entries = all.flatMap(([tag, type, values]) => (values?.length ? [{ tag, type, values }] : []));
  const [offsetType, word] = big ? (['long8', 8] as const) : (['long', 4] as const);
  const padded = (bytes: number) => 8 * Math.ceil(bytes / 8);
  const sizes = entries.map(({ type, values }) => TYPES[type][1] * values.length);
  let free = padded(4 * word + entries.length * (4 + 2 * word));
  const view = new DataView(new ArrayBuffer(sizes.reduce((sum, size) => sum + padded(size), free)));
  const put = (at: number, type: keyof typeof TYPES, values: ArrayLike<number>) => {
    for (let i = 0; i < values.length; i++, at += TYPES[type][1]) {
      if (type === 'ascii') view.setUint8(at, values[i]);
      else if (type === 'short') view.setUint16(at, values[i], true);
      else if (type === 'long') view.setUint32(at, values[i], true);
      else if (type === 'double') view.setFloat64(at, values[i], true);
      else view.setBigUint64(at, BigInt(values[i]), true);
    }
    return at;
  };
  let at = put(0, 'short', big ? [0x4949, 43, 8, 0] : [0x4949, 42]);
  at = put(put(at, offsetType, [2 * word]), big ? 'long8' : 'short', [entries.length]);
  for (const [k, { tag, type, values }] of entries.entries()) {
    at = put(put(at, 'short', [tag, TYPES[type][0]]), offsetType, [values.length]);
    if (sizes[k] > word) put(at, offsetType, [free]);
    put(sizes[k] > word ? free : at, type, values);
    at += word;
    free += padded(sizes[k]);
  }
  return new Uint8Array(view.buffer);
}
