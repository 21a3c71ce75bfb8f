// Maps a soil property, with and without coordinates: npx tsx examples/soil-map.ts FOLDER
// The folder holds meuse.csv, meuse_grid.csv and macedonia_soc.csv. Writes meuse.svg and macedonia.svg.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dot } from '@observablehq/plot';
import { regress } from 'kernelkit';
import { readFileSheet, select } from 'kernelkit/io';
import { type Panel, renderSvg } from 'kernelkit/plot';

const surveys = [
  {
    name: 'meuse',
    title: 'Organic matter beside the Meuse, %',
    files: ['meuse.csv', 'meuse_grid.csv'],
    target: 'om',
    axes: ['x', 'y'],
    categories: ['soil', 'ffreq'],
    covariates: ['dist'],
    domain: [2, 16],
  },
  {
    name: 'macedonia',
    title: 'Soil organic carbon at the profiles of North Macedonia',
    files: ['macedonia_soc.csv', 'macedonia_soc.csv'],
    target: 'SOC',
    axes: ['X', 'Y'],
    categories: ['LCEE10', 'soilmap'],
    covariates:
      'B04CHE3 B07CHE3 B13CHE3 B14CHE3 PRSCHE3 DEMENV5 SLPMRG5 TWIMRG5 VBFMRG5 VDPMRG5 TMDMOD3 TMNMOD3'.split(
        ' ',
      ),
    domain: [0, 8],
  },
];

for (const { name, title, files, target, axes, categories, covariates, domain } of surveys) {
  const [samples, places] = await Promise.all(
    files.map((file) => readFileSheet(join(process.argv[2], file))),
  );
  const panels = [[], axes].map((extra): Panel => {
    const columns = [...covariates, ...categories, ...extra];
    const rows = select(samples, { columns, target, complete: true });
    // Neighbouring samples are alike, so whole blocks of the map are held out together.
    const coordinates = { east: rows.numbers(axes[0]), north: rows.numbers(axes[1]) };
    const logs = rows.numbers().map(Math.log1p);
    const { model, contenders } = regress(rows.data, logs, { categories, coordinates });
    const label = `${extra.length > 0 ? 'With' : 'Without'} coordinates`;
    console.log(
      `${name}. ${label}, R² of the logs: ${contenders.map((each) => `${each.name} ${each.scores.rSquared?.toFixed(3)}`).join(', ')}`,
    );

    const grid = select(places, { columns, complete: true });
    const [x, y] = axes.map((axis) => grid.numbers(axis));
    return {
      title: label,
      aspectRatio: 1,
      axis: null,
      margin: 8,
      color: { type: 'linear', scheme: 'YlOrBr', domain, clamp: true, label: target, legend: true },
      marks: [
        dot(x, {
          x,
          y,
          fill: Array.from(model.predict(grid.data), (log) => Math.expm1(Number(log))),
          symbol: 'square',
          r: 2.6,
        }),
      ],
    };
  });
  writeFileSync(`${name}.svg`, renderSvg({ title, panels }));
}
