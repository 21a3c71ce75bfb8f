import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import * as composition from './index.ts';

const { alr, closure, clr, fitComposition, ilr, radial, replaceZeros } = composition;
const close = { absolute: 1e-12 };
const rowsOf = (min) =>
  fc.array(fc.array(fc.integer({ min, max: 50 }), { minLength: 4, maxLength: 4 }), { minLength: 2 });

describe('radial', () => {
  it('keeps zeros, in any units', () => {
    for (const unit of [1, 1e-300, 1e300]) {
      expectClose(radial([[3 * unit, 0, 4 * unit]]), [0.6, 0, 0.8], { relative: 1e-15 });
    }
  });

  it('gives the square roots of the shares at power 0.5', () => {
    expectClose(radial([[9, 0, 16]], { power: 0.5 }), [0.6, 0, 0.8], close);
  });

  it('is undone by its inverse', () => {
    const filled = rowsOf(0).filter((rows) => rows.every((row) => row.some(Boolean)));
    fc.assert(
      fc.property(filled, fc.constantFrom(1, 0.5, 0.2), (rows, power) => {
        expectClose(composition.inverseRadial(radial(rows, { power }), { power }), closure(rows), close);
      }),
    );
  });
});

describe('log-ratios', () => {
  it('follow their definitions', () => {
    const row = [[1, Math.E, Math.exp(5)]];
    expectClose(clr(row), [-2, -1, 3], close);
    expectClose(alr(row), [-5, -4], close);
    expectClose(ilr(row), [-Math.SQRT1_2, -4.5 * Math.sqrt(2 / 3)], close);
    expect(alr({ a: [1], b: [2], c: [3] }, { reference: 'a' }).names).toEqual(['b', 'c']);
  });

  it('are undone by their inverses, and ilr keeps the lengths of clr', () => {
    const lengths = (table) => table.toRows().map((row) => Math.hypot(...row));
    fc.assert(
      fc.property(rowsOf(1), (rows) => {
        expectClose(composition.inverseClr(clr(rows)), closure(rows), close);
        expectClose(composition.inverseIlr(ilr(rows)), closure(rows), close);
        expectClose(
          composition.inverseAlr(alr(rows, { reference: 1 }), { reference: 1 }),
          closure(rows),
          close,
        );
        expectClose(lengths(ilr(rows)), lengths(clr(rows)), close);
      }),
    );
    expectClose(composition.inverseClr([[1000, 1000]]), [0.5, 0.5], close);
  });

  it.each([clr, ilr, alr])('ask for a zero policy', (map) => {
    const error = expectRefusal(() => map([[3, 0, 4]]), 'invalid-data', /zeros.*radial/);
    expect(error).toMatchObject({ row: 0, column: 'x2' });
  });
});

it('replaces zeros by each method', () => {
  const row = [[2, 0, 6]];
  expectClose(replaceZeros(row), [2, 1, 6], close);
  expectClose(replaceZeros(row, { method: 'pseudocount' }), [3, 1, 7], close);
  expectClose(replaceZeros(row, { method: 'multiplicative', replacement: 0.2 }), [0.2, 0.2, 0.6], close);
  expectRefusal(() => replaceZeros(row, { method: 'multiplicative', replacement: 1 }), 'invalid-option');
});

it('gives new samples the replacement of the training rows', () => {
  expectClose(fitComposition([[2, 0, 6]], { map: 'clr' }).transform([[50, 0, 9]]), clr([[50, 1, 9]]), close);
});

it.each([radial, closure, clr, ilr, alr, replaceZeros, fitComposition])('names a bad sample', (map) => {
  const withSecond = (row) => () => map([[1, 1, 1], row]);
  expect(expectRefusal(withSecond([0, 0, 0]), 'invalid-data', /row 2 has only zeros/).row).toBe(1);
  expect(expectRefusal(withSecond([1, -2, 1]), 'invalid-data', /row 2 has -2/).column).toBe('x2');
  expectRefusal(withSecond([1, null, 1]), 'missing-value');
});
