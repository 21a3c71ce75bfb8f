import { describe, expect, it } from 'vitest';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { twoRidges } from '../../test/support/pursuit.ts';
import { createRandom } from '../core/random.ts';
import { fitPursuitRegression, rmse, rSquared, Table } from '../index.ts';

describe('fitPursuitRegression', () => {
  const [{ x, y, truth }, fresh] = [1, 2].map((seed) => twoRidges(1000, 6, seed));
  const [data, test] = [new Table(x), new Table(fresh.x)];
  const errorOf = (model) => rmse(fresh.truth, model.predict(test));
  const model = fitPursuitRegression(data, y);

  it('finds two ridges, and that there are two', () => {
    expect(model.terms).toHaveLength(2);
    expect(errorOf(model)).toBeLessThan(0.12);
    const [a, b, c, ...others] = model.terms[0].direction.map((weight, _, all) => weight / all[0]);
    expectClose([a, b, c, others], [1, 1, -1, 0, 0, 0], { absolute: 0.1 });
  });

  it('predicts the intercept plus the curves that it shows', () => {
    const projections = model.transform(data).columns;
    const read = ({ curve }, k) => {
      const after = curve.x.findIndex((place) => place >= projections[k][0]);
      return curve.y[after];
    };
    const shown = model.terms.map(read).reduce((sum, value) => sum + value, model.intercept);
    expectClose(model.predict(data)[0], shown, { absolute: 0.1 });
  });

  it('gives a linear target one term', () => {
    const linear = x[0].map((value, row) => 2 * value - x[1][row]);
    expect(fitPursuitRegression(data, linear).terms).toHaveLength(1);
  });

  it('finds a faint band in a spectrum whose columns are nearly alike', () => {
    const random = createRandom(5);
    const band = (j, centre) => Math.exp(-(((j - centre) / 12) ** 2));
    const amounts = Array.from({ length: 250 }, () =>
      [1, 0.2, 0.2, 0.005].map((size) => size * random.normal()),
    );
    const spectra = amounts.map(([level, a, b, faint]) =>
      Array.from(
        { length: 60 },
        (_, j) => level + a * band(j, 20) + b * band(j, 40) + faint * band(j, 30) + 1e-4 * random.normal(),
      ),
    );
    const target = amounts.map((each) => each[3]);
    const fitted = fitPursuitRegression(spectra.slice(0, 150), target.slice(0, 150), { terms: 1 });
    expect(rSquared(target.slice(150), fitted.predict(spectra.slice(150)))).toBeGreaterThan(0.95);
  });

  it('validates a wide table', () => {
    const [wide, other] = [1, 2].map((seed) => twoRidges(700, 110, seed));
    const fitted = fitPursuitRegression(new Table(wide.x), wide.y);
    expectClose(
      fitted.validation[fitted.terms.length - 1],
      rSquared(other.y, fitted.predict(new Table(other.x))),
      {
        absolute: 0.1,
      },
    );
  });

  it('fits with Nadaraya-Watson curves', () => {
    expect(errorOf(fitPursuitRegression(data, y, { terms: 2, degree: 0 }))).toBeLessThan(0.15);
  });

  it("resists outlying targets with Huber's loss", () => {
    const spoilt = y.map((value, row) => value + (row % 20 === 0 ? 1000 : 0));
    expect(errorOf(fitPursuitRegression(data, spoilt, { terms: 2, loss: 'huber' }))).toBeLessThan(0.17);
  });

  it.each([0.1, 0.5, 0.9])('follows quantile %d of noise that grows along a column', (quantile) => {
    const noisy = (set) =>
      set.y.map((value, row) => (value - set.truth[row]) * Math.exp(0.6 * set.x[4][row]) + set.truth[row]);
    const predicted = fitPursuitRegression(data, noisy({ x, y, truth }), { quantile, terms: 3 }).predict(
      test,
    );
    const below = noisy(fresh).map((value, row) => +(value < predicted[row]));
    for (const side of [-1, 1]) {
      const half = below.filter((_, row) => side * fresh.x[4][row] > 0);
      expectClose(half.reduce((a, b) => a + b) / half.length, quantile, { absolute: 0.08 });
    }
  });

  it('holds and flags predictions beyond the training range', () => {
    const rows = [10, 1e6, 1e300].map((size) => [size, size, -size, 0, 0, 0]);
    const [near, ...far] = model.predict(rows);
    expect(far).toEqual([near, near]);
    expect(near).toBeLessThan(Math.max(...y));
    expect([...model.outside(rows)]).toEqual([1, 1, 1]);
    expect(model.outside(data).includes(1)).toBe(false);
  });

  it('is not thrown by one wild value in a column', () => {
    const spoilt = new Table(x.with(0, x[0].with(3, 1e9)));
    expect(errorOf(fitPursuitRegression(spoilt, y, { terms: 2 }))).toBeLessThan(0.2);
  });

  it('fits columns of few distinct values', () => {
    const dummies = new Table(
      Array.from({ length: 10 }, (_, j) => new Float64Array(10_000).map((_, row) => +(row % 10 === j))),
    );
    const random = createRandom(1);
    const effects = dummies.columns[0].map((_, row) => +(row % 10 < 2));
    const target = effects.map((effect) => effect + 0.1 * random.normal());
    for (const terms of [1, 2, 3]) {
      expect(rmse(effects, fitPursuitRegression(dummies, target, { terms }).predict(dummies))).toBeLessThan(
        0.01,
      );
    }
  });

  it('stays near a constant on noise, and says so', () => {
    const random = createRandom(5);
    const [noise, other] = [y.map(random.normal), y.map(random.normal)];
    expect(rSquared(other, fitPursuitRegression(data, noise, { terms: 4 }).predict(test))).toBeGreaterThan(
      -0.03,
    );
    expect(fitPursuitRegression(data, noise).warnings.join()).toMatch(/hardly better than a constant/);
  });

  it('keeps groups together when it validates', () => {
    const random = createRandom(6);
    const subjects = Array.from({ length: 30 }, () => [random.normal(), random.normal(), random.normal()]);
    const groups = Array.from({ length: 300 }, (_, row) => row % 30);
    const [rows, target] = [groups.map((g) => subjects[g].slice(1)), groups.map((g) => subjects[g][0])];
    expect(Math.max(...fitPursuitRegression(rows, target).validation)).toBeGreaterThan(0.8);
    expect(Math.max(...fitPursuitRegression(rows, target, { groups }).validation)).toBeLessThan(0.2);
  });

  it('refuses a constant or missing target, and says when backfitting was cut short', () => {
    expectRefusal(
      () =>
        fitPursuitRegression(
          data,
          y.map(() => 3),
        ),
      'insufficient-data',
      /3 in every row/,
    );
    expectRefusal(() => fitPursuitRegression(data, y.with(2, Number.NaN)), 'missing-value', /Row 3/);
    expect(fitPursuitRegression(data, truth, { terms: 2, maxIterations: 1 }).converged).toBe(false);
  });
});
