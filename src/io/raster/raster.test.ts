import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { gridOf, rasterBytes, readWhole } from '../../../test/support/rasters.ts';
import { createRandom } from '../../core/random.ts';
import { collectBatches } from '../read.ts';
import { sourceOfBytes, sourceOfRanges } from '../source.ts';
import { openRaster } from './read.ts';
import { readRasterSheet, sampleRasters, stackRasters } from './stack.ts';
import { writeRaster } from './write.ts';

const open = async (name, ...given) => openRaster(await rasterBytes(...given), name);
const fixture = (name) => readFileSync(`test/fixtures/rasters/${name}.tif`);

// Written by GDAL: 24 × 20 cells that count from 0, without data in the top left 16 × 16.
it.each(['scaled-lzw', 'float-max', 'sparse', 'big-endian-point', 'masked'])(
  'reads %s.tif as GDAL does',
  async (name) => {
    const raster = await openRaster(fixture(name), `maps/${name}.tif`);
    expect(raster).toMatchObject({
      names: [name],
      grid: { transform: [4e5, 30, 0, 5e6, 0, -30], system: 'EPSG:32633' },
    });
    const expected = new Float64Array(480).map((_, at) => (at % 24 < 16 && at < 384 ? Number.NaN : at));
    expect(await readWhole(raster)).toEqual([expected]);
  },
);

it('writes tiles that come back with their place, names and gaps', async () => {
  const grid = gridOf(300, 270, { left: 5e5, top: 4e6, cell: 10 });
  const raster = await open('m.tif', grid, {
    east: (x) => x,
    north: (x, y) => (x > 502_900 ? Number.NaN : y),
  });
  expect(raster).toMatchObject({
    names: ['east', 'north'],
    noData: -9999,
    grid: { transform: grid.transform },
  });
  expect(await raster.read({ left: 289, top: 269, width: 2, height: 1 })).toEqual([
    Float64Array.of(502_895, 502_905),
    Float64Array.of(3_997_305, Number.NaN),
  ]);
});

it('starts a BigTIFF for a map of over 4 GB', async () => {
  const chunks = writeRaster({ grid: gridOf(40_000, 40_000), names: ['a'] }, ({ width, height }) => [
    Array(width * height).fill(7),
  ]);
  const start = Buffer.concat([(await chunks.next()).value, (await chunks.next()).value]);
  const raster = await openRaster(
    sourceOfRanges({ size: 7e9, read: async (from, to) => start.subarray(from, to) }),
    'a.tif',
  );
  expect([start[2], raster.grid.width]).toEqual([43, 40_000]);
  expect(await raster.read({ left: 5, top: 5, width: 1, height: 1 })).toEqual([Float64Array.of(7)]);
});

it('gives each point the value of the cell that holds it', async () => {
  const rasters = [
    await open('a.tif', gridOf(300, 280), { a: (x) => x }),
    await open('b.tif', gridOf(300, 280), { b: (_, y) => y }),
  ];
  const random = createRandom(1);
  const [x, y] = [300, 280].map((length) =>
    new Float64Array(200).map(() => (length + 40) * random.uniform() - 20),
  );
  const centres = (values) =>
    values.map((value, i) =>
      x[i] > 0 && x[i] < 300 && y[i] > 0 && y[i] < 280 ? Math.floor(value) + 0.5 : Number.NaN,
    );
  expect(await sampleRasters(rasters, x, y)).toMatchObject({
    names: ['a', 'b'],
    columns: [centres(x), centres(y)],
  });
  await expect(sampleRasters(rasters, [5e5], [4e6])).rejects.toThrow(
    /sites span x 500000 .* coordinate system/,
  );
});

it.each([
  ['size', gridOf(11, 10)],
  ['origin', gridOf(10, 10, { left: 0.5 })],
  ['cell', gridOf(10, 10, { cell: 1.01 })],
  ['coordinate system', gridOf(10, 10, { code: 32634 })],
])('refuses rasters of another %s by name', async (_, grid) => {
  const rasters = [
    await open('a.tif', gridOf(10, 10), { a: () => 1 }),
    await open('b.tif', grid, { b: () => 1 }),
  ];
  expect(() => stackRasters(rasters)).toThrow(/^b.tif has .*, but a.tif has 10 × 10 cells/);
});

it('reads a raster as a table of the cells that have data', async () => {
  const sheet = await collectBatches(readRasterSheet(sourceOfBytes(fixture('masked')), { name: 'h.tif' }));
  expect([sheet.names, sheet.rowCount]).toEqual([['x', 'y', 'h'], 480 - 256]);
  expect(sheet.fields.map((field) => field.cell(0))).toEqual([400_495, 4_999_985, 16]);
});

it('refuses a file that is cut short anywhere, and a damaged one in words', async () => {
  const [bytes, random] = [fixture('scaled-lzw'), createRandom(1)];
  const read = (contents) => openRaster(contents, 'a.tif').then(readWhole);
  for (let length = 0; length < bytes.length; length += 7)
    await expect(read(bytes.subarray(0, length))).rejects.toThrow(/^a.tif is cut short[^\n]*$/);
  for (let trial = 0; trial < 200; trial++) {
    const damaged = Uint8Array.from(bytes).with(random.index(bytes.length), random.index(256));
    expect(
      await read(damaged).then(
        () => 'read',
        ({ code }) => code,
      ),
    ).toMatch(/read|invalid-file|limit-exceeded/);
  }
});
