import { expect, it } from 'vitest';
import { randomFolds } from './folds.ts';
import { createRandom } from './random.ts';

it('starts evenly over the unit interval for neighbouring seeds and streams', () => {
  for (const start of [(i) => createRandom(i), (i) => createRandom(0, i)]) {
    const firsts = Array.from({ length: 2000 }, (_, i) => start(i).uniform()).sort((a, b) => a - b);
    expect(Math.max(...firsts.map((value, i) => Math.abs(value - i / 2000)))).toBeLessThan(0.04);
  }
});

it('tests every row once, and spreads each stratum over the folds', () => {
  const strata = Int32Array.from({ length: 23 }, (_, row) => (row < 5 ? 1 : 0));
  const folds = randomFolds(23, 5, 0, strata);
  expect(folds.flatMap(({ test }) => [...test]).sort((a, b) => a - b)).toEqual([...strata.keys()]);
  expect(folds.map(({ test }) => test.filter((row) => strata[row]).length)).toEqual([1, 1, 1, 1, 1]);
  expect(folds.every(({ train, test }) => new Set([...train, ...test]).size === 23)).toBe(true);
});
