import { describe, expect, it } from 'vitest';
import { directFit, directLogistic } from '../../test/oracles/smoothing.ts';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import { createRandom } from '../core/random.ts';
import { minimise } from '../numeric/brent.ts';
import { pointsAlong } from './curve-points.ts';
import { evenPoints } from './grid-axis.ts';
import { polyExp } from './kernels.ts';
import { SMOOTHER_RULES } from './smoother/bandwidth.ts';
import { MOMENTS } from './smoother/curve.ts';
import { compressTails } from './smoother/tails.ts';
import { fitSmoother } from './smoother.ts';
import { prepareSums } from './sums/index.ts';

function noisy(count, curve = Math.sin, noise = 0.3, seed = 1) {
  const random = createRandom(seed);
  const x = new Float64Array(count).map(() => 10 * random.uniform());
  return [x, x.map((value) => curve(value) + noise * random.normal())];
}

const at = evenPoints([0, 10], 41);
const distance = (fit, curve) =>
  Math.sqrt(fit.reduce((sum, y, i) => sum + (y - curve(at[i])) ** 2, 0) / at.length);

describe.each([0, 1])('degree %i', (degree) => {
  it.each([
    ['Gaussian', 'gaussian'],
    ['order 2', polyExp(2)],
  ])('matches direct fits with the %s kernel', (_name, kernel) => {
    const [x, y] = noisy(300);
    const options = { degree, kernel, bandwidth: 0.4, weights: samples.logNormal(300).map(Math.sqrt) };
    const expected = at.map((t) => directFit(x, y, options, t));
    expectClose(fitSmoother(x, y, options).predict(at), expected, { absolute: 1e-9 });
  });

  it('gives the means of tied x at a tiny bandwidth', () => {
    const model = fitSmoother([0, 0, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6], { degree, bandwidth: 1e-6 });
    expectClose(model.predict([0, 1, 0.5, -9, 9]), [2, 5, 3.5, 2, 5], { absolute: 1e-9 });
  });

  it.each([200, 8000])('finds the optimum of the exact leave-one-out score of %i points', (count) => {
    const [x, y] = noisy(count);
    const score = (bandwidth) => {
      const [[s0, s1, s2], [t0, t1]] = prepareSums(x, [undefined, y], 'gaussian', bandwidth).atSources(
        MOMENTS,
        true,
      );
      const fit = (i) =>
        degree ? (s2[i] * t0[i] - s1[i] * t1[i]) / (s0[i] * s2[i] - s1[i] ** 2) : t0[i] / s0[i];
      return y.reduce((sum, value, i) => sum + (value - fit(i)) ** 2, 0);
    };
    const found = fitSmoother(x, y, { degree }).bandwidth;
    expectClose(found, minimise(score, found / 1.5, found * 1.5, found / 100).at, { relative: 0.04 });
  });
});

describe.each(SMOOTHER_RULES)('the %s rule', (bandwidth) => {
  it('follows slow and fast curves', () => {
    for (const [curve, allowed] of [
      [Math.sin, 0.05],
      [(x) => Math.sin(12 * x), 0.13],
    ]) {
      expect(distance(fitSmoother(...noisy(4000, curve), { bandwidth }).predict(at), curve)).toBeLessThan(
        allowed,
      );
    }
  });

  it('gives back a straight line, and flags the edge of its range', () => {
    const line = (x) => 3 * x - 2;
    const model = fitSmoother(...noisy(50, line, 0), { bandwidth });
    expectClose(model.predict(at), at.map(line), { absolute: 1e-6 });
    if (bandwidth !== 'plug-in') expect(model.warnings).toEqual([expect.stringMatching(/widest/)]);
  });

  it.each(Object.keys(samples))('stays near the range of y on %s x', (kind) => {
    const x = samples[kind](300);
    const model = fitSmoother(x, samples.normal(300, 9), { bandwidth });
    const { fit, lower, upper } = model.band([...evenPoints(model.extent, 200), ...x]);
    expect(fit.every((y, i) => Math.abs(y) < 5 && lower[i] <= y && y <= upper[i])).toBe(true);
  });
});

it('falls back to the local mean where a line through close points would swing', () => {
  const model = fitSmoother([0, 1e-4, 10, 10.0001, 20, 20.0001], [0, 1, 1, 0, 0, 1], {
    bandwidth: 0.5,
    family: 'gaussian',
  });
  expectClose(model.predict([1, 9, 21]), [0.5, 0.5, 0.5], { absolute: 0.01 });
});

it('has 95% bands that cover about 95%', () => {
  let covered = 0;
  for (let seed = 0; seed < 60; seed++) {
    const { lower, upper } = fitSmoother(...noisy(300, Math.sin, 0.3, seed)).band(at);
    covered += at.filter((t, i) => lower[i] <= Math.sin(t) && Math.sin(t) <= upper[i]).length;
  }
  expectClose(covered / 60 / at.length, 0.95, { absolute: 0.025 });
});

it('has bands that hold at every x where the noise steps from 0.05 to 1', () => {
  const curve = (t) => Math.sin(0.63 * t);
  const covered = at.map(() => 0);
  for (let seed = 0; seed < 100; seed++) {
    const [x, noise] = noisy(300, () => 0, 1, seed);
    const { lower, upper } = fitSmoother(
      x,
      x.map((t, i) => curve(t) + noise[i] * (t < 5 ? 0.05 : 1)),
    ).band(at);
    for (const [i, t] of at.entries()) covered[i] += Number(lower[i] <= curve(t) && curve(t) <= upper[i]);
  }
  expect(Math.min(...covered)).toBeGreaterThanOrEqual(85);
});

describe('a robust fit', () => {
  it('ignores wild values, however far off', () => {
    const [x, clean] = noisy(400);
    const y = clean.map((value, row) => (row % 10 === 0 ? value + 5 * 1.5 ** (row / 10) : value));
    const model = fitSmoother(x, y, { robust: true });
    expect(distance(model.predict(at), Math.sin)).toBeLessThan(0.1);
    expect(model.outlierCount).toBe(40);
    expect(distance(fitSmoother(x, y).predict(at), Math.sin)).toBeGreaterThan(100);
  });

  it('keeps the rows of a noisy stretch, and of a curve with no noise', () => {
    const [x, noise] = noisy(600, () => 0, 1);
    const y = x.map((t, i) => Math.sin(t) + noise[i] * (t < 8 ? 0.05 : 1));
    expect(fitSmoother(x, y, { robust: true }).outlierCount).toBeLessThan(10);
    expect(distance(fitSmoother(x, x.map(Math.sin), { robust: true }).predict(at), Math.sin)).toBeLessThan(
      0.01,
    );
  });
});

describe('a 0/1 outcome', () => {
  const chance = (t) => 1 / (1 + Math.exp(6.5 - 1.3 * t));
  function outcomes(count, curve, seed = 1) {
    const random = createRandom(seed);
    const x = evenPoints([0, 10], count);
    return [x, x.map((t) => Number(random.uniform() < curve(t)))];
  }

  it('gets the local logistic regression of direct sums', () => {
    const [x, y] = outcomes(600, (t) => 0.5 + 0.3 * Math.sin(t));
    const weights = samples.logNormal(600).map((value) => value ** 0.2);
    const options = { bandwidth: 0.8, weights };
    expectClose(
      fitSmoother(x, y, options).predict(at),
      at.map((t) => directLogistic(x, y, options, t)),
      { absolute: 2e-3 },
    );
  });

  it('is not flattened by a few rows far out in x', () => {
    for (let seed = 1; seed <= 3; seed++) {
      const [x, noise] = [samples.cauchy(4000, seed), samples.normal(4000, seed + 9)];
      const y = x.map((value, row) => Number(Math.sin(value) + 0.5 * noise[row] > 0));
      expectClose(fitSmoother(x, y).predict([-1, 1]), [0.046, 0.954], { absolute: 0.06 });
    }
  });

  it('has a band inside 0 to 1 that holds the truth where one outcome is never seen', () => {
    let covered = 0;
    for (let seed = 0; seed < 40; seed++) {
      const { fit, lower, upper } = fitSmoother(...outcomes(60, chance, seed)).band(at);
      expect(fit.every((p, i) => lower[i] >= 0 && lower[i] <= p && p <= upper[i] && upper[i] <= 1)).toBe(
        true,
      );
      covered += at.filter((t, i) => lower[i] <= chance(t) && chance(t) <= upper[i]).length;
    }
    expect(covered / 40 / at.length).toBeGreaterThan(0.94);
  });

  it('has a narrow band far from the step where the outcomes do not overlap', () => {
    const { fit, lower, upper } = fitSmoother(...outcomes(200, (t) => Number(t > 5))).band([1, 9]);
    expectClose([fit, upper[0], lower[1]], [0, 1, 0, 1], { absolute: 0.06 });
  });

  it('follows a curve that rises and falls', () => {
    const curve = (t) => 0.5 + 0.4 * Math.sin(t);
    expect(distance(fitSmoother(...outcomes(3000, curve)).predict(at), curve)).toBeLessThan(0.04);
  });

  it.each(Object.keys(samples))('stays within 0 and 1 on %s x', (kind) => {
    const x = samples[kind](300);
    const model = fitSmoother(
      x,
      samples.normal(300, 9).map((value) => Number(value > 1)),
    );
    const { fit, lower, upper } = model.band([...evenPoints(model.extent, 50), ...x]);
    expect(fit.every((p, i) => lower[i] >= 0 && lower[i] <= p && p <= upper[i] && upper[i] <= 1)).toBe(true);
    expectClose(
      model.predict(x).reduce((sum, p) => sum + p / 300, 0),
      0.16,
      { absolute: 0.05 },
    );
  });

  it('is refused if it has other values', () => {
    expectRefusal(
      () => fitSmoother([1, 2, 3], [0, 1, 2], { family: 'binomial' }),
      'invalid-data',
      /Row 3.*0 and 1/,
    );
  });
});

it('does not follow errors that rows with the same x share', () => {
  const [x, y] = noisy(150).map((column) => Array.from(column).flatMap((value) => [value, value, value]));
  const jitter = samples.normal(450);
  const model = fitSmoother(
    x,
    y.map((value, i) => value + 0.05 * jitter[i]),
  );
  expect(model.warnings).toEqual([expect.stringMatching(/same x/)]);
  expect(distance(model.predict(at), Math.sin)).toBeLessThan(0.12);
  const width = ({ lower, upper }) => upper.reduce((sum, value, i) => sum + value - lower[i], 0);
  const options = { bandwidth: 0.4 };
  // Three copies of each row tell no more than one.
  expectClose(
    width(fitSmoother(x, y, options).band(at)),
    width(fitSmoother(...noisy(150), options).band(at)),
    {
      relative: 0.15,
    },
  );
});

it('widens its window in a sparse tail of x, unless the curve has detail there', () => {
  const x = samples.logNormal(2000).map((value) => value / 3);
  const curve = (t) => Math.sin(4 * Math.min(t, 1.5));
  const y = samples.normal(2000, 2).map((noise, row) => curve(x[row]) + 0.3 * noise);
  const model = fitSmoother(x, y);
  const far = evenPoints([3, 8], 200);
  const error = (fitted) => Math.hypot(...fitted.predict(far).map((fit, i) => fit - curve(far[i])));
  expect(error(model)).toBeLessThan(0.7 * error(fitSmoother(x, y, { bandwidth: model.bandwidth })));

  const normal = samples.normal(2000);
  const waves = samples.normal(2000, 2).map((noise, row) => Math.sin(6 * normal[row]) + 0.01 * noise);
  expectClose(fitSmoother(normal, waves).predict([2.6]), [Math.sin(15.6)], { absolute: 0.1 });
});

describe('a time series', () => {
  const random = createRandom(1);
  const x = evenPoints([0, 10], 1500);
  let error = 0;
  const y = x.map((t) => {
    error = 0.7 * error + 0.2 * random.normal();
    return Math.sin(t) + error;
  });

  it('is followed point by point by the uncorrected rule', () => {
    expect(fitSmoother(x, y, { bandwidth: 'leave-one-out' }).bandwidth).toBeLessThan(0.02);
  });

  it.each(['corrected-cv', 'plug-in'])(
    'is smoothed to its trend by the %s rule, with a warning',
    (bandwidth) => {
      const model = fitSmoother(x, y, { bandwidth });
      expect(model.warnings).toEqual([expect.stringMatching(/correlated/)]);
      expect(distance(model.predict(at), Math.sin)).toBeLessThan(0.11);
    },
  );

  it('has a wider band than the same errors would in no order', () => {
    const shuffled = createRandom(2).shuffle(y.map((value, i) => value - Math.sin(x[i])));
    const [own, independent] = [y, x.map((t, i) => Math.sin(t) + shuffled[i])].map((values) => {
      const { lower, upper } = fitSmoother(x, values, { bandwidth: 0.2 }).band(at);
      return upper.reduce((sum, value, i) => sum + value - lower[i], 0);
    });
    expect(own / independent).toBeGreaterThan(1.8);
  });

  it('has a band that holds the trend, though it is short', () => {
    const places = evenPoints([0, 10], 100);
    let covered = 0;
    for (let seed = 0; seed < 40; seed++) {
      const errors = samples.normal(100, seed).map((value) => 0.24 * value);
      for (let i = 1; i < 100; i++) errors[i] += 0.6 * errors[i - 1];
      const { lower, upper } = fitSmoother(
        places,
        errors.map((value, i) => Math.sin(places[i]) + value),
      ).band(at);
      covered += at.filter((t, i) => lower[i] <= Math.sin(t) && Math.sin(t) <= upper[i]).length;
    }
    expect(covered / 40 / at.length).toBeGreaterThan(0.88);
  });

  it.each([
    ['steps', (t) => Math.floor(t) % 2, 0.03],
    ['a wave of 150 periods', (t) => Math.sin(94 * t), 0.2],
  ])('is not what %s is taken for', (_name, curve, noise) => {
    const values = samples.normal(x.length).map((value, i) => curve(x[i]) + noise * value);
    expect(fitSmoother(x, values).bandwidth).toBeLessThan(0.01);
  });

  it('is not what a curve with little noise is taken for', () => {
    const chirp = x.map((t) => Math.sin(66 / (t + 0.5)) + 0.01 * random.normal());
    expect(fitSmoother(x, chirp).bandwidth).toBeLessThan(0.01);
  });
});

it('follows a steep curve where most rows are, whatever a few stray x prefer', () => {
  const x = samples.normal(2000, 5).map(Math.exp);
  const y = samples.normal(2000, 6).map((noise, i) => x[i] ** 2 + noise / 2);
  const at = evenPoints([0.2, 4], 20);
  expectClose(
    fitSmoother(x, y).predict(at),
    at.map((t) => t * t),
    { absolute: 0.35 },
  );
});

it('gives back a constant y, within and past the data', () => {
  const model = fitSmoother(samples.normal(400), Array(400).fill(3), { bandwidth: 0.3, robust: true });
  expectClose(Object.values(model.band([0, 2.5])).at(0), [3, 3], { absolute: 1e-12 });
  expectClose(model.predict([-9, 4]), [3, 3], { absolute: 1e-12 });
});

it('refuses columns of unequal length', () => {
  expectRefusal(() => fitSmoother([1, 2], [1]), 'invalid-data', /1 values of y for 2 rows/);
});

it('draws a long tail through few points, which are close on the scale of the fit', () => {
  const x = samples.cauchy(20_000);
  const noise = samples.normal(20_000, 7);
  const model = fitSmoother(
    x,
    x.map((value, i) => Math.tanh(value) + noise[i] / 3),
  );
  const at = pointsAlong([model], model.extent);
  expect(at.length).toBeLessThan(x.length / 10);
  const { tails } = model.toState();
  const places = compressTails(at, tails);
  for (const value of compressTails(x.slice(0, 2000), tails)) {
    const above = Math.max(
      1,
      places.findIndex((place) => place >= value),
    );
    expect(places[above] - places[above - 1]).toBeLessThan(0.7 * model.bandwidth);
  }
});
