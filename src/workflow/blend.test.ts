import { describe, expect, it } from 'vitest';
import { directBoosted, directGains, directSolve } from '../../test/oracles/learned.ts';
import { directDot, normalColumns } from '../../test/oracles/matrices.ts';
import { expectClose } from '../../test/support/expect.ts';
import { randomFolds } from '../core/folds.ts';
import { runPlan } from '../core/plan.ts';
import { createRandom, sequence } from '../core/random.ts';
import { gather } from '../core/table.ts';
import { logLoss, rmse, rSquared, Table } from '../index.ts';
import { lossOf, takeResponse, toResponse } from '../machines/learned/response.ts';
import { gainsOfCuts } from '../numeric/simd/generated/boosting.ts';
import { withWorkspace } from '../numeric/simd/workspace.ts';
import { binColumn } from './blend/bins.ts';
import { boostedScores, joinSteps, splitSteps } from './blend/boosted-smoothers.ts';
import { boostingLearner } from './blend/boosting.ts';
import { cutSlots } from './blend/cuts.ts';
import { Histograms } from './blend/histograms.ts';
import { linearLearner } from './blend/linear.ts';
import { planBlend } from './blend.ts';

const tableOf = (rows, width, seed) => new Table(normalColumns(rows, width, seed));
const noisy = (values, deviation, random = createRandom(9)) =>
  values.map((value) => value + deviation * random.normal());
const blend = (table, target, options) =>
  runPlan(planBlend(table, target, { folds: randomFolds(table.rowCount, 5, 0), seed: 0, ...options }));
const problemOf = (table, target, weights) => ({
  table,
  response: toResponse(target, table.rowCount, Array.isArray(target), weights).response,
  scale: 'kdi',
  seed: 0,
});

describe('boosted smoothers', () => {
  const random = createRandom(1);

  it('bin any column in order, with no bin empty', () => {
    const draws = [random.normal, () => random.index(3), () => Math.max(0, random.normal() - 2), () => 7];
    for (const [draw, rows] of draws.flatMap((draw) => [3, 100, 5000].map((rows) => [draw, rows]))) {
      const column = Float64Array.from({ length: rows }, draw);
      const { bins, lows, highs } = binColumn(column, 16);
      expect(lows.length).toBeLessThanOrEqual(16);
      expect(new Set(bins).size).toBe(lows.length);
      expect(column.every((value, row) => value >= lows[bins[row]] && value <= highs[bins[row]])).toBe(true);
      expect(lows.every((low, bin) => bin === 0 || low > highs[bin - 1])).toBe(true);
    }
  });

  it.each([
    ['rows in every bin', () => random.index(9)],
    ['most rows in the first bin', () => +(random.uniform() < 0.1)],
    ['most rows in a middle bin', () => (random.uniform() < 0.2 ? random.index(9) : 4)],
  ])('find the gains of the direct formula, with %s', (_, draw) => {
    const [stride, rowCount] = [320, 300];
    const binned = [draw, random.uniform].map((each) =>
      binColumn(Float64Array.from({ length: stride }, each), 16),
    );
    const binCount = binned[0].lows.length;
    withWorkspace(cutSlots(stride, 2, 1), (arrays) => {
      const { bins, pairs, cells, gains, histogram, mixture, places } = arrays;
      for (const [j, column] of binned.entries()) bins.set(column.bins, j * stride);
      pairs.set(pairs.map((_, i) => (i % 2 ? random.uniform() : random.normal())));
      const histograms = new Histograms(binned, arrays, rowCount);
      for (const cut of [undefined, 7, 3, undefined, 11]) {
        if (cut === undefined) histograms.draw(random);
        else histograms.cut(1, cut);
        const rows = Array.from(
          sequence(rowCount).filter((row) => places[row] < rowCount),
          (row) => ({
            cell: cells[row],
            bin: bins[row],
            gradient: mixture[0] * pairs[2 * row],
            curvature: pairs[2 * row + 1],
          }),
        );
        const direct = directGains(rows, binCount, 2);
        histograms.sum(0);
        const best = gainsOfCuts(gains, histogram, binCount, histograms.cellCount, 2);
        expectClose([gains[best], ...gains.subarray(0, binCount - 1)], [Math.max(...direct), ...direct], {
          absolute: 1e-12,
        });
        expect(histogram.some(Boolean)).toBe(false);
      }
    });
  });

  it.each([1, 3])('score as the direct formula does, at every depth, with %d outputs', (outputs) => {
    const table = tableOf(301, 4, 2);
    const steps = [6, 1, 5, 2, 4, 3, 1].map((depth) => ({
      columns: Array.from({ length: depth }, () => random.index(4)),
      ramps: Array.from({ length: 2 * depth }, (_, k) => (k % 2 ? 0.5 + random.uniform() : random.normal())),
      coefficients: Array.from({ length: outputs << depth }, random.normal),
    }));
    const model = joinSteps(Float64Array.from({ length: outputs }, random.normal), steps);
    expect(splitSteps(model)).toEqual(steps);
    const direct = table.toRows().map((row) => directBoosted(model.offsets, steps, row));
    expectClose(new Table(boostedScores(model, table)).toRows(), direct, { absolute: 1e-12 });
  });

  it('have the held-out losses that their path shows', () => {
    const table = tableOf(300, 3, 3);
    const problem = problemOf(
      table,
      Array.from(noisy(table.columns[0], 0.5), (value) => Math.min(2, Math.abs(Math.round(value)))),
    );
    const [learner, [fold]] = [boostingLearner(problem), randomFolds(300, 3, 0)];
    const { losses, path } = learner.explore(fold);
    const fit = learner.fit(fold.train, 6);
    expect(fit).toEqual(learner.fit(fold.train, 6, path));
    const loss = lossOf(takeResponse(problem.response, fold.test), boostedScores(fit, table.take(fold.test)));
    expectClose(loss, losses[6], { relative: 1e-4 });
    expect(loss).toBeLessThan(0.9 * losses[0]);
  });

  it('keep a threshold sharp, and make a trend smooth', () => {
    const table = tableOf(600, 2, 4);
    const y = noisy(
      table.columns[0].map((a, row) => 3 * +(a > 0.3) + table.columns[1][row]),
      0.3,
    );
    const { model } = blend(table, y, { members: ['boosted-smoothers'] });
    const [below, above] = model.predict([
      [0.26, 0],
      [0.34, 0],
    ]);
    expect(above - below).toBeGreaterThan(2.7);
    const along = Array.from({ length: 101 }, (_, k) => k / 50 - 1);
    const curve = model.predict(along.map((b) => [-1, b]));
    expectClose(curve[100] - curve[0], 2, { absolute: 0.3 });
    expect(Math.max(...curve.subarray(1).map((value, k) => Math.abs(value - curve[k])))).toBeLessThan(0.3);
  });
});

it('the linear member is weighted ridge regression', () => {
  const table = tableOf(60, 3, 5);
  const [y, weights] = [noisy(table.columns[0], 1), table.columns[0].map((_, row) => 1 + (row % 3))];
  const problem = problemOf(table, y, weights);
  const { response } = problem;
  const mean = (column) => column.reduce((sum, value) => sum + value) / 60;
  const design = [
    ...table.columns.map((column) => column.map((value) => value - mean(column))),
    y.map(() => 1),
  ];
  const weighted = design.map((column) => column.map((value, row) => value * response.weights[row]));
  // The seventh penalty is 30, on standardized columns.
  const ridge = (j) => (j < 3 ? (30 * directDot(design[j], design[j])) / 59 : 0);
  const normal = weighted.map((left, i) =>
    design.map((right, j) => directDot(left, right) + (i === j ? ridge(j) : 0)),
  );
  const fit = linearLearner(problem).fit(sequence(60), 6);
  const direct = directSolve(
    normal,
    weighted.map((column) => directDot(column, response.columns[0])),
  );
  expectClose([fit.weights, fit.offsets], direct, { absolute: 0.003 });
});

describe('a blend', () => {
  const [table, fresh] = [tableOf(300, 5, 1), tableOf(2000, 5, 2)];
  const signalOf = ({ columns: [a, b, c] }) =>
    a.map((value, row) => Math.sin(2 * value) * b[row] + 1.5 * +(c[row] > 0));
  const y = noisy(signalOf(table), 0.3);
  const folds = randomFolds(300, 5, 0);
  const fit = blend(table, y);

  it('beats each member, and scores about as it does on new rows', () => {
    const heldOut = rmse(y, fit.heldOut[0]);
    for (const member of fit.members) expect(heldOut).toBeLessThan(rmse(y, member.heldOut[0]));
    expectClose(rmse(noisy(signalOf(fresh), 0.3), fit.model.predict(fresh)), heldOut, { relative: 0.15 });
    expectClose(
      fit.members.reduce((sum, { weight }) => sum + weight, 0),
      1,
      { absolute: 1e-12 },
    );
  });

  it("has for held-out predictions those of its folds' models", () => {
    for (const [k, { test }] of folds.entries()) {
      expectClose(fit.foldModel(k).predict(table.take(test)), gather(fit.heldOut[0], test), {
        absolute: 1e-9,
      });
    }
  });

  it('shows no skill on noise, with as many columns as rows', () => {
    const scores = [1, 2, 3, 4].map((seed) => {
      const [target, ...columns] = normalColumns(60, 61, seed);
      return rSquared(target, blend(new Table(columns), target).heldOut[0]);
    });
    expect(scores.reduce((sum, score) => sum + score) / 4).toBeLessThan(0.02);
  });

  it('drops the members that add nothing, and with them the training rows', () => {
    const { model, members } = blend(table, noisy(table.columns[0], 0.05));
    expect(model.members).toEqual([{ name: 'linear', weight: 1 }]);
    expect(members.map(({ weight }) => weight)).toEqual([1, 0, 0]);
    expect(model.toState().scaling).toBeUndefined();
  });

  describe('of classes', () => {
    const chanceOf = ({ columns: [a, b] }) =>
      a.map((value, row) => 1 / (1 + Math.exp(2 - 2 * Math.abs(value) - b[row])));
    const draw = (data, random) => Array.from(chanceOf(data), (chance) => random.uniform() < chance);
    const data = tableOf(600, 5, 3);
    const labels = draw(data, createRandom(1));
    const meanChance = ({ model }) =>
      model.predictProba(fresh).columns[1].reduce((sum, chance) => sum + chance) / 2000;

    it('gives probabilities near the true ones', () => {
      expect(rmse(chanceOf(fresh), blend(data, labels).model.predictProba(fresh).columns[1])).toBeLessThan(
        0.09,
      );
    });

    it('moves the odds with the weights', () => {
      const weighted = blend(data, labels, {
        weights: Float64Array.from(labels, (label) => (label ? 5 : 1)),
      });
      const expected =
        chanceOf(fresh).reduce((sum, chance) => sum + (5 * chance) / (1 + 4 * chance), 0) / 2000;
      expectClose(meanChance(weighted), expected, { absolute: 0.04 });
    });

    it('gives a chance to a class that a fold never saw', () => {
      const few = table.take(sequence(40));
      const rare = Array.from(few.columns[0], (value, row) =>
        row === 0 ? 'rare' : value > 0 ? 'high' : 'low',
      );
      const { heldOut } = blend(few, rare);
      expect(heldOut[2][0]).toBeGreaterThan(1e-6);
      expect(logLoss(rare, new Table(heldOut, ['high', 'low', 'rare']))).toBeLessThan(0.5);
    });
  });
});
