// npx tsx bench/clustering-quality.ts [FOLDER]
// Prints the adjusted Rand index of the parameter-free choices on generated tables or, given a folder, on each of
// its CSV files, against their column "class". With BENCH_PYTHON set, k-means is scored beside them.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import {
  adjustedRandIndex,
  type ClusterOptions,
  cluster,
  cutTree,
  type Data,
  type Label,
  Table,
} from '../src/index.ts';
import { readFileSheet } from '../src/io/node.ts';
import { families, generate } from './clustering-sets.ts';

/** None of these had a part in setting the constants. */
const SEEDS = [401, 402, 403];
const METHODS = ['cluster-tree', 'mean-shift', 'dbscan'] as const;
const python = process.env.BENCH_PYTHON?.split(delimiter)[0];

const row = (cells: string[]) => console.log(`| ${cells.join(' | ')} |`);
const means = (rows: number[][]) =>
  rows[0].map((_, j) => rows.reduce((sum, each) => sum + each[j], 0) / rows.length);

function print(header: string[], results: [string, number[]][]): void {
  row(header);
  row(header.map((_, j) => (j ? '--:' : '---')));
  const all: typeof results = [...results, ['**Mean**', means(results.map(([, scores]) => scores))]];
  for (const [name, scores] of all)
    row([name, ...scores.map((score) => score.toFixed(3).replace('-0.000', '0.000'))]);
  console.log();
}

/** Each family whose name does or does not start with "none", averaged over its sizes and the seeds. */
function overFamilies(clustered: boolean): [string, number[]][] {
  const scoresOf = (data: Data, target: number[]) =>
    METHODS.map((method) => {
      const { adjustedRandIndex: index = 0, profiles } = cluster(data, { method, target });
      return clustered ? index : +(profiles.length === 1);
    });
  return Object.entries(families)
    .filter(([name]) => name.startsWith('none') !== clustered)
    .map(([name, [family, sizes]]) => {
      const draws = sizes.flatMap((size) => SEEDS.map((seed) => generate(family, size, seed)));
      return [
        name.replace('none: ', ''),
        means(draws.map(({ columns, truth }) => scoresOf(new Table(columns), truth))),
      ];
    });
}

/** k-means on the same rows and columns, by the best silhouette and given the count. They are standardized if ours were scaled. */
function kMeans(points: number[][], truth: Label[], standardize: boolean): number[] {
  const input = JSON.stringify({ points, count: new Set(truth).size, standardize });
  const script = join(import.meta.dirname, 'peers', 'clustering.py');
  const partitions: number[][] = JSON.parse(execFileSync(python as string, [script], { input }).toString());
  return partitions.map((labels) => adjustedRandIndex(truth, labels));
}

async function scoresOfFile(path: string): Promise<number[]> {
  const sheet = await readFileSheet(path);
  const run = (options: ClusterOptions) => cluster(sheet, { target: 'class', ...options });
  const results = METHODS.map((method) => run({ method }));
  const { selection, decisions } = results[0];
  const truth = selection.labels('class');
  const scaled = decisions.some(({ option, value }) => option === 'scale' && value !== 'none');
  return [
    ...[...results, cutTree(results[0], new Set(truth).size)].map(
      ({ adjustedRandIndex: index = 0 }) => index,
    ),
    ...(python ? kMeans(selection.data.toRows(), truth, scaled) : []),
  ];
}

const [folder] = process.argv.slice(2);
if (folder) {
  const results: [string, number[]][] = [];
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.csv')))
    results.push([file.slice(0, -4), await scoresOfFile(join(folder, file))]);
  const peers = python ? ['k-means by silhouette', 'k-means, given the count'] : [];
  print(['Set', ...METHODS, 'cluster-tree, given the count', ...peers], results);
} else {
  print(['Generated clusters', ...METHODS], overFamilies(true));
  print(['Share given one cluster', ...METHODS], overFamilies(false));
}
