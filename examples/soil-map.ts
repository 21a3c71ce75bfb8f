// Regression kriging beside pursuit regression, as two maps and a table: npx tsx examples/soil-map.ts FOLDER
// The folder holds meuse.csv, meuse_grid.csv and macedonia_soc.csv. Writes meuse.svg.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type RegressOptions, regress } from 'kernelkit';
import { previewPoints, readFileSheet } from 'kernelkit/io';
import { plotMap, renderSvg } from 'kernelkit/plot';

const read = (name: string) => readFileSheet(join(process.argv[2], name));
const surveys = [
  { file: 'meuse.csv', target: 'om', axes: ['x', 'y'], covariates: ['dist'], categories: ['soil', 'ffreq'] },
  {
    file: 'macedonia_soc.csv',
    target: 'SOC',
    axes: ['X', 'Y'],
    covariates:
      'B04CHE3 B07CHE3 B13CHE3 B14CHE3 PRSCHE3 DEMENV5 SLPMRG5 TWIMRG5 VBFMRG5 VDPMRG5 TMDMOD3 TMNMOD3'.split(
        ' ',
      ),
    categories: ['LCEE10', 'soilmap'],
  },
];
const methods: [name: string, usesCoordinates: boolean, options: RegressOptions][] = [
  ['Pursuit', false, { method: 'pursuit' }],
  ['Pursuit with coordinates', true, { method: 'pursuit' }],
  ['Kriging, linear trend', true, { method: 'kriging' }],
  ['Kriging, pursuit trend', true, { method: 'kriging', trend: 'pursuit' }],
];

const fits = [];
for (const { file, target, axes, covariates, categories } of surveys) {
  const samples = await read(file);
  const logs = samples.field(target).numbers().map(Math.log1p);
  for (const [name, usesCoordinates, options] of methods) {
    const columns = [...covariates, ...categories, ...(usesCoordinates ? axes : [])];
    // Neighbouring samples are alike, so whole blocks of the map are held out together.
    const fit = regress(samples, logs, { ...options, columns, categories, coordinates: axes });
    fits.push({ file, name, ...fit });
  }
}
console.table(
  fits.map(({ file, name, validation }) => ({
    file,
    name,
    'R² of the logs': `${validation?.scores.rSquared?.toFixed(2)} ± ${validation?.standardErrors.rSquared?.toFixed(2)}`,
  })),
);

const grid = await read('meuse_grid.csv');
const [x, y] = ['x', 'y'].map((axis) => grid.field(axis).numbers());
const panels = fits.slice(1, 3).map(({ name, model }) => {
  const map = previewPoints(x, y, {
    'organic matter, %': (model.predict(grid) as Float64Array).map(Math.expm1),
  });
  return { ...plotMap(map, undefined, { domain: [2, 14] }).panels[0], title: name };
});
writeFileSync('meuse.svg', renderSvg({ title: 'Organic matter beside the Meuse', panels }));
