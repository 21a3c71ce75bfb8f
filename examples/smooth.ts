// Fits a curve of one column against another, and draws it: npx tsx examples/smooth.ts [FILE X Y [PICTURE.svg]]
import { writeFileSync } from 'node:fs';
import { fitSmoother } from 'kernelkit';
import { readFileSheet } from 'kernelkit/io';
import { plotSmoother, renderSvg } from 'kernelkit/plot';

const [
  path = 'node_modules/vega-datasets/data/cars.json',
  x = 'Weight_in_lbs',
  y = 'Miles_per_Gallon',
  picture,
] = process.argv.slice(2);
const sheet = await readFileSheet(path);
const model = fitSmoother({ [x]: sheet.field(x).numbers() }, sheet.field(y).numbers());

const [low, high] = model.extent;
const at = [0, 0.25, 0.5, 0.75, 1].map((share) => low + share * (high - low));
const { fit, lower, upper } = model.band(at);
console.log(`Bandwidth: ${model.bandwidth.toPrecision(3)}`, ...model.warnings);
for (const [i, point] of at.entries()) {
  console.log(
    `${x} ${point.toPrecision(4)}: ${y} ${fit[i].toPrecision(3)} (${lower[i].toPrecision(3)} to ${upper[i].toPrecision(3)})`,
  );
}
if (picture) writeFileSync(picture, renderSvg(plotSmoother(model, { target: y })));
