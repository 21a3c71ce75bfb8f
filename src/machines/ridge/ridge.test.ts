import { describe, expect, it } from 'vitest';
import { blobs, directGram } from '../../../test/oracles/machines.ts';
import { directDot } from '../../../test/oracles/matrices.ts';
import { expectClose, expectRefusal } from '../../../test/support/expect.ts';
import { fitKernelRidge, linear, loadModel, precomputed, rmse, saveModel } from '../../index.ts';

describe('fitKernelRidge', () => {
  it.each([10, 0.01, 1e-6])('solves its equations at penalty %d, by steps or by the factor', (penalty) => {
    const many = blobs(700, 4);
    const model = fitKernelRidge(many.rows, many.target, { penalty });
    const errors = model.predict(many.rows).map((fitted, row) => many.target[row] - fitted);
    const { values } = model.toState().expansion.weights;
    expectClose(
      errors,
      values.map((weight) => penalty * weight),
      { absolute: 1e-7 },
    );
    expect(errors.reduce((a, b) => a + b)).toBeCloseTo(0, 5);
  });

  const { rows, target } = blobs(150, 4);
  const fresh = blobs(200, 4, { seed: 2 });

  it('solves its normal equations, with a free offset', () => {
    const model = fitKernelRidge(rows, target, { penalty: 0.3 });
    const fitted = model.predict(rows);
    const weights = target.map((y, row) => (y - fitted[row]) / 0.3);
    expect(weights.reduce((a, b) => a + b)).toBeCloseTo(0, 9);
    const offsets = directGram(rows, model.kernel).map((row, i) => fitted[i] - directDot(row, weights));
    expectClose(
      offsets,
      offsets.map(() => offsets[0]),
      { absolute: 1e-9 },
    );
  });

  it('recovers a line with the linear kernel, in any units', () => {
    const large = rows.map((row) => row.map((x) => 1e8 * x));
    const line = rows.map(([x, y]) => 7 + 2 * x - y);
    expectClose(fitKernelRidge(large, line, { kernel: linear() }).predict(large), line, { absolute: 1e-4 });
  });

  it('chooses a penalty close to the best', () => {
    const error = (penalty) =>
      rmse(fresh.truth, fitKernelRidge(rows, target, { penalty }).predict(fresh.rows));
    expect(error('auto')).toBeLessThan(1.4 * Math.min(...[1, 0.1, 0.01, 1e-3, 1e-4].map(error)));
  });

  it('makes the same choice and fit at full rank', () => {
    const [exact, full] = [undefined, 150].map((rank) => fitKernelRidge(rows, target, { rank }));
    expect(full.penalty).toBeCloseTo(exact.penalty, 8);
    expectClose(full.predict(rows), exact.predict(rows), { absolute: 1e-4 });
  });

  it('refuses an indefinite matrix, and too many rows', () => {
    const options = { kernel: precomputed(), penalty: 0.1 };
    expectRefusal(
      () =>
        fitKernelRidge(
          [
            [0, 1],
            [1, 0],
          ],
          [1, 2],
          options,
        ),
      'invalid-data',
      /positive definite/,
    );
    const many = new Float64Array(20_000);
    expectRefusal(() => fitKernelRidge(many, many, { rank: 'exact' }), 'limit-exceeded', /rank/);
  });

  it('approximates the kernel past its limit, and says so even once saved', () => {
    const x = new Float64Array(12_000).map((_, row) => Math.sin(row));
    const model = loadModel(saveModel(fitKernelRidge(x, x.map(Math.exp))));
    expect(model.warnings).toEqual([expect.stringContaining('rank: 1000')]);
    expectClose(model.predict([-0.5, 0.5]), [-0.5, 0.5].map(Math.exp), { absolute: 1e-3 });
  });
});
