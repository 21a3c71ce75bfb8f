// Describes the distribution of one column, and draws it: npx tsx examples/density.ts [FILE COLUMN [PICTURE.svg]]
import { writeFileSync } from 'node:fs';
import { fitDensity } from 'kernelkit';
import { readFileSheet } from 'kernelkit/io';
import { plotDensity, renderSvg } from 'kernelkit/plot';

const [path = 'node_modules/vega-datasets/data/penguins.json', name = 'Flipper Length (mm)', picture] =
  process.argv.slice(2);
const model = fitDensity({ [name]: (await readFileSheet(path)).field(name).numbers() });
const listed = (values: Float64Array) =>
  Array.from(values, (value) => value.toPrecision(4)).join(', ') || 'none';

const dips = model.antimodes({ prominence: 0.05 });
console.log(`Bandwidth: ${model.bandwidth.toPrecision(3)}`);
console.log(`Main modes: ${listed(model.modes({ prominence: 0.05 }))}`);
console.log(`Dips between them: ${listed(dips)}; the share below each: ${listed(model.cdf(dips))}`);
console.log(`Quartiles: ${listed(model.quantile([0.25, 0.5, 0.75]))}`);
console.log(`Five new draws: ${listed(model.sample(5))}`);
if (picture) writeFileSync(picture, renderSvg(plotDensity(model)));
