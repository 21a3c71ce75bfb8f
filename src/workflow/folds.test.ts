import fc from 'fast-check';
import { expect, it } from 'vitest';
import { expectRefusal } from '../../test/support/expect.ts';
import { makeFolds } from './folds.ts';

const range = (count, make = (i) => i) => Array.from({ length: count }, (_, i) => make(i));

it('tests every row once, and never splits a group', () => {
  const rows = fc.array(fc.tuple(fc.nat(12), fc.nat(3)), { maxLength: 80 });
  fc.assert(
    fc.property(rows, fc.integer({ min: 2, max: 8 }), (drawn, count) => {
      const all = [[0, 0], [1, 0], ...drawn];
      const [groups, labels] = [0, 1].map((field) => all.map((row) => row[field]));
      const folds = makeFolds(all.length, { folds: count, groups, labels });
      expect(folds.length).toBe(Math.min(count, new Set(groups).size));
      expect(folds.flatMap(({ test }) => [...test]).sort((a, b) => a - b)).toEqual(range(all.length));
      for (const { train, test } of folds) {
        const held = new Set(Array.from(test, (row) => groups[row]));
        expect(held.size).toBeGreaterThan(0);
        expect(train.some((row) => held.has(groups[row]))).toBe(false);
      }
    }),
  );
});

it.each([undefined, range(100, (i) => i >> 1)])('gives every fold its share of a rare class', (groups) => {
  const labels = range(100, (i) => (i < 10 ? 'rare' : 'common'));
  for (const { test } of makeFolds(100, { labels, groups })) {
    expect([test.length, test.filter((row) => row < 10).length]).toEqual([20, 2]);
  }
});

it('keeps a spatial block together, in any units', () => {
  const grid = (unit) => range(400, (i) => [(i % 20) * unit, Math.floor(i / 20) * unit]);
  for (const { test } of makeFolds(400, { coordinates: grid(1), blockSize: 10, folds: 4 })) {
    expect(new Set(Array.from(test, (row) => `${row % 20 < 10} ${row < 200}`)).size).toBe(1);
  }
  expect(makeFolds(400, { coordinates: grid(1e-17) })).toEqual(makeFolds(400, { coordinates: grid(1) }));
});

it('refuses one group, and groups beside coordinates', () => {
  expectRefusal(() => makeFolds(3, { groups: [1, 1, 1] }), 'insufficient-data');
  expectRefusal(() => makeFolds(2, { groups: [1, 2], coordinates: [1, 2] }), 'invalid-option');
  expectRefusal(() => makeFolds(2, { blockSize: 1 }), 'invalid-option', /coordinates/);
});
