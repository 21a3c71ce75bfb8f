// What `npm start` runs. Predicts cars' mileage from a table with text, dates and gaps: npx tsx examples/mileage.ts
import { writeFileSync } from 'node:fs';
import { regress } from 'kernelkit';
import { readFileSheet } from 'kernelkit/io';
import { plotAssessment, renderSvg } from 'kernelkit/plot';

const cars = await readFileSheet('node_modules/vega-datasets/data/cars.json');
const result = regress(cars, 'Miles_per_Gallon');
writeFileSync('mileage.svg', renderSvg(plotAssessment(result)));

function printBars(title: string, bars: [label: string, value: number][]): void {
  const longest = Math.max(...bars.map(([, value]) => value));
  console.log(`\n${title}`);
  for (const [label, value] of bars) {
    const bar = '█'.repeat(Math.max(0, Math.round((30 * value) / longest)));
    console.log(`  ${label.padEnd(17)}${value.toFixed(2)} ${bar}`);
  }
}

const errorOf = (name: string) => Number(result.contenders.find((row) => row.name === name)?.scores.rmse);
console.log(`\nLearned the miles per gallon of ${result.rows.length} cars of 1970–82, with nothing set.`);
printBars('Typical error on model years that it had not seen (RMSE; lower is better)', [
  ['kernelkit', errorOf('blend')],
  ['a linear model', errorOf('linear')],
  ['the mean', errorOf('mean')],
]);
printBars(
  'What matters most (the rise in that error when a column is shuffled)',
  result.importance.slice(0, 4).map(({ column, value }) => [column, value]),
);

const car = {
  Cylinders: 4,
  Displacement: 110,
  Horsepower: 80,
  Weight_in_lbs: 2300,
  Acceleration: 16,
  Year: '1981-01-01',
  Origin: 'Japan',
};
const { predicted, lower, upper } = result.model.predictInterval([car], { level: 0.9 });
const [mpg, least, most] = [predicted, lower, upper].map(([value]) => value.toFixed(0));
console.log(`\nA Japanese car of 1981 and 2,300 lb: ${mpg} mpg, with a 90% interval of ${least} to ${most}.`);
console.log(
  'The full picture is in mileage.svg. For your own tables: npm install, then npx kernelkit --help',
);
