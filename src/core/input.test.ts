import { tableFromArrays } from '@uwdata/flechette';
import { expect, it } from 'vitest';
import { expectRefusal } from '../../test/support/expect.ts';
import { toWeights } from './checks.ts';
import { matchTable, toTable, toVector } from './input.ts';
import { encodeLabels } from './labels.ts';

it('reads null, undefined and absent fields as missing', () => {
  const expected = [
    [1, NaN],
    [NaN, 2],
  ];
  expect(toTable([{ a: 1 }, { a: null, b: 2 }]).toRows()).toEqual(expected);
  expect(
    toTable([
      [1, undefined],
      [null, 2],
    ]).toRows(),
  ).toEqual(expected);
  expect(toTable(tableFromArrays({ a: [1, null], b: [null, 2] })).toRows()).toEqual(expected);
});

it('reads records whose fields come in any order, or turn out not to be numbers', () => {
  const records = [{ a: 1, b: 2 }, { b: 4, a: 3 }, { c: 5 }, { b: true, c: 6, a: 7 }];
  expect(toTable(records).toRows()).toEqual([
    [1, 2, NaN],
    [3, 4, NaN],
    [NaN, NaN, 5],
    [7, 1, 6],
  ]);
  expect(matchTable(records, { names: ['c', 'a'], named: true }).toRows()[3]).toEqual([6, 7]);
});

it('gives back the rows and records that it was given', () => {
  const rows = Array.from({ length: 300 }, (_, row) => [row, row / 7]);
  expect(toTable(rows).toRows()).toEqual(rows);
  const text = '[{"__proto__":1,"b":2},{"__proto__":3,"b":4}]';
  expect(JSON.stringify(toTable(JSON.parse(text)).toRecords())).toBe(text);
});

it('converts dates, booleans and big integers', () => {
  expect(toTable({ when: new Date(5), yes: true, big: 7n }).toRows()).toEqual([[5, 1, 7]]);
  expect([...toVector(BigInt64Array.of(1n, 2n), 'x')]).toEqual([1, 2]);
});

it('names the place of a ragged row, a short column and text', () => {
  expectRefusal(() => toTable([[1, 2], [3]]), 'invalid-data', /Row 2 has 1 values/);
  expectRefusal(() => toTable({ a: [1, 2], b: [3] }), 'invalid-data', /"b" has 1/);
  expectRefusal(() => toTable({ a: [1, '2'] }), 'invalid-data', /Row 2 of column "a" is "2"/);
  expectRefusal(() => toTable('a,b'), 'invalid-data', /"a,b"/);
});

it('matches by position when either side has no names', () => {
  expect(matchTable([[1, 2]], { names: ['p', 'q'], named: true }).toRecords()).toEqual([{ p: 1, q: 2 }]);
  expect(matchTable({ q: 1, p: 2 }, { names: ['x1', 'x2'], named: false }).toRows()).toEqual([[1, 2]]);
});

it('refuses negative, missing and all-zero weights', () => {
  expectRefusal(() => toWeights([1, -1], 2), 'invalid-data', /Row 2/);
  expectRefusal(() => toWeights([1, null], 2), 'missing-value', /Row 2/);
  expectRefusal(() => toWeights([0, 0], 2), 'invalid-data', /add up to 0/);
  expectRefusal(() => toWeights([1], 2), 'invalid-data', /1 values of weights for 2 rows/);
});

it('numbers labels in sorted order, and keeps their type', () => {
  const { classes, codes, counts } = encodeLabels([10, 9, 10], 3);
  expect([classes, [...codes], [...counts]]).toEqual([
    [9, 10],
    [1, 0, 1],
    [1, 2],
  ]);
  expectRefusal(() => encodeLabels(['a', null], 2), 'missing-value', /Row 2/);
});
