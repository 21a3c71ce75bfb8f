import fc from 'fast-check';
import { expect, it } from 'vitest';
import { expectRefusal } from '../../test/support/expect.ts';
import {
  accuracy,
  adjustedRandIndex,
  auroc,
  averagePrecision,
  balancedAccuracy,
  logLoss,
  meanAbsoluteError,
  precision,
  recall,
  rmse,
  rSquared,
} from './scores.ts';

it('weighs rows alike in accuracy, and classes alike in balanced accuracy', () => {
  expect(accuracy(['a', 'a', 'a', 'b'], ['a', 'a', 'a', 'c'])).toBe(0.75);
  expect(balancedAccuracy(['a', 'a', 'a', 'b'], ['a', 'a', 'a', 'c'])).toBe(0.5);
});

it('gives as AUROC the share of pairs in the right order, with ties as half', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.boolean(), fc.integer({ min: 0, max: 5 }))), (drawn) => {
      const rows = [[true, 2], [false, 3], ...drawn];
      const [high, low] = [true, false].map((label) => rows.filter((row) => row[0] === label));
      const wins = high.flatMap((a) => low.map((b) => (1 + Math.sign(a[1] - b[1])) / 2));
      const area = auroc(...[0, 1].map((field) => rows.map((row) => row[field])));
      expect(area).toBeCloseTo(wins.reduce((a, b) => a + b) / wins.length, 12);
    }),
  );
});

it('matches probabilities to classes by name', () => {
  const probabilities = { c: [0.1, 0.2, 0.7], unseen: [0, 0, 0], a: [0.5, 0.6, 0.1], b: [0.4, 0.2, 0.2] };
  expect(logLoss(['a', 'b', 'c'], probabilities)).toBeCloseTo(-Math.log(0.5 * 0.2 * 0.7) / 3, 12);
  expect(auroc(['a', 'b', 'c'], probabilities)).toBeCloseTo((0.5 + 0.25 + 1) / 3, 12);
});

it.each([1, 1e-170, 1e170])('scores a regression in units of %d', (unit) => {
  const [actual, predicted] = [
    [3, -0.5, 2, 7],
    [2.5, 0, 2, 8],
  ].map((values) => values.map((value) => value * unit));
  expect(rmse(actual, predicted) / unit).toBeCloseTo(Math.sqrt(0.375), 12);
  expect(meanAbsoluteError(actual, predicted) / unit).toBeCloseTo(0.5, 12);
  expect(rSquared(actual, predicted)).toBeCloseTo(1 - 1.5 / 29.1875, 12);
});

it('compares clusterings whatever their clusters are called', () => {
  expect(adjustedRandIndex([0, 0, 1, 1], ['b', 'b', 'a', 'a'])).toBe(1);
  expect(adjustedRandIndex([0, 0, 1, 2], Int32Array.of(0, 0, 1, 1))).toBeCloseTo(4 / 7, 12);
  expect(adjustedRandIndex([0, 0, 1, 1], [0, 1, 0, 1])).toBeCloseTo(-0.5, 12);
  expect(adjustedRandIndex([0, 0, 0], [1, 1, 1])).toBe(1);
  expect(adjustedRandIndex([0, 0, 0], [0, 1, 2])).toBe(0);
});

it('refuses unequal lengths, missing values and one class', () => {
  expectRefusal(() => accuracy([1, 2], [1]), 'invalid-data');
  expectRefusal(() => rmse([1, 2], [1, null]), 'missing-value');
  expectRefusal(() => auroc([1, 1], [0.2, 0.4]), 'insufficient-data');
});

it('takes one probability a row for two classes, in logLoss as in auroc', () => {
  expect(logLoss(['no', 'yes'], [0.2, 0.9])).toBeCloseTo(-(Math.log(0.8) + Math.log(0.9)) / 2, 12);
});

it('gives the precision, recall and average precision that scikit-learn does', () => {
  const actual = [0, 0, 1, 0, 1, 0, 0, 1, 0, 0];
  const scores = [0.1, 0.4, 0.35, 0.8, 0.8, 0.2, 0.35, 0.9, 0.05, 0.5];
  const predicted = scores.map((score) => +(score > 0.45));
  expect([precision(actual, predicted), recall(actual, predicted)]).toEqual([1 / 2, 2 / 3]);
  expect(recall(actual, predicted, { positive: 0 })).toBe(5 / 7);
  expect(averagePrecision(actual, scores)).toBeCloseTo(0.6984126984126985, 12);
});

it('refuses labels of another type, which would all count as misses', () => {
  expectRefusal(() => accuracy([1, 2], ['1', '2']), 'invalid-data');
  expect(accuracy([1, 2], ['other', 2])).toBe(0.5);
});

it('refuses scores that are no probabilities in logLoss', () => {
  expectRefusal(() => logLoss(['no', 'yes'], [-1.5, 2]), 'out-of-range');
});
