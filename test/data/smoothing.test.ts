import { expect, it } from 'vitest';
import { fitDensity, fitSmoother } from '../../src/index.ts';
import { expectClose } from '../support/expect.ts';
import { readShared } from '../support/shared.ts';

const reference = readShared('reference/bandwidths.csv');

it.each(reference.column.map((column, row) => [column, row]))(
  "matches R's bandwidths for %s",
  (column, row) => {
    const values = readShared(`data/${reference.file[row]}`)[column];
    const choose = (bandwidth) => fitDensity(values, { bandwidth }).bandwidth;
    expectClose([choose('silverman'), choose('scott')], [reference.nrd0[row], reference.nrd[row]], {
      relative: 1e-9,
    });
    expectClose(choose('sheather-jones'), reference.sheather_jones[row], { relative: 2e-3 });
  },
);

it("regression check: finds the two modes of Old Faithful's eruptions", () => {
  const { eruptions } = readShared('data/tabular/faithful.csv');
  expectClose(fitDensity(eruptions).modes(), [1.9, 4.45], { absolute: 0.05 });
});

it('regression check: follows the crash-helmet data, with a band that widens with the noise', () => {
  const { times, accel } = readShared('data/tabular/mcycle.csv');
  const { fit, lower, upper } = fitSmoother(times, accel).band([8, 21, 31, 45]);
  expectClose(fit, [-2, -113, 33, 0], { absolute: 5 });
  expect(upper[2] - lower[2]).toBeGreaterThan(10 * (upper[0] - lower[0]));
});

// The default was designed on these columns.
it.each([
  ['tabular/pima.csv', 'pedigree', 'log'],
  ['tabular/faithful.csv', 'waiting', 'none'],
])('regression check: gives %s, column %s, the warp %s', (file, column, warp) => {
  expect(fitDensity(readShared(`data/${file}`)[column]).warp).toBe(warp);
});
