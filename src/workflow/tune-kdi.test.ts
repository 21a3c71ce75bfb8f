import { expect, it } from 'vitest';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import { crossValidate, fitKdi, fitPipeline, saveModel, tuneKdi } from '../index.ts';

const data = { income: samples.logNormal(200), age: samples.normal(200, 2) };
const noise = samples.normal(200, 3);
const y = data.income.map((income, row) => Math.log1p(income) + data.age[row] + 0.1 * noise[row]);
const alphas = [0.3, 1, 3];

it('scores each alpha as cross-validating it would, and fits the best', () => {
  const tuning = tuneKdi(data, y, { alphas, output: 'normal' });
  expect(tuning.candidates).toHaveLength(6);
  const all = [...tuning.candidates, tuning.minMax, tuning.quantile];
  for (const { alpha, spread, foldScores } of all) {
    const steps = [{ step: 'kdi', alpha, spread, output: 'normal' }, 'least-squares'];
    const direct = crossValidate(data, y, { steps }).foldScores.map(({ rmse }) => rmse);
    expectClose(foldScores, direct, { relative: 1e-5 });
  }
  expect([tuning.minMax.alpha, tuning.quantile.alpha]).toEqual([Infinity, 0]);
  expect(tuning.best.score).toBe(Math.min(...all.map(({ score }) => score)));
  const { alpha, spread } = tuning;
  expect(saveModel(tuning.model)).toBe(saveModel(fitKdi(data, { alpha, spread, output: 'normal' })));
});

it('chooses min-max scaling for a target that is linear in the columns', () => {
  const linear = data.income.map((income, row) => income - data.age[row]);
  expect(tuneKdi(data, linear, { alphas, outside: 'extrapolate' }).alpha).toBe(Infinity);
});

it('judges by a discriminant if the target holds classes, and takes gaps and text', () => {
  const mixed = {
    ...data,
    age: data.age.with(5, Number.NaN),
    site: Array.from(y, (_, row) => 'ab'[row % 2]),
  };
  const classes = y.map((value) => Number(value > 1));
  const tuning = tuneKdi(mixed, classes, { alphas, spread: 'robust' });
  expect(tuning).toMatchObject({ method: 'discriminant', score: 'logLoss', spread: 'robust' });
  expect(tuning.model.columns.names).toEqual(['income', 'age']);
});

it('is what a pipeline does for alpha "auto"', () => {
  const { steps } = fitPipeline(data, y, { steps: [{ step: 'kdi', alpha: 'auto' }, 'least-squares'] });
  expect(steps[0].bandwidths).toEqual(tuneKdi(data, y).model.bandwidths);
});

it('refuses an alpha, and steps that end in no model', () => {
  expectRefusal(() => tuneKdi(data, y, { alpha: 1 }), 'invalid-option', /alpha/);
  expectRefusal(() => tuneKdi(data, y, { steps: ['pca'] }), 'invalid-option', /must end in/);
});

it('takes a few whole numbers that do not repeat for a measurement, not for classes', () => {
  const x = Array.from({ length: 12 }, (_, row) => Math.exp(row / 3));
  const prices = x.map((_, row) => 100 + 7 * row);
  expect(tuneKdi({ x }, prices, { alphas: [1] }).method).toBe('least-squares');
});
