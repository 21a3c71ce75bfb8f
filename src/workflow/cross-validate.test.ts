import { expect, it } from 'vitest';
import { expectRefusal } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import { createRandom } from '../core/random.ts';
import { crossValidate, fitPipeline, makeFolds, saveModel, toTable, tune } from '../index.ts';

const noise = (rows, width, seed = 0) =>
  toTable(
    Object.fromEntries(Array.from({ length: width }, (_, j) => [`c${j}`, samples.normal(rows, seed + j)])),
  );
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

const data = noise(80, 5);
const y = data.columns[0].map((value, row) => value + data.columns[1][row] ** 2);
const labels = Array.from(y, (value) => (value > 1 ? 'high' : 'low'));

it('predicts each row by a pipeline that was fitted on the other folds alone', () => {
  const steps = ['standardize', 'pca', 'least-squares'];
  const result = crossValidate(data, y, { steps, refit: true });
  for (const [k, { train, test }] of makeFolds(80).entries()) {
    const model = fitPipeline(
      data.take(train),
      Array.from(train, (row) => y[row]),
      { steps },
    );
    expect(Array.from(test, (row) => result.predictions[row])).toEqual([...model.predict(data.take(test))]);
    expect(test.every((row) => result.fold[row] === k)).toBe(true);
  }
  expect(saveModel(result.model)).toBe(saveModel(fitPipeline(data, y, { steps, calibrate: true })));
});

it('scores each candidate as cross-validating it would, and fits the best', () => {
  const steps = ['standardize', 'pca', 'discriminant'];
  const grid = { 'discriminant.penalty': [0, 5], 'pca.components': [1, 3, 5] };
  const tuning = tune(data, labels, { steps, grid, score: 'logLoss' });
  expect(tuning.candidates).toHaveLength(6);
  for (const { values, foldScores } of tuning.candidates) {
    const fixed = [
      'standardize',
      { step: 'pca', components: values['pca.components'] },
      { step: 'discriminant', penalty: values['discriminant.penalty'] },
    ];
    const direct = crossValidate(data, labels, { steps: fixed });
    expect([...foldScores]).toEqual(direct.foldScores.map(({ logLoss }) => logLoss));
  }
  expect(tuning.best.score).toBe(Math.min(...tuning.candidates.map(({ score }) => score)));
  expect(saveModel(tuning.model)).toBe(saveModel(fitPipeline(data, labels, { steps: tuning.steps })));
});

it('scores shuffled labels at chance through a tuned pipeline, where the picked score does not', () => {
  const options = {
    steps: ['standardize', 'pca', 'gaussian-bayes'],
    grid: { 'pca.components': [1, 2, 3, 5, 8, 12, 16] },
  };
  const runs = Array.from({ length: 25 }, (_, seed) => {
    const features = noise(40, 16, 100 * seed);
    const shuffled = createRandom(seed).shuffle(Array.from({ length: 40 }, (_, row) => row % 2));
    return [
      crossValidate(features, shuffled, options).scores.accuracy,
      tune(features, shuffled, options).best.score,
    ];
  });
  const [nested, picked] = [0, 1].map((field) => mean(runs.map((run) => run[field])));
  expect(Math.abs(nested - 0.5)).toBeLessThan(0.05);
  expect(picked).toBeGreaterThan(0.56);
});

it('does not reward remembering a subject when its rows are grouped', () => {
  const groups = Array.from({ length: 200 }, (_, row) => row % 40);
  const repeated = noise(40, 45).take(groups);
  const outcome = groups.map((subject) => subject % 2);
  const steps = ['discriminant'];
  expect(crossValidate(repeated, outcome, { steps }).scores.accuracy).toBeGreaterThan(0.95);
  expect(crossValidate(repeated, outcome, { steps, groups }).scores.accuracy).toBeLessThan(0.7);
});

it.each([
  ['beside two others', labels.with(7, 'lone')],
  ['beside one other', labels.map((_, row) => (row === 7 ? 'lone' : 'rest'))],
])('counts a class of one row %s as a miss, and says so', (_, target) => {
  const result = crossValidate(data, target, {
    steps: ['discriminant'],
    grid: { 'discriminant.penalty': [0, 1] },
  });
  expect(result.probabilities.column('lone')[7]).toBe(0);
  expect(Object.values(result.scores).every(Number.isFinite)).toBe(true);
  expect(result.warnings[0]).toMatch(/"lone"/);
});

it("names a faulty row by the caller's numbering, not the fold's", () => {
  const spoilt = { a: data.columns[0].with(61, Infinity), b: data.columns[1] };
  for (const run of [crossValidate, tune]) {
    const action = () => run(spoilt, y, { steps: ['impute', 'least-squares'] });
    expect(expectRefusal(action, 'invalid-data', /Row 62 /).row).toBe(61);
  }
});

it('refuses steps with no model to score, and a constant target', () => {
  expectRefusal(() => crossValidate(data, y, { steps: ['pca'] }), 'invalid-option', /must end in/);
  expectRefusal(
    () =>
      crossValidate(
        data,
        y.map(() => 2),
        { steps: ['least-squares'] },
      ),
    'insufficient-data',
  );
});

it('tries sets of options together, and the values that an "auto" stands for', () => {
  const counts = data.withColumns(data.columns.map((column) => column.map(Math.exp)));
  const sets = tune(counts, labels, {
    steps: ['radial', 'discriminant'],
    grid: { radial: [{ power: 0.25 }, {}] },
  });
  const auto = tune(counts, labels, { steps: [{ step: 'radial', power: 'auto' }, 'discriminant'] });
  const scoreAt = (power) => auto.candidates.find(({ values }) => values.radial.power === power).foldScores;
  expect(sets.candidates.map(({ foldScores }) => foldScores)).toEqual([scoreAt(0.25), scoreAt(1)]);
  expect(auto.model.steps[0].geometry.power).toBe(auto.best.values.radial.power);
});

it('says when only a fold has too few rows', () => {
  const action = () => crossValidate({ x: [1, 2] }, [3, 5], { steps: ['least-squares'] });
  expectRefusal(action, 'insufficient-data', /^In one fold.*2 rows/);
});
