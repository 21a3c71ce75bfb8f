// Small simulated tables for the browser tests.
import { createRandom } from '../../src/core/random.ts';
import { toCsv } from '../support/cli.ts';
import { upload } from './page.ts';

export const csv = (name, columns) => upload(name, toCsv(columns));

export const column = (length, cell) => Array.from({ length }, (_, row) => cell(row));

/** Four visits of each of 20 subjects, whose status is their own. */
export function visits() {
  const { normal, index } = createRandom(3);
  const own = column(20, () => ({ level: normal(), status: index(2) }));
  const of = (cell) => column(80, (row) => cell(own[row >> 2], row));
  const measured = (cell) => of((...given) => Number(cell(...given).toFixed(3)));
  return {
    subject: of((_, row) => `P${row >> 2}`),
    pulse: measured(({ level, status }) => 70 + 5 * level + 8 * status + normal()),
    weight: measured(({ level }) => 60 * Math.exp(0.2 * level + 0.05 * normal())),
    sleep: measured(() => 7 + normal()),
    smoker: of(() => index(2)),
    ward: of(() => ['east', 'west', 'north'][index(3)]),
    status_code: of(({ status }) => status),
  };
}

/** Counts of `width` taxa in 24 samples, of which the last taxon is rare, and what is known of the samples. */
export function study(width = 16) {
  const { normal, index } = createRandom(4);
  const sample = column(24, (row) => `S${row + 1}`);
  const diet = column(24, (row) => ['grain', 'fruit'][(row >> 2) % 2]);
  const count = (j, row) =>
    j === width - 1
      ? index(3)
      : Math.floor(Math.exp(1 + 2 * normal() + (j < 4 && diet[row] === 'fruit' ? 2 : 0)));
  const taxa = column(width, (j) => [`taxon_${j + 1}`, column(24, (row) => count(j, row))]);
  return {
    counts: { sample, ...Object.fromEntries(taxa) },
    about: { sample, diet, cage: column(24, (row) => `C${row >> 2}`), age: column(24, () => 20 + index(40)) },
  };
}

/** Rows that take long to fit. */
export function noise(length) {
  const { uniform } = createRandom(1);
  return Object.fromEntries([...'abcdef'].map((name) => [name, column(length, uniform)]));
}
