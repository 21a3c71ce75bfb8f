import { describe, expect, it } from 'vitest';
import { directWeightedRidge } from '../../test/oracles/learned.ts';
import { directKernel } from '../../test/oracles/machines.ts';
import { normalColumns } from '../../test/oracles/matrices.ts';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { createRandom } from '../core/random.ts';
import { sampleRows } from '../core/sample-rows.ts';
import {
  accuracy,
  exponential,
  fitKernelRidge,
  fitLearnedKernel,
  logLoss,
  meanAbsoluteError,
  rmse,
  Table,
} from '../index.ts';
import { evaluate } from './gram/expansion.ts';
import { fitSpace } from './gram/space.ts';
import { squaredGradients } from './learned/metric.ts';
import { lossOf } from './learned/response.ts';
import { expansionOf, fitLandmarks, withSolver } from './learned/solve.ts';
import { fitStack } from './learned/stacking.ts';

const tableOf = (rows, width, seed) => new Table(normalColumns(rows, width, seed));
const signalOf = ({ columns: [a, b] }) => a.map((value, row) => Math.sin(2 * value) + value * b[row]);
const noisy = (values, deviation, random = createRandom(9)) =>
  values.map((value) => value + deviation * random.normal());

describe('the solvers', () => {
  const [basis, fresh] = [tableOf(180, 3, 1), tableOf(10, 3, 2)];
  const kernel = exponential({ gamma: 0.2 });
  const y = signalOf(basis);
  const weights = y.map((_, row) => 0.25 + (row % 4) / 2);
  const problem = {
    basis,
    space: fitSpace(basis, kernel),
    response: { columns: [y], weights, isClasses: false },
  };
  const direct = (more) =>
    directWeightedRidge({ rows: basis.toRows(), y, weights, kernel, ...more }, fresh.toRows());

  it.each([
    ['Lanczos steps', 2, 0.01],
    ["Cholesky's factor", 0.003, 1e-6],
  ])('give weighted kernel ridge by %s', (_, penalty, absolute) => {
    const alphas = withSolver(problem, (solve) => solve(penalty));
    expectClose(evaluate(expansionOf(problem, alphas), fresh), direct({ penalty }), { absolute });
  });

  it('give the best function of some landmarks', () => {
    const landmarks = basis.take(sampleRows(180, 40, 5)).toRows();
    const expansion = fitLandmarks(problem, { penalty: 0.1, rank: 40, seed: 5 });
    expectClose(evaluate(expansion, fresh), direct({ penalty: 0.1, basis: landmarks }), { absolute: 1e-5 });
  });

  it('have the gradients that finite differences give', () => {
    const [rows, between] = [basis.toRows(), directKernel(kernel)];
    const alphas = withSolver(problem, (solve) => solve(0.1));
    const without = (own, point) =>
      rows.reduce((sum, row, i) => (i === own ? sum : sum + alphas[0][i] * between(point, row)), 0);
    const slope = (row, i, j) =>
      (without(i, row.with(j, row[j] + 1e-6)) - without(i, row.with(j, row[j] - 1e-6))) / 2e-6;
    const squares = [0, 1, 2].map((j) =>
      rows.reduce((sum, row, i) => sum + weights[i] * slope(row, i, j) ** 2, 0),
    );
    const found = squaredGradients(problem, alphas, createRandom(1));
    expectClose(
      found.map((each) => each / found[0]),
      squares.map((each) => each / squares[0]),
      { relative: 1e-5 },
    );
  });
});

describe('stacking', () => {
  const random = createRandom(3);
  const weights = new Float64Array(4000).fill(1);
  const truth = weights.map(() => 2 * random.normal());

  it('weighs independent errors by their precisions, and gives no member a negative weight', () => {
    const [first, second] = [noisy(truth, 1, random), noisy(truth, 2, random)];
    const worse = first.map((value, row) => 2 * value - truth[row]);
    const members = [first, second, worse].map((scores) => ({ scores: [scores], unit: 1 }));
    const { multipliers } = fitStack(members, { columns: [truth], weights, isClasses: false });
    expectClose(multipliers, [0.8, 0.2, 0], { absolute: 0.03 });
  });

  it('recovers the logits that classes were drawn from', () => {
    const drawn = truth.map((logit) => +(random.uniform() < 1 / (1 + Math.exp(-logit))));
    const member = { scores: [truth.map((logit) => logit / 2 + 1)], unit: 1 };
    const { multipliers, offsets } = fitStack([member], { columns: [drawn], weights, isClasses: true });
    expectClose([multipliers, offsets], [2, -2], { absolute: 0.2 });
  });

  it('gives the constant if every member points the wrong way', () => {
    const drawn = truth.map((logit) => +(logit > 0));
    const member = { scores: [truth.map((logit) => -logit)], unit: 1 };
    const { multipliers, offsets } = fitStack([member], { columns: [drawn], weights, isClasses: true });
    expectClose([multipliers, offsets], [0, 0], { absolute: 0.1 });
  });

  it.each([1, 3])(
    'has the log loss of the direct formula, for %d logits on an odd number of rows',
    (count) => {
      const scores = normalColumns(601, count).map((column) => column.map((score) => 20 * score));
      const columns = scores.map((column, k) => column.map((_, row) => +(row % 3 === k)));
      const weights = columns[0].map((_, row) => 1 + (row % 2));
      const expected = weights.reduce((sum, weight, row) => {
        const total = scores.reduce((odds, column) => odds + Math.exp(column[row]), count === 1 ? 1 : 0);
        return sum + weight * (Math.log(total) - (scores[row % 3]?.[row] ?? 0));
      }, 0);
      expectClose([lossOf({ columns, weights, isClasses: true }, scores)], [expected], { relative: 1e-12 });
    },
  );

  it.each([1, 3])('has the slopes that finite differences of the log loss give, for %d logits', (count) => {
    const scores = normalColumns(5, count);
    const columns = scores.map((column, k) => column.map((_, row) => +(row % 3 === k)));
    const response = { columns, weights: Float64Array.of(1, 2, 0.5, 1, 0.5), isClasses: true };
    const slopes = scores.map((column) => column.slice());
    const loss = lossOf(response, scores, slopes);
    const moved = scores.map((column, k) =>
      column.map(
        (score, row) => (lossOf(response, scores.with(k, column.with(row, score + 1e-7))) - loss) / 1e-7,
      ),
    );
    expectClose(slopes, moved, { absolute: 1e-6 });
  });
});

describe('fitLearnedKernel', () => {
  const [data, fresh] = [tableOf(400, 12, 1), tableOf(600, 12, 2)];
  const y = noisy(signalOf(data), 0.2);

  it('stretches the columns that matter, and so halves the error of a fixed kernel', () => {
    const model = fitLearnedKernel(data, y);
    const [a, b, ...others] = model.stretches;
    expect(Math.min(a, b)).toBeGreaterThan(3 * Math.max(...others));
    const errorOf = (fitted) => rmse(signalOf(fresh), fitted.predict(fresh));
    expect(errorOf(model)).toBeLessThan(0.5 * errorOf(fitKernelRidge(data, y)));
    expectRefusal(() => model.predictProba(fresh), 'invalid-model', /predicts numbers/);
  });

  it('takes text as classes, and numbers when told', () => {
    const classesOf = (table) =>
      Array.from(signalOf(table), (value) => (value < -0.6 ? 0 : value < 0.6 ? 1 : 2));
    const model = fitLearnedKernel(data, classesOf(data), { classes: true });
    expect(model.classes).toEqual([0, 1, 2]);
    expect(accuracy(classesOf(fresh), model.predict(fresh))).toBeGreaterThan(0.8);
    expect(logLoss(classesOf(fresh), model.predictProba(fresh))).toBeLessThan(0.45);
    expect(fitLearnedKernel(data, classesOf(data).map(String)).predictProba(fresh).columns).toEqual(
      model.predictProba(fresh).columns,
    );
  });

  it('learns nothing from a row of weight 0', () => {
    const weights = y.map((_, row) => row % 2);
    const spoilt = y.map((value, row) => (row % 2 ? value : 5 - value));
    const [clean, other] = [y, spoilt].map((target) =>
      fitLearnedKernel(data, target, { weights }).predict(fresh),
    );
    expectClose(other, clean, { absolute: 0.01 });
  });

  it('gains from a long table, through a few landmarks', () => {
    const long = tableOf(12_000, 12, 3);
    const model = fitLearnedKernel(long, noisy(signalOf(long), 0.2));
    expect(model.toState().fit.expansion.weights.values.length).toBeLessThan(1000);
    const errorOf = (fitted) => meanAbsoluteError(signalOf(fresh), fitted.predict(fresh));
    expect(errorOf(model)).toBeLessThan(0.5 * errorOf(fitLearnedKernel(data, y)));
  });

  it('refuses too many classes at once', () => {
    const labels = Array.from(y, (_, row) => `class ${row}`);
    expectRefusal(() => fitLearnedKernel(data, labels), 'limit-exceeded', /400 classes/);
  });
});
