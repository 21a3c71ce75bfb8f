import { describe, expect, it } from 'vitest';
import { blobs, directGram, sparseRows } from '../../test/oracles/machines.ts';
import { directDot } from '../../test/oracles/matrices.ts';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import {
  fitKernelPca,
  gram,
  linear,
  loadModel,
  onSphere,
  precomputed,
  rbf,
  saveModel,
  toTable,
} from '../index.ts';
import { principalComponents } from '../numeric/principal-components.ts';

describe('fitKernelPca', () => {
  it('finds the same leading axes at a rank, whether or not faint ones are asked for too', () => {
    const many = sparseRows(900, 3, 0);
    const [few, all] = [3, 150].map((components) => fitKernelPca(many, { rank: 150, components }));
    expectClose(few.scores.columns, all.scores.columns.slice(0, 3), { absolute: 1e-8 });
    expectClose(few.explainedVariance, all.explainedVariance.subarray(0, 3), { relative: 1e-6 });
  });

  const rows = sparseRows(45, 12, 0.5);
  const fresh = sparseRows(7, 12, 0.5, 2);
  const kernel = onSphere(rbf({ gamma: 2 }));
  const model = fitKernelPca(rows, { kernel, components: 3 });

  it('gives eigenvectors of the centred Gram matrix', () => {
    const matrix = directGram(rows, kernel);
    for (const [k, score] of model.scores.columns.entries()) {
      const product = matrix.map((row) => directDot(row, score));
      const mean = product.reduce((a, b) => a + b) / rows.length;
      expectClose(
        product.map((x) => x - mean),
        score.map((x) => x * model.eigenvalues[k]),
        { absolute: 1e-10 },
      );
      expect(directDot(score, score)).toBeCloseTo(model.eigenvalues[k], 10);
    }
  });

  it('transforms the training rows to their scores', () => {
    expectClose(model.transform(rows), model.scores, { absolute: 1e-10 });
  });

  it('keeps its signs when the rows are reordered', () => {
    const reversed = fitKernelPca(rows.toReversed(), { kernel, components: 3 });
    expectClose(reversed.transform(fresh), model.transform(fresh), { absolute: 1e-9 });
  });

  it('is ordinary PCA with the linear kernel, even at a timestamp-sized offset', () => {
    const table = toTable(rows.map((row) => row.map((x) => x + 1.7e9)));
    const ours = fitKernelPca(table, { kernel: linear() });
    const { shares, directions, deviations } = principalComponents(table.columns, 2);
    expectClose(ours.explainedVariance, shares, { relative: 1e-6 });
    const loadings = directions.slice(0, 12).map((x) => Math.abs(x) * deviations[0]);
    expectClose(ours.loadings.column(0).map(Math.abs), loadings, { absolute: 1e-6 });
  });

  it('names the columns that drive an axis', () => {
    const named = toTable(rows.map(([a, b, c], row) => ({ a, split: (row % 2) * 30, b, c })));
    expect(fitKernelPca(named).drivers('pc1', 1)[0].column).toBe('split');
  });

  it('takes a precomputed matrix, and new rows against the training rows', () => {
    const given = loadModel(
      saveModel(fitKernelPca(gram(rows, { kernel }), { kernel: precomputed(), components: 3 })),
    );
    expectClose(given.transform(gram(fresh, { kernel, against: rows })), model.transform(fresh), {
      absolute: 1e-10,
    });
  });

  it('refuses a matrix that is no kernel', () => {
    const options = { kernel: precomputed() };
    expectRefusal(
      () =>
        fitKernelPca(
          [
            [0, 1],
            [1, 0],
          ],
          options,
        ),
      'insufficient-data',
      /no positive eigenvalue/,
    );
    expectRefusal(
      () =>
        fitKernelPca(
          [
            [1, 0.5],
            [0, 1],
          ],
          options,
        ),
      'invalid-data',
      /symmetric/,
    );
    expectRefusal(() => fitKernelPca(rows, options), 'invalid-data', /square/);
  });

  it('says when there are fewer components than asked for', () => {
    const flat = fitKernelPca([1, 2, 4, 8], { kernel: linear(), components: 3 });
    expect(flat.scores.names).toEqual(['pc1']);
    expect(flat.warnings).toEqual(['The data have only 1 of the 3 components.']);
  });

  it('is exact at full rank, and close at a low one', () => {
    const full = fitKernelPca(rows, { kernel, components: 3, rank: 100 });
    expectClose(
      [full.scores, full.loadings, full.explainedVariance],
      [model.scores, model.loadings, model.explainedVariance],
      { absolute: 1e-8 },
    );
    const many = blobs(1500, 3).rows.map((row) => [...row.map(Math.exp), 1]);
    const [exact, low] = [undefined, 60].map((rank) => fitKernelPca(many, { kernel, rank }));
    expectClose([low.scores, low.loadings], [exact.scores, exact.loadings], { absolute: 1e-3 });
  });

  it('counts the variance that the landmarks miss', () => {
    const many = sparseRows(600, 40, 0.5);
    for (const each of [kernel, linear()]) {
      const [exact, low] = [undefined, 30].map((rank) => fitKernelPca(many, { kernel: each, rank }));
      const [expected, total] = [exact, low].map((fit) => fit.eigenvalues[0] / fit.explainedVariance[0]);
      expect(total / expected).toBeGreaterThan(1);
      expect(total / expected).toBeLessThan(1.15);
    }
  });

  it('refuses too many rows at once, and names the rank', () => {
    expectRefusal(() => fitKernelPca(new Float64Array(1e5)), 'limit-exceeded', /rank/);
  });
});
