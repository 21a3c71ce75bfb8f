import { readdirSync, statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { readFileSheet } from '../../src/io/node.ts';
import { scratch } from '../support/cli.ts';
import { expectClose } from '../support/expect.ts';
import { readShared, sharedPath } from '../support/shared.ts';

const CALIFORNIA = 'data/tabular/california_housing.csv';
const { alpha: alphas, row: rows, ...reference } = readShared('reference/kdi_california.csv');

it.each([...new Set(alphas)])('scale matches the direct sums on California housing at alpha %s', (alpha) => {
  const flags = ['--spread', 'sd', ...(alpha === 1 ? [] : ['--alpha', String(alpha)])];
  const { columns } = scratch().run(['scale', sharedPath(CALIFORNIA), '--target', 'MedHouseVal', ...flags]);
  const atAlpha = (values) => values.filter((_, i) => alphas[i] === alpha);
  for (const [name, values] of Object.entries(reference)) {
    expectClose(
      atAlpha(rows).map((row) => columns[name][row]),
      atAlpha(values),
      { absolute: 1e-9 },
    );
  }
  expect(columns.MedHouseVal).toEqual(readShared(CALIFORNIA).MedHouseVal);
});

const files = readdirSync(sharedPath('data'), { recursive: true }).filter(
  (name) => name.endsWith('.csv') && statSync(sharedPath(`data/${name}`)).size < 300_000,
);

it.each(files)('%s is read as an independent parser reads it', async (name) => {
  const [sheet, expected] = [await readFileSheet(sharedPath(`data/${name}`)), readShared(`data/${name}`)];
  expect([...sheet.names].sort()).toEqual(Object.keys(expected).sort());
  expect(sheet.notes).toEqual([]);
  for (const field of sheet.fields.filter(({ type }) => type === 'number')) {
    expectClose(field.labels(), expected[field.name], {});
  }
});
