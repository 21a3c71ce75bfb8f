// npx tsx bench/auto-quality.ts [FOLDER] [REFERENCE.csv]
// Prints the test loss of the built `classify` and `regress`, with nothing set, beside CatBoost's. FOLDER has
// classification/ and regression/. CatBoost is run by BENCH_PYTHON, unless a file has columns table and catboost.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readFileSheet } from '../src/io/node.ts';
import { fitTable, geometricMean, MIXED, splitTables, tablesIn, testLoss } from './auto-tables.ts';

const [source = MIXED, referenceFile] = process.argv.slice(2);
const reference = referenceFile ? await readFileSheet(referenceFile) : undefined;
const folder = mkdtempSync(join(tmpdir(), 'kernelkit-auto-'));

function catboostLoss(name: string, table: string): number {
  if (reference)
    return reference.field('catboost').numbers()[reference.field('table').labels().indexOf(table)];
  return Number(
    execFileSync(process.env.BENCH_PYTHON ?? 'python3', ['bench/peers/auto.py', join(folder, name)]),
  );
}

try {
  splitTables(source, folder);
  console.log('| Table | Loss | kernelkit | CatBoost | Ratio |\n|---|---|--:|--:|--:|');
  const ratios: number[] = [];
  for (const name of tablesIn(folder)) {
    fitTable(folder, name);
    const table = name.slice(name.indexOf('-') + 1);
    const losses = [await testLoss(folder, name), catboostLoss(name, table)];
    ratios.push(losses[0] / losses[1]);
    const figures = [
      ...losses.map((loss) => Number(loss.toPrecision(4))),
      (losses[0] / losses[1]).toFixed(3),
    ];
    console.log(
      `| ${table} | ${name.startsWith('classify') ? 'log loss' : 'RMSE'} | ${figures.join(' | ')} |`,
    );
  }
  console.log(`| Geometric mean | | | | ${geometricMean(ratios).toFixed(3)} |`);
} finally {
  rmSync(folder, { recursive: true });
}
