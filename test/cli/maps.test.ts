import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { openRaster } from '../../src/io/raster/read.ts';
import { maternField, survey } from '../oracles/kriging.ts';
import { scratch } from '../support/cli.ts';
import { expectClose } from '../support/expect.ts';
import { gridOf, rasterBytes, readWhole } from '../support/rasters.ts';

const grid = gridOf(50, 50, { top: 100, cell: 2 });
const heightAt = (x, y) => Math.fround(Math.sin(x / 5) + y / 50);
const soilAt = (x) => 1 + (Math.floor(x / 10) % 3);
const centre = (value) => 2 * Math.floor(value / 2) + 1;
const { x, y, h, z } = survey(120, maternField(20, 1.5, 1), 0.1, 1);
const carbon = z.map(
  (value, i) => value - 2 * h[i] + 3 * heightAt(centre(x[i]), centre(y[i])) + 4 * (soilAt(x[i]) === 2),
);
const files = {
  'sites.csv': { x, y, carbon, kind: Array.from(x, (value) => (soilAt(value) === 2 ? 'peat' : 'clay')) },
  'height.tif': await rasterBytes(grid, {
    height: (x, y) => (x < 2 && y > 98 ? Number.NaN : heightAt(x, y)),
  }),
  'soil.tif': await rasterBytes(grid, { soil: soilAt }),
};
const FIT =
  'regress sites.csv height.tif soil.tif --target carbon --exclude kind --coordinates x,y --categories soil --model m.json --json';
const open = (dir, name) => openRaster(readFileSync(dir.path(name)), name);

it('reads covariates at the sites, and maps each cell as it predicts the same row of a table', async () => {
  const dir = scratch({
    ...files,
    'cell.csv': `x,y,height,soil\n15,97,${heightAt(15, 97)},2\n9,91,-9999,1\n`,
  });
  const fit = dir.run(`${FIT} --method kriging --plot fit.svg`).json;
  expect(fit).toMatchObject({
    columns: ['x', 'y', 'height', 'soil'],
    variogram: { nugget: expect.any(Number) },
  });
  expect(fit.scores.rSquared).toBeGreaterThan(0.9);
  const { json } = dir.run('apply m.json soil.tif height.tif --output map.tif --plot map.svg --json');
  expect(json).toMatchObject({ cells: 2499, level: 0.9, warnings: [] });
  const map = await open(dir, 'map.tif');
  expect(map).toMatchObject({
    names: ['predicted', 'lower', 'upper'],
    noData: -9999,
    grid: { transform: grid.transform, system: 'EPSG:32633' },
  });
  const bands = await readWhole(map);
  const { predicted, lower, upper, outside } = dir.run(
    'apply m.json cell.csv --level 0.9 --plot cells.svg',
  ).columns;
  expectClose(
    bands.map((band) => band[57]),
    [predicted[0], lower[0], upper[0]],
    { relative: 1e-7 },
  );
  expect([bands.map((band) => band[0]), outside]).toEqual([
    [Number.NaN, Number.NaN, Number.NaN],
    [0, 1],
  ]);
  for (const name of ['map.svg', 'cells.svg']) expect(dir.read(name).match(/<image /g)).toHaveLength(2);
  for (const name of ['map.svg', 'fit.svg']) expect(dir.read(name)).toContain('Variogram');
});

it('gives no prediction for an undeclared mark of no data, and refuses rasters that do not fit', async () => {
  const dir = scratch(files);
  dir.run(`${FIT} --method kriging --trend pursuit`);
  const apply = 'apply m.json height.tif soil.tif --output map.tif';
  dir.write(
    'height.tif',
    await rasterBytes(grid, { height: (x, y) => (x < 2 ? -9999 : heightAt(x, y)) }, Number.NaN),
  );
  expect(dir.run(`${apply} --json`).json).toMatchObject({
    cells: 2450,
    warnings: [expect.stringMatching(/50 cells, "height".*-9999.*--extrapolate/)],
  });
  expect(dir.run(`${apply} --json --extrapolate`).json.cells).toBe(2500);
  const before = readFileSync(dir.path('map.tif'));
  dir.write('height.tif', files['height.tif'].subarray(0, 5000));
  expect(dir.fail(apply)).toMatch(/height.tif is cut short/);
  dir.write('height.tif', await rasterBytes(gridOf(100, 100), { height: heightAt }));
  expect(dir.fail(apply)).toMatch(/soil.tif has 50 × 50 .* height.tif has 100 × 100/);
  expect(dir.fail('apply m.json soil.tif --output map.tif')).toMatch(/needs "height"/);
  for (const name of ['height', 'soil'])
    dir.write(`${name}.tif`, await rasterBytes(gridOf(5, 5, { left: 5e5 }), { [name]: () => 1 }));
  expect(dir.fail(apply)).toMatch(/coordinate system/);
  expect(readFileSync(dir.path('map.tif'))).toEqual(before);
});

it('maps the classes of a classifier', async () => {
  const dir = scratch(files);
  dir.run(
    'classify sites.csv soil.tif --target kind --exclude carbon --coordinates x,y --categories soil --method discriminant --model m.json',
  );
  expect(dir.run('apply m.json soil.tif --coordinates x,y --output map.tif').stderr).toContain(
    '1 clay, 2 peat',
  );
  const map = await open(dir, 'map.tif');
  expect(map.names).toEqual(['predicted', 'probability_clay', 'probability_peat']);
  const [codes] = await readWhole(map);
  expect([codes[0], codes[7]]).toEqual([1, 2]);
});
