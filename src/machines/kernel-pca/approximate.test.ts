import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { directGram, sparseRows } from '../../../test/oracles/machines.ts';
import { directDot } from '../../../test/oracles/matrices.ts';
import { expectClose } from '../../../test/support/expect.ts';
import { fitKernelPca, onSphere, rbf, toTable, vonMisesFisher } from '../../index.ts';
import { withWorkspace } from '../../numeric/simd/workspace.ts';
import { evaluate } from '../gram/expansion.ts';
import { fitFeatureMap } from '../gram/nystrom.ts';
import { SinglePrecisionKernel, singlePrecisionSlots } from '../gram/single-precision.ts';
import { fitSpace, mapRows } from '../gram/space.ts';
import { approximateAxes } from './approximate.ts';
import { weighRows } from './axes.ts';
import { featureAxes } from './feature-axes.ts';
import { singlePrecisionAxes } from './single-precision-axes.ts';

describe('kernel values in 32 bits', () => {
  const kernels = [
    rbf({ gamma: 0.1 }),
    onSphere(vonMisesFisher({ kappa: 3 })),
    ...[0.5, 0.25, 0.125].map((power) => onSphere(rbf({ gamma: 2 }), { power })),
  ];

  it.each(kernels)('match the formula of $type with power $power, for any shape', (kernel) => {
    const shapes = [
      fc.constantFrom(1, 23, 24, 25, 1100),
      fc.integer({ min: 2, max: 9 }),
      fc.constantFrom(0, 0.6),
    ];
    const property = fc.property(...shapes, (count, width, zeros) => {
      const [rows, others] = [sparseRows(count, width, zeros), sparseRows(5, width, zeros, 2)];
      const [table, direct, weights] = [toTable(rows), directGram(rows, kernel, others), [1, -2, 0.5, 3, 1]];
      const space = fitSpace(table, kernel);
      const landmarks = mapRows(toTable(others), space);
      const sums = Float64Array.from(direct, (row) => directDot(row, weights) + 1);
      const columns = toTable(direct).columns;
      const close = { relative: 1e-5, absolute: 1e-5 };
      withWorkspace(singlePrecisionSlots(count, space, landmarks), (arrays) => {
        const matrix = new SinglePrecisionKernel(table, space, landmarks, arrays);
        const { byRow, byLandmark } = matrix.multiply(weights, 1);
        expectClose([...byRow], sums, close);
        expectClose(
          byLandmark,
          columns.map((column) => directDot(column, sums)),
          close,
        );
        expectClose(
          matrix.means,
          columns.map((column) => column.reduce((a, b) => a + b) / count),
          close,
        );
        expectClose(matrix.weighRows([sums]), weighRows([[mapRows(table, space), 0]], width, [sums]), {
          absolute: 1e-5 * count,
        });
      });
    });
    fc.assert(property, { numRuns: 6 });
  });
});

describe('kernel PCA of a long table, at a rank', () => {
  const mapOf = (table, kernel) => fitFeatureMap(table, fitSpace(table, kernel), 200, 0);
  const long = (width, zeros) => toTable(sparseRows(25_000, width, zeros));

  it.each([
    [4, 0, rbf()],
    [30, 0.7, onSphere(rbf(), { power: 0.25 })],
  ])('finds in 32 bits the axes of 64, in %d columns', (width, zeros, kernel) => {
    const table = long(width, zeros);
    const map = mapOf(table, kernel);
    const quick = singlePrecisionAxes(table, map, 3);
    expectClose(quick.values, featureAxes(table, map, 3, table.rowCount).values, { relative: 1e-5 });
    const model = fitKernelPca(table, { kernel, rank: 200, components: 3 });
    expectClose(model.eigenvalues, quick.values, {});
    expectClose(model.transform(table), model.scores, { absolute: 2e-5 });
  });

  it('keeps to 64 bits where 32 would lose the distances', () => {
    const rows = sparseRows(25_000, 5, 0).map((row, i) => row.map((x) => x + 1e4 * (i % 3)));
    const [table, kernel] = [toTable(rows), rbf({ gamma: 0.1 })];
    expect(singlePrecisionAxes(table, mapOf(table, kernel), 2)).toBeUndefined();
    const model = fitKernelPca(table, { kernel, rank: 200 });
    expectClose(model.transform(table), model.scores, { absolute: 1e-10 });
  });

  it('has centred, uncorrelated scores on every row when its axes come from a sample', () => {
    const table = toTable(sparseRows(6000, 3, 0).map(([a, b, c]) => [3 * a, 2 * b, c]));
    const [all, some] = [undefined, 2000 * 50].map((most) =>
      approximateAxes(table, fitSpace(table, rbf()), { components: 2, rank: 50, seed: 0 }, most),
    );
    const [first, second] = some.scores;
    expectClose([directDot(first, second), first.reduce((a, b) => a + b)], [0, 0], { absolute: 1e-8 });
    expectClose(evaluate(some.expansion, table), some.scores, { absolute: 1e-9 });
    expectClose([...some.eigenvalues, some.total], [...all.eigenvalues, all.total], { relative: 0.01 });
  });
});
