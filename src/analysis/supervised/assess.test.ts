import { expect, it } from 'vitest';
import { expectClose, expectRefusal } from '../../../test/support/expect.ts';
import { samples } from '../../../test/support/samples.ts';
import { classify, crossValidate, fitPipeline, regress, saveModel } from '../../index.ts';

const [a, b, c] = [1, 2, 3].map((seed) => samples.normal(120, seed));
const site = Array.from(a, (_, row) => ['north', 'south'][row % 2]);
const ring = Array.from(a, (x, row) => (Math.hypot(x, b[row]) > 1.2 ? 'out' : 'in'));
const wave = a.map((x, row) => Math.cos(2 * x) + (row % 2) + 0.05 * c[row]);
const saved = (model) => JSON.parse(saveModel(model));
const names = ({ contenders }) => contenders.map(({ name }) => name);

it.each(['projected-bayes', 'kernel-bayes', 'svm'])('%s finds a ring that the baselines cannot', (method) => {
  const { contenders } = classify({ a, b, site }, ring, { method, folds: 3 });
  const [discriminant, constant] = contenders.slice(-2).map(({ scores }) => scores);
  expect(contenders[0].scores.accuracy).toBeGreaterThan(0.8);
  expect(discriminant.accuracy).toBeLessThan(0.7);
  const inside = ring.filter((label) => label === 'in').length / 120;
  expect(constant.accuracy).toBe(Math.max(inside, 1 - inside));
});

it.each(['pursuit', 'svr', 'kernel-ridge'])('%s finds a wave that least squares cannot', (method) => {
  const result = regress({ a, site }, wave, { method, folds: 3 });
  expect(names(result)).toEqual([method, 'least-squares', 'mean']);
  expect(result.contenders[0].scores.rSquared).toBeGreaterThan(0.8);
  expect(result.contenders[1].scores.rSquared).toBeLessThan(0.5);
});

it('names no better baseline where every method is all but certain', () => {
  const apart = { a: a.map((x, row) => x + 20 * (row % 2)), b };
  expect(classify(apart, site, { method: 'svm', folds: 3 }).warnings.join()).not.toMatch(/baseline/);
});

it('gives steps that make the same model and scores, and the same model without validation', () => {
  const groups = ring.map((_, row) => row % 17);
  const options = { method: 'svm', scale: 'kdi', groups, seed: 4, folds: 3 };
  const { steps, model, validation } = classify({ a, b, site }, ring, options);
  const again = crossValidate({ a, b, site }, ring, { steps, groups, seed: 4, folds: 3 });
  expect(validation.scores).toEqual(again.scores);
  expect(saved(fitPipeline({ a, b, site }, ring, { steps, groups }))).toEqual(saved(model));
  expect(saved(classify({ a, b, site }, ring, { ...options, validate: false }).model)).toEqual(saved(model));
});

it("compares the geometries on the same folds, and ignores each sample's depth", () => {
  const rare = ring.map((label, row) => (label === 'in' ? 0 : 1 + (row % 3)));
  const counts = { common: a.map((x) => 500 * Math.exp(x)), other: b.map((x) => 300 * Math.exp(x)), rare };
  const result = classify(counts, ring, { compare: true, cost: 4, folds: 3 });
  expect(names(result).slice(0, 3)).toEqual(['svm (radial, power auto)', 'svm (radial)', 'svm (clr)']);
  const plain = classify(counts, ring, { geometry: 'radial', power: 1, cost: 4, folds: 3 });
  expect(result.contenders[1].scores).toEqual(plain.validation.scores);
  expect(result.validation.scores.accuracy).toBeGreaterThan(plain.validation.scores.accuracy + 0.2);
  const at = (depth) => result.model.predictProba({ common: 9 * depth, other: 5 * depth, rare: depth });
  expectClose(at(1000), at(1), { absolute: 1e-12 });
});

it.each([
  [{ method: 'projected-bayes', cost: 3 }, /cost does not apply to projected-bayes.*'svm'/],
  [{ colour: 3 }, /colour does not apply/],
  [{ method: 'svr' }, /method must be/],
  [{ geometry: 'none', power: 0.5 }, /radial for a power/],
  [{ compare: true, geometry: 'none' }, /compare/],
  [{ scale: 'pca' }, /scale must be/],
  [{ method: 'svm', kernel: 'precomputed' }, /computed from rows/],
])('refuses %o', (options, message) => {
  expectRefusal(() => classify({ a, b }, ring, options), 'invalid-option', message);
});

it('keeps copies of a row in one fold, but not rows that repeat by chance', () => {
  const twice = (values) => [...values, ...values];
  const noise = twice(Array.from(c, (x) => x > 0));
  const copied = classify({ a: twice(a), b: twice(b), site: twice(site) }, noise, { method: 'kernel-bayes' });
  expect(copied.validation.fold.slice(0, 120)).toEqual(copied.validation.fold.slice(120));
  expect(copied.notes.at(-1)).toMatch(/^120 rows repeat/);
  const coarse = classify({ a: a.map(Math.sign), b: b.map(Math.round), site }, ring, {
    method: 'kernel-bayes',
  });
  expect(coarse.warnings.join()).not.toMatch(/repeat/);
});

it('takes repeats with other targets for new measurements', () => {
  const twice = (values) => [...values, ...values];
  expect(regress({ a: twice(a), b: twice(b) }, [...wave, ...c], { method: 'least-squares' }).copies).toBe(0);
});

it('says when a baseline does better', () => {
  const { warnings } = regress(
    { a, b },
    a.map((x, row) => x + b[row]),
    { method: 'kernel-ridge', penalty: 100 },
  );
  expect(warnings.join()).toMatch(/least-squares, has a lower RMSE/);
});

it('refuses measurements as classes', () => {
  expectRefusal(() => classify({ a, b }, wave), 'invalid-data', /use regress/);
});
