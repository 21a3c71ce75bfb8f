import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { blobs, sparseRows } from '../../../test/oracles/machines.ts';
import { expectClose, expectRefusal } from '../../../test/support/expect.ts';
import {
  accuracy,
  fitSvm,
  fitSvr,
  gram,
  linear,
  loadModel,
  logLoss,
  onSphere,
  precomputed,
  rbf,
  rmse,
  saveModel,
} from '../../index.ts';

/** Each training row's weight in a model of one function. */
function weightsOf(model, count) {
  const weights = new Array(count).fill(0);
  for (const [k, row] of model.support.entries()) weights[row] += model.toState().expansion.weights.values[k];
  return weights;
}

describe('fitSvm', () => {
  it('meets the conditions of optimality', () => {
    const cases = [fc.integer({ min: 2, max: 250 }), fc.constantFrom(0.05, 1, 100), fc.constantFrom(2, 60)];
    const property = fc.property(...cases, (count, cost, width) => {
      const { rows, labels } = blobs(count, 2, { width, spread: 1 });
      const model = fitSvm(rows, labels, { cost, classWeight: { 1: 2 } });
      const bySide = model.decision(rows).column('1');
      const ordered = [...model.support].sort((a, b) => labels[a] - labels[b]);
      const { values } = model.toState().expansion.weights;
      expect(values.reduce((a, b) => a + b)).toBeCloseTo(0, 8);
      const broken = labels.filter((label, row) => {
        const margin = (label ? 1 : -1) * bySide[row];
        const share = Math.abs(values[ordered.indexOf(row)] ?? 0) / (cost * (label + 1));
        return share > 1 || (share < 1 && margin < 1 - 1e-3) || (share > 0 && margin > 1 + 1e-3);
      });
      expect(broken).toEqual([]);
    });
    fc.assert(property, { numRuns: 15 });
  });

  it('gives the same bits whatever the size of the cache, and from a precomputed matrix', () => {
    const { rows, labels } = blobs(200, 3, { width: 60 });
    const expected = fitSvm(rows, labels).predictProba(rows);
    expect(fitSvm(rows, labels, { cacheSize: 0.01 }).predictProba(rows)).toEqual(expected);
    const matrix = gram(rows);
    expect(fitSvm(matrix, labels, { kernel: precomputed() }).predictProba(matrix)).toEqual(expected);
  });

  it('gives the same bits from rows kept by pair of classes, through every cost', () => {
    const { rows, labels } = blobs(1300, 4);
    const fit = (data, options) => fitSvm(data, labels, { cost: 'auto', ...options }).predictProba(data);
    const expected = fit(gram(rows), { kernel: precomputed() });
    expect([fit(rows), fit(rows, { cacheSize: 1 })]).toEqual([expected, expected]);
  });

  it('predicts the most probable class, with two rows as with many classes', () => {
    const pair = fitSvm(
      [
        [-1, -1],
        [1, 1],
      ],
      ['a', 'b'],
    );
    expect(
      pair.predict([
        [-1, -1],
        [1, 1],
      ]),
    ).toEqual(['a', 'b']);
    expect(pair.predictProba([[-1, -1]]).column('a')[0]).toBeGreaterThan(0.5);
    const { rows, labels } = blobs(300, 6);
    const model = fitSvm(rows, labels);
    const likeliest = model
      .predictProba(rows)
      .toRows()
      .map((row) => row.indexOf(Math.max(...row)));
    expect(likeliest).toEqual(model.predict(rows));
  });

  it('gives probabilities nearly as good as the true ones', () => {
    const [train, test] = [1, 2].map((seed) => blobs(900, 2, { spread: 1, seed }));
    const truth = test.rows.map(([x]) => ({ 0: 1 / (1 + Math.exp(-2 * x)), 1: 1 / (1 + Math.exp(2 * x)) }));
    const ours = fitSvm(train.rows, train.labels, { kernel: linear() }).predictProba(test.rows);
    expect(logLoss(test.labels, ours)).toBeLessThan(1.05 * logLoss(test.labels, truth));
  });

  it('finds a rare class when the weights are balanced', () => {
    const { rows, labels } = blobs(600, 2, { spread: 1.3 });
    const kept = (_, row) => row % 2 === 0 || row % 20 === 1;
    const recall = (classWeight) =>
      fitSvm(rows.filter(kept), labels.filter(kept), { classWeight })
        .predict(rows)
        .filter((label, row) => label === 1 && labels[row] === 1).length / 300;
    expect(recall(undefined)).toBeLessThan(0.4);
    expect(recall('balanced')).toBeGreaterThan(0.65);
  });

  it('chooses a low power when rare parts tell the classes apart', () => {
    const labels = Array.from({ length: 160 }, (_, row) => row % 2);
    const rows = sparseRows(160, 12, 0.3).map((row, i) => [
      ...row.map((x) => 300 * x),
      labels[i],
      1 - labels[i],
    ]);
    const model = fitSvm(rows.slice(60), labels.slice(60), {
      kernel: onSphere(rbf(), { power: 'auto' }),
      cost: 'auto',
    });
    expect(model.kernel.power).toBeLessThan(0.5);
    expect(accuracy(labels.slice(0, 60), model.predict(rows.slice(0, 60)))).toBeGreaterThan(0.95);
  });

  it('is not made confident by copies of a row, if they are grouped', () => {
    const groups = Array.from({ length: 160 }, (_, row) => row >> 2);
    const subjects = sparseRows(40, 30, 0);
    const [rows, labels] = [groups.map((g) => subjects[g]), groups.map((g) => g % 2)];
    const confidence = (options) =>
      fitSvm(rows, labels, { cost: 100, ...options })
        .predictProba(rows)
        .column(0)[0];
    expect(confidence({})).toBeGreaterThan(0.95);
    expect(confidence({ groups })).toBeLessThan(0.8);
  });

  it('agrees with the exact machine at a low rank', () => {
    const { rows, labels } = blobs(1500, 3);
    const [exact, low] = [undefined, 50].map((rank) => fitSvm(rows, labels, { rank }));
    expect(low.converged).toBe(true);
    expect(accuracy(exact.predict(rows), low.predict(rows))).toBeGreaterThan(0.99);
  });

  it('is exact on many rows if one fit is quick, and else says that it approximates', () => {
    const x = new Float64Array(90_000).map((_, row) => Math.cos(row) + Math.sign(Math.cos(row)));
    const sides = x.map(Math.sign);
    expect(fitSvm(x, sides).warnings).toEqual([]);
    const noisy = sides.map((side, row) => (row % 4 ? side : -side));
    // Only the choice of the cost would be slow here.
    const chosen = fitSvm(x.subarray(0, 12_000), noisy.subarray(0, 12_000), { cost: 'auto' });
    expect(chosen.warnings).toEqual([]);
    const model = loadModel(saveModel(fitSvm(x, noisy)));
    expect(model.warnings).toEqual([expect.stringContaining('rank: 1000')]);
    expect(accuracy(sides, model.predict(x))).toBe(1);
  });

  it('refuses jobs past its limits at once', () => {
    const many = new Float64Array(300_000).map((_, row) => row % 2);
    expectRefusal(() => fitSvm(many, many, { rank: 'exact' }), 'limit-exceeded', /rank/);
    expectRefusal(() => fitSvm(many, many, { rank: 5000 }), 'limit-exceeded', /rank of at most 1250/);
    const { rows, target } = blobs(400, 2);
    expectRefusal(() => fitSvm(rows, target), 'limit-exceeded', /regression/);
  });
});

describe('fitSvr', () => {
  const { rows, target } = blobs(200, 4);
  const fresh = blobs(200, 4, { seed: 2 });

  it('meets the conditions of optimality', () => {
    const model = fitSvr(rows, target, { cost: 3, epsilon: 0.2, tolerance: 1e-6 });
    const [weights, fitted] = [weightsOf(model, 200), model.predict(rows)];
    const broken = weights.filter((weight, row) => {
      const error = target[row] - fitted[row];
      if (weight === 0) return Math.abs(error) > 0.2 + 1e-5;
      const beyond = Math.sign(weight) * error - 0.2;
      return beyond < -1e-5 || (Math.abs(weight) < 3 - 1e-9 && beyond > 1e-5);
    });
    expect(broken).toEqual([]);
  });

  it("does not depend on the target's units", () => {
    const fit = (y) => fitSvr(rows, y, { tolerance: 1e-8 }).predict(fresh.rows);
    expectClose(
      fit(target.map((y) => 1e9 * y + 1e12)).map((y) => (y - 1e12) / 1e9),
      fit(target),
      { absolute: 1e-5 },
    );
  });

  it.each([undefined, 80])('does better with the cost that it chooses, at rank %s', (rank) => {
    const error = (cost) => rmse(fresh.truth, fitSvr(rows, target, { cost, rank }).predict(fresh.rows));
    expect(error('auto')).toBeLessThan(0.8 * error(undefined));
  });

  it.each([0.1, 3, 300])(
    'finds the exact function at full rank and cost %d, up to its penalised offset',
    (cost) => {
      const fit = (rank) => fitSvr(rows, target, { cost, rank, tolerance: 1e-3 });
      expect(fit(200).converged).toBe(true);
      expect(rmse(fit('exact').predict(rows), fit(200).predict(rows))).toBeLessThan(0.03);
    },
  );

  it('predicts a constant target', () => {
    expect([...fitSvr([1, 2, 3], [5, 5, 5]).predict([9])]).toEqual([5]);
  });
});
