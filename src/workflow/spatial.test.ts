import { expect, it } from 'vitest';
import { maternField, survey } from '../../test/oracles/kriging.ts';
import { expectClose } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import { fitKriging, loadModel, regress, rmse, saveModel } from '../index.ts';

const field = maternField(25, 1.5, 1);
const bent = ({ h, z, ...places }) => ({
  ...places,
  h,
  z: z.map((value, i) => value - 2 * h[i] + 3 * Math.cos(2 * h[i])),
});
const [data, fresh] = [survey(300, field, 0.2, 1), survey(400, field, 0.2, 2)];
const kriging = { coordinates: ['x', 'y'], method: 'kriging' };

it('gives the numbers of fitKriging for a linear trend', () => {
  const { x, y, h, z } = data;
  const { upper } = regress(data, 'z', kriging).model.predictInterval(fresh);
  expectClose(upper, fitKriging({ x, y }, z, { covariates: { h } }).predictInterval(fresh).upper, {
    absolute: 1e-12,
  });
});

it('kriges around a curved trend, with intervals that cover, and saves it', () => {
  const [train, test] = [bent(data), bent(fresh)];
  const [straight, curved] = [undefined, 'pursuit'].map(
    (trend) => regress(train, 'z', { ...kriging, trend }).model,
  );
  const result = curved.predictInterval(test);
  expect(rmse(test.z, result.predicted)).toBeLessThan(0.4 * rmse(test.z, straight.predict(test)));
  const covered = test.z.filter((value, row) => value > result.lower[row] && value < result.upper[row]);
  expect(covered.length / 400).toBeGreaterThan(0.87);
  expect(loadModel(saveModel(curved)).predictInterval(test)).toEqual(result);
});

it('does not widen every interval for a few large errors of a curved trend', () => {
  const spiked = (table) => ({ ...table, z: table.z.map((value, i) => value + (i % 25 ? 0 : 5)) });
  const [train, test] = [data, fresh].map(bent).map(spiked);
  const { lower, upper } = regress(train, 'z', { ...kriging, trend: 'pursuit' }).model.predictInterval(test, {
    level: 0.7,
  });
  const covered = test.z.filter((value, row) => value > lower[row] && value < upper[row]);
  expect(Math.abs(covered.length / 400 - 0.7)).toBeLessThan(3 * Math.sqrt(0.21 * (1 / 300 + 1 / 400)));
});

it('is chosen by auto where it is right, and compared with the others', () => {
  const { model, contenders } = regress(data, 'z', { coordinates: ['x', 'y'] });
  expect(model.model.kind).toBe('kriging');
  expect(contenders.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['kriging', 'regression kriging', 'blend']),
  );
});

it('warns when the intervals of a skewed, positive target pass below 0, which a transform prevents', () => {
  const [x, y] = [1, 2].map((seed) => samples.normal(80, seed));
  const zinc = samples.normal(80, 3).map((noise, row) => Math.exp(x[row] + 0.3 * noise));
  const options = { coordinates: ['x', 'y'], method: 'kriging' };
  expect(regress({ x, y }, zinc, options).warnings.join()).toMatch(/never negative/);
  const { model, warnings } = regress({ x, y }, zinc, { ...options, targetTransform: 'kdi' });
  expect(warnings.join()).not.toMatch(/never negative/);
  expect(Math.min(...model.predictInterval({ x, y }).lower)).toBeGreaterThan(0);
});

it("predicts a fold without its own targets, even through the target's transform", () => {
  const [x, y, noise] = [1, 2, 3].map((seed) => samples.normal(60, seed));
  const options = { coordinates: ['x', 'y'], method: 'kriging', targetTransform: 'kdi' };
  const zinc = noise.map((value, row) => x[row] + 0.3 * value);
  const { fold, predictions } = regress({ x, y }, zinc, options).validation;
  const inFold = (values) => values.filter((_, row) => fold[row] === 0);
  const moved = zinc.map((value, row) => (fold[row] === 0 ? value + 3 : value));
  expect(inFold(regress({ x, y }, moved, options).validation.predictions)).toEqual(inFold(predictions));
});
