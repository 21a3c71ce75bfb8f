import { describe, expect, it } from 'vitest';
import { directCross, directProduct, joined, normalColumns } from '../../test/oracles/matrices.ts';
import { expectClose } from '../../test/support/expect.ts';
import { cholesky, solveCholesky } from './cholesky.ts';
import { symmetricEigen } from './eigen.ts';
import { principalComponents } from './principal-components.ts';
import { multiplyColumns, splitColumns } from './products.ts';

const diagonalOf = (values) =>
  Array.from(values, (value, j) => new Float64Array(values.length).fill(value, j, j + 1));
const scatter = (rows, size) => directCross(normalColumns(rows, size), normalColumns(rows, size));

function expectEigenpairs(columns, count) {
  const { values, vectors } = symmetricEigen(joined(columns), columns.length, count);
  const absolute = 1e-11 * Math.max(...values.map(Math.abs));
  const stretched = vectors.map((vector, k) => vector.map((entry) => entry * values[k]));
  expectClose(directProduct(columns, vectors), stretched, { absolute });
  expectClose(directCross(vectors, vectors), diagonalOf(values.map(() => 1)), { absolute: 1e-10 });
  expect([...values]).toEqual([...values].sort((a, b) => b - a));
  return values;
}

describe('symmetricEigen', () => {
  it.each([1, 2, 3, 8, 45])('decomposes matrices of size %d, of full and of low rank', (size) => {
    expect(expectEigenpairs(scatter(60, size))).toHaveLength(size);
    expect(expectEigenpairs(scatter(2, size))).toHaveLength(size);
  });

  it.each([1e-200, 1e200])('works in units of %d', (unit) => {
    const columns = [Float64Array.of(0, unit), Float64Array.of(unit, 0)];
    expectClose(expectEigenpairs(columns), [unit, -unit], { relative: 1e-14 });
  });

  it('takes the zero matrix and the identity', () => {
    expectClose(expectEigenpairs(diagonalOf(Array(9).fill(0))), Array(9).fill(0), {});
    expectClose(expectEigenpairs(diagonalOf(Array(30).fill(1)), 4), [1, 1, 1, 1], { absolute: 1e-14 });
  });

  it('finds the leading pairs of a flat spectrum', () => {
    const columns = scatter(200, 150);
    const all = symmetricEigen(joined(columns), 150).values;
    expectClose(expectEigenpairs(columns, 3), all.subarray(0, 3), { relative: 1e-12 });
  });

  it('finds every copy of a repeated eigenvalue', () => {
    const spectrum = [5, 5, 5, 4.9, ...Array.from({ length: 200 }, (_, i) => 4 / (1 + i))];
    expectClose(expectEigenpairs(diagonalOf(spectrum), 4), [5, 5, 5, 4.9], { absolute: 1e-11 });
  });
});

describe('cholesky', () => {
  it.each([1, 3, 4, 33, 70])('factors and solves at size %d', (size) => {
    const columns = scatter(100, size);
    const factor = cholesky(joined(columns), size);
    expectClose(directCross(splitColumns(factor, size), splitColumns(factor, size)), columns, {
      absolute: 1e-11,
    });
    const [right] = normalColumns(size, 1, 3);
    expectClose(directProduct(columns, [solveCholesky(factor, right)]), right, { absolute: 1e-11 });
  });

  it('gives nothing for an indefinite matrix', () => {
    expect(cholesky(Float64Array.of(1, 2, 2, 1), 2)).toBeUndefined();
  });
});

describe('principalComponents', () => {
  it.each([
    [301, 6, 6],
    [11, 90, 10],
    [71, 150, 70],
  ])('gives uncorrelated scores that hold all the variance of %d × %d', (rows, width, rank) => {
    const columns = normalColumns(rows, width).map((column, j) => column.map((x) => 1e6 + x * (1 + j)));
    for (const standardise of [false, true]) {
      const found = principalComponents(columns, width, standardise);
      const scores = multiplyColumns(columns, found.directions, found);
      const squares = found.deviations.map((deviation) => deviation ** 2 * (rows - 1));
      expect(scores).toHaveLength(rank);
      expectClose(directCross(scores, scores), diagonalOf(squares), { absolute: 1e-10 * squares[0] });
      expect(found.shares.reduce((a, b) => a + b)).toBeCloseTo(1, 9);
    }
  });

  it('leaves out directions without variance', () => {
    const [a, b] = normalColumns(50, 2);
    const constant = a.map(() => 0.1);
    expect(principalComponents([a, b, a.map((x, i) => x - b[i]), constant], 4, true).deviations).toHaveLength(
      2,
    );
    expect(principalComponents([constant]).deviations).toHaveLength(0);
  });
});
