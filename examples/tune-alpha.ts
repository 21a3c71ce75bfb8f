// Chooses the KDI transform's alpha, then scores that whole procedure: npx tsx examples/tune-alpha.ts [FILE TARGET]
import type { Step } from 'kernelkit';
import { readFileSheet, select } from 'kernelkit/io';
import { createPool } from 'kernelkit/parallel';

const [path = 'node_modules/vega-datasets/data/cars.json', target = 'Miles_per_Gallon'] =
  process.argv.slice(2);
const rows = select(await readFileSheet(path), { target, complete: true });
const pool = createPool();

const { alpha, spread } = await pool.tuneKdi(rows.data, rows.numbers(), { steps: ['least-squares'] });
console.log(`On every row, the best is alpha ${alpha} with spread ${spread}.`);

// With 'auto', each fold chooses for itself, so the score is not flattered by the choice.
const alphas = { 'min-max': Infinity, quantile: 0, 'KDI, alpha 1': 1, 'KDI, tuned': 'auto' } as const;
for (const [name, alpha] of Object.entries(alphas)) {
  const steps: Step[] = [{ step: 'kdi', alpha }, 'least-squares'];
  const { scores } = await pool.crossValidate(rows.data, rows.numbers(), { steps });
  console.log(`${name.padEnd(12)} RMSE ${scores.rmse?.toPrecision(4)}`);
}
