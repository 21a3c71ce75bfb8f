import { describe, expect, it } from 'vitest';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import {
  averagePrecision,
  classify,
  crossValidate,
  fitPipeline,
  loadModel,
  makeFolds,
  partialDependence,
  precision,
  recall,
  regress,
  saveModel,
} from '../index.ts';

/** The noise grows with `b`, which does not move the mean, and is skewed. */
function draw(rows, seed) {
  const [a, b, z] = [0, 1, 2].map((k) => samples.normal(rows, 10 * seed + k));
  return { a, b, y: a.map((x, row) => 2 * x + Math.exp(0.7 * b[row]) * (Math.exp(0.5 * z[row]) - 1.133)) };
}
const share = (rows, test) => rows.filter(test).length / rows.length;
const [train, fresh] = [draw(2000, 1), draw(8000, 2)];
const all = [...fresh.y.keys()];
const LINEAR = { method: 'least-squares' };

describe('intervals', () => {
  const { model } = regress(train, 'y', LINEAR);
  const coverage = (rows, { lower, upper }) =>
    share(rows, (row) => lower[row] <= fresh.y[row] && fresh.y[row] <= upper[row]);

  it.each([0.5, 0.9, 0.99])('cover %d of new rows', (level) => {
    const error = Math.sqrt(level * (1 - level) * (1 / 2000 + 1 / 8000));
    expect(Math.abs(coverage(all, model.predictInterval(fresh, { level })) - level)).toBeLessThan(3 * error);
  });

  it('come with a fit that is not validated, which predicts the same', () => {
    const bounds = regress(train, 'y', { ...LINEAR, validate: false }).model.predictInterval(fresh);
    expect(bounds.predicted).toEqual(model.predict(fresh));
    expect(Math.abs(coverage(all, bounds) - 0.9)).toBeLessThan(3 * Math.sqrt(0.09 * (1 / 400 + 1 / 8000)));
  });

  it('are wider where errors are larger, and cover there too', () => {
    const bounds = model.predictInterval(fresh);
    for (const side of [-1, 1])
      expect(
        Math.abs(
          coverage(
            all.filter((row) => side * fresh.b[row] > 0.7),
            bounds,
          ) - 0.9,
        ),
      ).toBeLessThan(0.04);
    const { lower, upper } = model.predictInterval({ a: [0, 0], b: [-1, 1] });
    expect((upper[1] - lower[1]) / (upper[0] - lower[0])).toBeGreaterThan(3);
  });

  it('cover on average after few rows', () => {
    const shares = Array.from({ length: 60 }, (_, seed) => {
      const { y, ...data } = draw(25, 3 + seed);
      return coverage(
        all.slice(0, 500),
        fitPipeline(data, y, { steps: ['least-squares'], calibrate: true }).predictInterval(fresh),
      );
    });
    expect(Math.abs(shares.reduce((sum, each) => sum + each) / 60 - 0.9)).toBeLessThan(0.03);
  });

  it('are saved, hold the prediction, and follow the units of the target', () => {
    const bounds = model.predictInterval(fresh);
    expect(loadModel(saveModel(model)).predictInterval(fresh)).toEqual(bounds);
    expect(bounds.predicted).toEqual(model.predict(fresh));
    const other = regress({ ...train, y: train.y.map((y) => 1e6 * y + 5) }, 'y', LINEAR).model;
    expectClose(
      other.predictInterval(fresh).upper.map((y) => (y - 5) / 1e6),
      bounds.upper,
      { absolute: 1e-6 },
    );
  });

  it('have no width after an exact fit, and are refused without held-out rows', () => {
    const { lower, upper } = regress(
      { a: train.a },
      train.a.map((x) => 2 * x),
      LINEAR,
    ).model.predictInterval({ a: 1 });
    expectClose([lower[0], upper[0]], [2, 2], { absolute: 1e-9 });
    const plain = fitPipeline({ a: train.a }, train.y, { steps: ['least-squares'] });
    expectRefusal(() => plain.predictInterval(fresh), 'invalid-model', /no intervals/);
    expectRefusal(() => model.predictInterval(fresh, { level: 90 }), 'invalid-option', /level/);
  });
});

it.each([
  [0.05, 'least-squares'],
  [0.95, 'pursuit'],
])('puts %d of new rows below that quantile of %s', (quantile, method) => {
  const { model, coverage } = regress(train, 'y', {
    method,
    quantile,
    ...(method === 'pursuit' && { terms: 1 }),
  });
  const predicted = loadModel(saveModel(model)).predict(fresh);
  expect(Math.abs(share(all, (row) => fresh.y[row] <= predicted[row]) - quantile)).toBeLessThan(0.016);
  expect(Math.abs(coverage - quantile)).toBeLessThan(0.01);
});

describe('a rare class', () => {
  const sick = Array.from(train.y, (y, row) =>
    train.a[row] + (y - 2 * train.a[row]) > 2.6 ? 'ill' : 'well',
  );
  const data = { a: train.a };
  const run = (options) => classify(data, sick, { method: 'discriminant', ...options });
  const plain = run({});

  it('is the one that precision and recall refer to', () => {
    const { scores, predictions, probabilities, positive } = plain.validation;
    expect(positive).toBe('ill');
    expectClose(
      [scores.precision, scores.recall, scores.averagePrecision],
      [precision(sick, predictions), recall(sick, predictions), averagePrecision(sick, probabilities)],
      { absolute: 1e-12 },
    );
    expect(run({ positive: 'well' }).validation.scores.recall).toBeGreaterThan(0.95);
  });

  it('is predicted from a saved threshold up', () => {
    const model = loadModel(saveModel(run({ threshold: 0.1 }).model));
    const ill = model.predictProba(fresh).column('ill');
    expect(model.threshold).toEqual({ positive: 'ill', value: 0.1 });
    expect(model.predict(fresh)).toEqual(Array.from(ill, (p) => (p >= 0.1 ? 'ill' : 'well')));
  });

  it('gains F1 by a chosen threshold, and recall by weights', () => {
    const f1 = ({ validation: { scores } }) => 2 / (1 / scores.precision + 1 / scores.recall);
    expect(f1(run({ threshold: 'auto' }))).toBeGreaterThan(f1(plain) + 0.05);
    const weights = sick.map((label) => (label === 'ill' ? 30 : 1));
    for (const method of ['discriminant', 'svm'])
      expect(
        run({ weights, method, folds: 2, ...(method === 'svm' && { cost: 1 }) }).validation.scores.recall,
      ).toBeGreaterThan(plain.validation.scores.recall + 0.3);
  });

  it('takes no threshold among three classes, nor weights in a method that has none', () => {
    expectRefusal(
      () =>
        classify(
          data,
          sick.map((_, row) => row % 3),
          { threshold: 0.2 },
        ),
      'invalid-option',
      /two classes/,
    );
    expectRefusal(
      () => run({ method: 'kernel-bayes', weights: train.b.map(Math.exp) }),
      'invalid-option',
      /weights does not apply/,
    );
  });
});

it.each(['least-squares', 'discriminant'])(
  'weighs a row in %s, and in its scores, as so many copies',
  (step) => {
    const { a, b, y } = draw(60, 5);
    const target = step === 'discriminant' ? Array.from(y, (value) => value > 0) : [...y];
    const weights = target.map((_, row) => 1 + (row % 3));
    const rows = weights.flatMap((weight, row) => Array(weight).fill(row));
    const repeat = (values) => rows.map((row) => values[row]);
    const groups = target.map((_, row) => row % 4);
    const steps = [{ step, penalty: 0 }];
    const weighted = crossValidate({ a, b }, target, { steps, groups, weights });
    const copied = crossValidate({ a: repeat(a), b: repeat(b) }, repeat(target), {
      steps,
      groups: repeat(groups),
    });
    // The discriminant's pooled variance divides by the rows less the classes, which copies change a little.
    expectClose(Object.values(weighted.scores), Object.values(copied.scores), {
      absolute: step === 'discriminant' ? 0.005 : 1e-9,
    });
  },
);

describe('ready-made folds', () => {
  const { y, ...data } = draw(50, 7);
  const steps = ['least-squares'];
  const upTo = (from, to) => all.slice(from, to);

  it('give what the same folds do when made inside', () => {
    expect(crossValidate(data, y, { steps, folds: makeFolds(50, { seed: 3 }) })).toEqual(
      crossValidate(data, y, { steps, seed: 3 }),
    );
  });

  it('may leave rows untested', () => {
    const { fold, predictions, scores, foldScores } = crossValidate(data, y, {
      steps,
      folds: [{ train: upTo(0, 30), test: upTo(30, 40) }],
    });
    expect([fold[0], fold[30], fold[45], predictions[45]]).toEqual([-1, 0, -1, Number.NaN]);
    expect(scores).toEqual(foldScores[0]);
  });

  it.each([
    [{ train: upTo(0, 30), test: upTo(29, 40) }, /29 twice/],
    [{ train: upTo(0, 30), test: [50] }, /0 to 49/],
    [{ train: upTo(0, 30), test: [] }, /both/],
  ])('are checked', (fold, message) => {
    expectRefusal(() => crossValidate(data, y, { steps, folds: [fold] }), 'invalid-option', message);
  });
});

it('trains a fold of time on one side of it, and keeps equal times together', () => {
  const folds = makeFolds(10, { time: [9, 9, 1, 1, 3, 3, 5, 5, 7, 7] });
  expect(folds.map(({ train, test }) => `${train.join('')}|${test.join('')}`)).toEqual([
    '01456789|23',
    '016789|45',
    '2345|67',
    '234567|89',
    '23456789|01',
  ]);
});

it('flags rows far outside the training range, and draws a linear dependence as a line', () => {
  const { model } = regress(train, 'y', LINEAR);
  expect([...model.outside({ a: [0, 4, -9999, null], b: [0, 0, 0, 0] })]).toEqual([0, 0, 1, 0]);
  const { values, means } = partialDependence(model, train, 'a');
  expectClose(
    means[0].map((mean) => mean - means[0][0]),
    values.map((x) => model.model.weights[0] * (x - values[0])),
    { absolute: 1e-9 },
  );
});
