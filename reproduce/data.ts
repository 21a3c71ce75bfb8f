import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createRandom, sequence } from '../src/core/random.ts';
import { fitPipeline, type Label, type Table } from '../src/index.ts';
import { readFileSheet, select } from '../src/io/node.ts';

/** A CSV file whose last column is the target. */
export interface Source {
  name: string;
  /** The folder that holds it, unless that is the data folder itself. Default `'tabular'`. */
  within?: string;
  /** Whether to leave text columns out. */
  numeric?: boolean;
  /** The predictors. Default: every other column. */
  columns?: string[];
}

export interface Rows {
  x: Table;
  y: Label[];
}

/** The complete rows of each source that the folder holds. Text is one-hot coded. */
export async function readSets<Given extends Source>(folder: string, sources: readonly Given[]) {
  const sets: (Given & Rows)[] = [];
  const skipped: string[] = [];
  for (const source of sources) {
    const path = [source.within ?? 'tabular', '.']
      .map((within) => join(folder, within, `${source.name}.csv`))
      .find(existsSync);
    if (!path) {
      skipped.push(`there is no ${source.name}.csv in ${folder}.`);
      continue;
    }
    const sheet = await readFileSheet(path);
    const rows = select(sheet, {
      columns: source.columns,
      target: sheet.names.at(-1),
      text: !source.numeric,
      complete: true,
    });
    const x = fitPipeline(rows.mixed, { steps: ['one-hot'] }).transform(rows.mixed);
    sets.push({ ...source, x, y: rows.labels() });
  }
  return { sets, skipped };
}

export function take({ x, y }: Rows, rows: ArrayLike<number>): Rows {
  return { x: x.take(rows), y: Array.from(rows, (row) => y[row]) };
}

/** A random `count` of the rows, and the rest. */
export function split(rows: Rows, count: number, seed: number): [Rows, Rows] {
  const order = createRandom(seed).shuffle(sequence(rows.y.length));
  return [take(rows, order.subarray(0, count)), take(rows, order.subarray(count))];
}

export const MEASUREMENTS = {
  penguins: ['bill_length_mm', 'bill_depth_mm', 'flipper_length_mm', 'body_mass_g'],
  hawks: ['Wing', 'Weight', 'Culmen', 'Hallux', 'Tail'],
};
