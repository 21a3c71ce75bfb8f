import fc from 'fast-check';
import { expect, it } from 'vitest';
import { directMeanShift, distance } from '../../test/oracles/clustering.ts';
import { blobRows } from '../../test/support/blobs.ts';
import { expectClose } from '../../test/support/expect.ts';
import { adjustedRandIndex } from '../workflow/scores.ts';
import { fitMeanShift } from './mean-shift.ts';

const farthestMiss = (model, centers) =>
  Math.max(
    ...model.centers.toRows().map((ours) => Math.min(...centers.map((center) => distance(ours, center)))),
  );

it('agrees with the direct algorithm for a flat window', () => {
  const shape = [
    fc.integer({ min: 1, max: 70 }),
    fc.constantFrom(1, 2, 3, 8),
    fc.integer({ min: 5, max: 25 }),
  ];
  fc.assert(
    fc.property(...shape, fc.boolean(), (rowCount, width, tenths, weighted) => {
      const rows = blobRows(rowCount, width, 4, rowCount);
      const weights = weighted ? rows.map((_, row) => 1 + (row % 4)) : undefined;
      const bandwidth = 0.1 * tenths * Math.sqrt(width);
      const model = fitMeanShift(rows, { bandwidth, weights });
      const { centers, labels } = directMeanShift(rows, bandwidth, 'flat', weights);
      expect(adjustedRandIndex(model.labels, labels)).toBe(1);
      expect(farthestMiss(model, centers)).toBeLessThan(1e-9);
      expect(model.predict(rows)).toEqual(model.labels);
    }),
  );
});

it.each([1, 2, 8])('agrees with it for a Gaussian window in %d columns', (width) => {
  const rows = blobRows(90, width, 6);
  const model = fitMeanShift(rows, { bandwidth: 1.5, kernel: 'gaussian' });
  const { centers, labels } = directMeanShift(rows, 1.5, 'gaussian', undefined);
  expect(adjustedRandIndex(model.labels, labels)).toBe(1);
  expect(farthestMiss(model, centers)).toBeLessThan(0.01);
});

it.each([
  [2, 'flat', 2],
  [30, 'flat', 9],
  [2, 'gaussian', 0.8],
  [8, 'gaussian', 1.5],
])(
  'finds from spaced seeds what it finds from all, in %d columns with a %s window',
  (width, kernel, bandwidth) => {
    const rows = [...blobRows(600, width, 6), Array(width).fill(100)];
    const [all, spaced] = ['all', 'spaced'].map((seeds) => fitMeanShift(rows, { bandwidth, kernel, seeds }));
    expect(spaced.sizes.length).toBe(all.sizes.length);
    expect(adjustedRandIndex(all.labels, spaced.labels)).toBeGreaterThan(0.99);
  },
);

it('takes whole weights as repeated rows, and a weight of zero as no row', () => {
  const rows = blobRows(60, 2, 8);
  const weights = rows.map((_, row) => (row % 3 === 2 ? 0 : 1 + (row % 2) + (row % 3)));
  const weighted = fitMeanShift(rows, { bandwidth: 3, weights });
  const repeated = fitMeanShift(
    rows.flatMap((row, i) => Array(weights[i]).fill(row)),
    { bandwidth: 3 },
  );
  expect([...weighted.sizes]).toEqual([50, 30]);
  expectClose(weighted.centers, repeated.centers, { absolute: 1e-12 });
});
