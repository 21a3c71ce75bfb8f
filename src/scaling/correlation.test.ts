import { describe, expect, it } from 'vitest';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import { fitKdi, kdiCorrelation } from '../index.ts';

function pearson(a, b) {
  const rows = [...a.keys()].filter((row) => !Number.isNaN(a[row] + b[row]));
  const mean = (of) => rows.reduce((sum, row) => sum + of(row), 0) / rows.length;
  const [x, y] = [a, b].map((values) => mean((row) => values[row]));
  return (
    mean((i) => (a[i] - x) * (b[i] - y)) /
    Math.sqrt(mean((i) => (a[i] - x) ** 2) * mean((i) => (b[i] - y) ** 2))
  );
}

describe('kdiCorrelation', () => {
  const a = samples.normal(300);
  const data = { a, b: samples.logNormal(300, 2).map((value, row) => value + a[row]), c: samples.ties(300) };
  const gappy = { ...data, b: data.b.map((value, row) => (a[row] > 0.5 ? Number.NaN : value)) };

  it.each([[data], [gappy]])(
    "is Pearson's of the transformed columns, on the rows that have both",
    (columns) => {
      const scaled = fitKdi(columns).transform(columns).columns;
      const matrix = kdiCorrelation(columns);
      expect(matrix.names).toEqual(['a', 'b', 'c']);
      expectClose(
        matrix,
        scaled.map((x) => scaled.map((y) => pearson(x, y))),
        { absolute: 1e-12 },
      );
      expect(matrix.columns.map((column, j) => column[j])).toEqual([1, 1, 1]);
    },
  );

  it("is Spearman's at alpha 0 and Pearson's at infinity", () => {
    const columns = { x: [1, 2, 2, 4, 100], y: [5, 3, 4, 8, 9] };
    const at = (alpha) => kdiCorrelation(columns, { alpha }).column('x')[1];
    expect(at(0)).toBeCloseTo(pearson([1, 2.5, 2.5, 4, 5], [3, 1, 2, 4, 5]), 12);
    expect(at(Infinity)).toBeCloseTo(pearson(columns.x, columns.y), 12);
  });

  it('gives NaN where a column does not vary', () => {
    expect(kdiCorrelation({ x: [1, 2, 3], y: [7, 7, 7] }).column('x')[1]).toBeNaN();
    expect(kdiCorrelation({ x: [1, 2, 3, null, null], y: [7, 7, 7, 1, 30] }).column('x')[1]).toBeNaN();
  });

  it('refuses more columns than a matrix can hold', () => {
    expectRefusal(() => kdiCorrelation([Array(5001).fill(1)]), 'limit-exceeded');
  });
});
