// Tables for judging `classify` and `regress` with nothing set, beside CatBoost.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadModel, logLoss, rmse } from '../src/index.ts';
import { readFileSheet } from '../src/io/node.ts';
import { runCommand } from './harness/command.ts';

export const MIXED = `${process.env.KERNELKIT_SHARED ?? '../shared'}/data/mixed`;

const COMMANDS = { classification: 'classify', regression: 'regress' };

/** Writes a table's rows as COMMAND-NAME.train.csv and, every fourth from the first, COMMAND-NAME.test.csv. */
export function writeSplit(folder: string, name: string, [header, ...rows]: string[]): void {
  mkdirSync(folder, { recursive: true });
  for (const part of ['train', 'test']) {
    const own = rows.filter((_, row) => (row % 4 === 0) === (part === 'test'));
    writeFileSync(join(folder, `${name}.${part}.csv`), `${[header, ...own].join('\n')}\n`);
  }
}

/** Splits the CSV files in classification/ and regression/ of `source`. Each has a row a line, and a `target`. */
export function splitTables(source: string, folder: string): void {
  for (const [kind, command] of Object.entries(COMMANDS)) {
    for (const file of readdirSync(join(source, kind))) {
      const lines = readFileSync(join(source, kind, file), 'utf8')
        .trimEnd()
        .split('\n');
      writeSplit(folder, `${command}-${file.replace('.csv', '')}`, lines);
    }
  }
}

export function tablesIn(folder: string): string[] {
  const files = readdirSync(folder).filter((file) => file.endsWith('.train.csv'));
  return files.map((file) => file.replace('.train.csv', '')).sort();
}

/** Runs the whole command on a table's training rows, on one thread, and saves its model. */
export function fitTable(folder: string, name: string) {
  const path = join(folder, name);
  return runCommand([
    name.split('-')[0],
    `${path}.train.csv`,
    '--target',
    'target',
    '--threads',
    '1',
    '--output',
    `${path}.held-out.csv`,
    '--model',
    `${path}.json`,
  ]);
}

/** The saved model's log loss or RMSE on the test rows. */
export async function testLoss(folder: string, name: string): Promise<number> {
  const model = loadModel(readFileSync(join(folder, `${name}.json`), 'utf8'), 'pipeline');
  const sheet = await readFileSheet(join(folder, `${name}.test.csv`));
  const target = sheet.field('target');
  if (!model.classes) return rmse(target.numbers(), model.predict(sheet) as Float64Array);
  return logLoss(target.labels(), model.predictProba(sheet));
}

export const geometricMean = (values: ArrayLike<number>) =>
  Math.exp(Array.from(values, Math.log).reduce((sum, each) => sum + each) / values.length);
