// npx tsx bench/clustering-quality.ts [FOLDER]
// Prints the adjusted Rand index of the parameter-free choices on generated tables or, given a folder, on
// each of its CSV files that has only numbers and a column "class".
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { adjustedRandIndex, fitDbscan, fitMeanShift, type Label, Table } from '../src/index.ts';
import { select } from '../src/io/index.ts';
import { readFileSheet } from '../src/io/node.ts';
import { families, generate } from './clustering-sets.ts';

/** None of these had a part in setting the rule's constants. */
const SEEDS = [401, 402, 403];

const methods = {
  'Mean shift, plain': (data: Table) => fitMeanShift(data, { bandwidth: 'histogram-scale' }),
  'Mean shift': (data: Table) => fitMeanShift(data),
  'DBSCAN, plain': (data: Table) => fitDbscan(data, { radius: 'histogram-scale' }),
  DBSCAN: (data: Table) => fitDbscan(data),
};

const row = (cells: string[]) => console.log(`| ${cells.join(' | ')} |`);
const means = (rows: number[][]) =>
  rows[0].map((_, j) => rows.reduce((sum, each) => sum + each[j], 0) / rows.length);

function scoresOf(data: Table, truth: ArrayLike<Label>): number[] {
  return Object.values(methods).map((fit) => adjustedRandIndex(truth, fit(data).labels));
}

function print(title: string, results: [string, number[]][]): void {
  row([title, ...Object.keys(methods)]);
  row(['---', ...Object.keys(methods).map(() => '--:')]);
  const all: typeof results = [...results, ['**Mean**', means(results.map(([, scores]) => scores))]];
  for (const [name, scores] of all)
    row([name, ...scores.map((score) => score.toFixed(2).replace('-0.00', '0.00'))]);
  console.log();
}

/** Each family whose name does or does not start with "none", averaged over its sizes and the seeds. */
function overFamilies(clustered: boolean, score: typeof scoresOf): [string, number[]][] {
  return Object.entries(families)
    .filter(([name]) => name.startsWith('none') !== clustered)
    .map(([name, [family, sizes]]) => {
      const draws = sizes.flatMap((size) => SEEDS.map((seed) => generate(family, size, seed)));
      return [
        name.replace('none: ', ''),
        means(draws.map(({ columns, truth }) => score(new Table(columns), truth))),
      ];
    });
}

const [folder] = process.argv.slice(2);
if (folder) {
  const results: [string, number[]][] = [];
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.csv'))) {
    const sheet = await readFileSheet(join(folder, file));
    const rows = select(sheet, { target: 'class' });
    if (rows.names.length === sheet.fields.length - 1)
      results.push([file.slice(0, -4), scoresOf(rows.data, rows.labels())]);
  }
  print('Set', results);
} else {
  print('Generated clusters', overFamilies(true, scoresOf));
  const isSingle = (data: Table) => Object.values(methods).map((fit) => +(fit(data).sizes.length === 1));
  print('Share given one cluster', overFamilies(false, isSingle));
}
