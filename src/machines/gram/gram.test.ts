import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { directGram, sparseRows } from '../../../test/oracles/machines.ts';
import { expectClose, expectRefusal } from '../../../test/support/expect.ts';
import {
  exponential,
  fitKernelPca,
  geodesic,
  gram,
  laplacian,
  linear,
  onSphere,
  polynomial,
  precomputed,
  rbf,
  vonMisesFisher,
} from '../../index.ts';

const flatKernels = [
  exponential({ gamma: 0.3 }),
  rbf({ gamma: 0.1 }),
  laplacian({ gamma: 0.1 }),
  polynomial({ gamma: 0.2 }),
  linear(),
];
const sphereKernels = [...flatKernels, vonMisesFisher({ kappa: 3 }), geodesic({ gamma: 2 })];
const kernels = [...flatKernels, ...sphereKernels.map((kernel) => onSphere(kernel, { power: 0.5 }))];

describe('gram', () => {
  it.each(kernels)(
    'matches the formula of $type with power $power, for any shape and zero share',
    (kernel) => {
      const shapes = [
        fc.integer({ min: 1, max: 36 }),
        fc.integer({ min: 2, max: 20 }),
        fc.constantFrom(0, 0.7),
      ];
      const property = fc.property(...shapes, (count, width, zeros) => {
        const [rows, others] = [sparseRows(count, width, zeros), sparseRows(5, width, zeros, 2)];
        const close = { relative: 1e-11, absolute: 1e-13 };
        expectClose(gram(rows, { kernel }).toRows(), directGram(rows, kernel), close);
        expectClose(
          gram(others, { kernel, against: rows }).toRows(),
          directGram(others, kernel, rows),
          close,
        );
      });
      fc.assert(property, { numRuns: 8 });
    },
  );

  it('is exactly symmetric, with ones on the diagonal, and the same bits as against itself', () => {
    const rows = sparseRows(50, 30, 0.5);
    const matrix = gram(rows);
    expect(matrix.toRows()).toEqual(matrix.columns.map((column) => [...column]));
    expect(matrix.columns.every((column, j) => column[j] === 1)).toBe(true);
    expect(gram(rows, { against: rows })).toEqual(matrix);
  });

  it.each([0, 0.5, 0.95])(
    'gives a row the same bits in a large batch as alone, with %s of zeros',
    (zeros) => {
      const [rows, kernel] = [sparseRows(830, 150, zeros), rbf({ gamma: 0.01 })];
      const matrix = gram(rows, { kernel });
      for (const row of [0, 767, 829]) {
        const [alone] = gram([rows[row]], { kernel, against: rows }).toRows();
        expect(alone).toEqual([...matrix.column(row)]);
        expectClose(alone, directGram([rows[row]], kernel, rows), { relative: 1e-13 });
      }
    },
  );

  it.each([9, 3000, 20_000, 1e5])('multiplies whole numbers of about %d exactly', (size) => {
    const shapes = [
      fc.integer({ min: 1, max: 110 }),
      fc.integer({ min: 50, max: 70 }),
      fc.constantFrom(0, 0.4),
    ];
    const property = fc.property(...shapes, (count, width, zeros) => {
      const rows = sparseRows(count, width, zeros).map((row) =>
        row.map((x) => Math.round(size * Math.sin(9 * x))),
      );
      for (const kernel of [linear(), rbf(), laplacian()]) {
        expectClose(gram(rows, { kernel }), gram(rows, { kernel, against: rows }), {});
      }
    });
    fc.assert(property, { numRuns: 4 });
  });

  it('gives counts on the sphere the axes of their shares', () => {
    const counts = sparseRows(101, 61, 0.4).map((row) => row.map((x) => Math.ceil(99 * x)));
    const scores = (rows) => fitKernelPca(rows, { kernel: onSphere() }).scores;
    expectClose(scores(counts), scores(counts.map((row) => row.map((x) => x / 7))), { absolute: 1e-11 });
  });

  it('decays to full precision, down to the least number', () => {
    const distances = Float64Array.from({ length: 3000 }, (_, k) => k * 0.2507);
    const [values] = gram(distances, { kernel: laplacian({ gamma: 1 }), against: [0] }).columns;
    expectClose(
      values,
      distances.map((distance) => Math.exp(-distance)),
      { relative: 5e-16, absolute: 4e-308 },
    );
  });

  it('keeps the distances of near-identical rows in clusters far from the origin and from each other', () => {
    const rows = sparseRows(40, 6, 0.3).map((row, i) =>
      row.map((x, j) => (j < 3 ? 1e5 * (i % 3) : 0) + 1e-6 * x),
    );
    const kernel = rbf({ gamma: 1e11 });
    expectClose(gram(rows, { kernel }).toRows(), directGram(rows, kernel), { relative: 1e-4 });
    const shifted = sparseRows(40, 6, 0).map((row) => row.map((x) => 1.7e12 + x));
    expectClose(gram(shifted, { kernel: flatKernels[0] }).toRows(), directGram(shifted, flatKernels[0]), {
      relative: 1e-12,
    });
  });

  it('measures tiny arcs', () => {
    const rows = [
      [1, 0],
      [1, 1e-10],
      [0, 1],
    ];
    const [, near] = gram(rows, { kernel: onSphere(geodesic({ gamma: 1e10 })) }).column(0);
    expect(near).toBeCloseTo(Math.exp(-1), 5);
  });

  it('takes gamma from the median distance between unlike rows', () => {
    expect(fitKernelPca([0, 1, 4]).kernel).toEqual({ type: 'rbf', gamma: 1 / 9 });
    expect(fitKernelPca([0, 1, 4], { kernel: 'laplacian' }).kernel.gamma).toBe(1 / 3);
    expect(fitKernelPca([0, 0, 0, 0, 0, 0, 2]).kernel.gamma).toBe(1 / 4);
  });

  it('gives the von Mises-Fisher kernel and RBF on the sphere one default', () => {
    const rows = sparseRows(20, 8, 0.5);
    expect(gram(rows, { kernel: onSphere(vonMisesFisher()) })).toEqual(
      gram(rows, { kernel: onSphere(rbf()) }),
    );
  });

  it.each([-1, Number.NaN, Infinity, 0])('names the row of a long composition that has only %d', (value) => {
    const parts = new Float64Array(2500).fill(1).fill(value, 2400, 2401);
    expect(() => fitKernelPca({ a: parts, b: parts }, { kernel: onSphere(), rank: 5 })).toThrow(/row 2401/i);
  });

  it('refuses what it cannot compute, by name', () => {
    const kernel = onSphere(rbf());
    expectRefusal(
      () =>
        gram(
          [
            [0, 0.5],
            [0, 0],
          ],
          { kernel },
        ),
      'invalid-data',
      /row 2 has only zeros/,
    );
    expectRefusal(() => gram([[1, -2]], { kernel }), 'invalid-data', /row 1 has -2/);
    expectRefusal(() => gram([1e200, 1]), 'invalid-data', /too large/);
    expectRefusal(() => gram([1e-200, 3e-200]), 'invalid-data', /too small/);
    expectRefusal(
      () => gram([1, 2], { kernel: onSphere(rbf(), { power: 'auto' }) }),
      'invalid-option',
      /power/,
    );
    expectRefusal(() => rbf({ gamma: -1 }), 'invalid-option', /gamma/);
    expectRefusal(() => onSphere(precomputed()), 'invalid-option', /kernel/);
    expectRefusal(() => gram(new Float64Array(20_000)), 'limit-exceeded', /rank/);
  });
});
