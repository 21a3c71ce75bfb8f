import { describe, expect, it } from 'vitest';
import { directLikelihood, directSquaredError } from '../../test/oracles/smoothing.ts';
import { expectClose } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import { minimise } from '../numeric/brent.ts';
import { BANDWIDTH_RULES } from './bandwidth.ts';
import { fitDensity } from './density.ts';

const choose = (x, bandwidth, options = {}) => fitDensity(x, { bandwidth, ...options }).bandwidth;

it("follows Silverman's rule in any units, and from the deviation when the IQR is zero", () => {
  expectClose(choose([1, 2, 3, 4, 5], 'silverman'), 0.97358462, { absolute: 1e-8 });
  expectClose(choose([20, 40, 60, 80, 100], 'silverman'), 20 * 0.97358462, { absolute: 2e-7 });
  expectClose(choose([377, 347, 347, 347, 347, 347], 'silverman'), 7.70296437, { absolute: 1e-8 });
});

it('multiplies the bandwidth by adjust', () => {
  expect(choose([1, 2, 4], 'scott', { adjust: 2 })).toBe(2 * choose([1, 2, 4], 'scott'));
});

it.each([
  ['likelihood-cv', (x, h) => -directLikelihood(x, h)],
  ['least-squares-cv', directSquaredError],
])('finds the optimum of the direct %s score', (rule, score) => {
  const x = samples.normal(200).map((value, row) => value + 5 * (row % 2));
  const found = choose(x, rule);
  expectClose(found, minimise((h) => score(x, h), found / 1.5, found * 1.5, 1e-3).at, { relative: 0.01 });
});

it.each(['sheather-jones', 'improved-sheather-jones'])('nears the ideal for normal data by %s', (rule) => {
  expectClose(choose(samples.normal(100_000), rule), (4 / 3 / 100_000) ** 0.2, { relative: 0.04 });
});

it('flags a search that ends at the edge of its range', () => {
  const model = fitDensity(samples.farOutlier(200), { bandwidth: 'likelihood-cv' });
  expect(model).toMatchObject({ converged: false, warnings: [expect.stringMatching(/widest/)] });
});

it('draws many whole numbers as one hill, and a few categories as a peak each', () => {
  const x = samples.normal(50_000);
  expect(fitDensity(x.map((value) => Math.round(2 * value))).modes({ prominence: 0.001 })).toHaveLength(1);
  expectClose(fitDensity(x.map((value) => Math.sign(Math.round(value)))).modes(), [-1, 0, 1], {
    absolute: 0.01,
  });
});

describe.each(BANDWIDTH_RULES)('the %s rule', (rule) => {
  const x = samples.normal(300).map((value, row) => Math.round(1024 * (value + 4 * (row % 2))));

  it('is positive and finite on awkward data', () => {
    for (const values of [...Object.values(samples).map((draw) => draw(300)), [1], [1, 2], [1, 1, 2]]) {
      expect(choose(values, rule)).toBeGreaterThan(0);
      expect(choose(values, rule)).toBeLessThan(Infinity);
    }
  });

  it('falls back, with a warning, on constant data', () => {
    const model = fitDensity([0.83, 0.83, 0.83], { bandwidth: rule });
    expect(model).toMatchObject({
      bandwidth: 0.0083,
      converged: false,
      warnings: [expect.stringMatching(/0.83/)],
    });
  });

  it('does not depend on units, offsets or the scale of the weights', () => {
    const expected = choose(x, rule);
    const close = { relative: 1e-5 };
    expectClose(
      choose(
        x.map((value) => value * 1e-17),
        rule,
      ),
      expected * 1e-17,
      close,
    );
    expectClose(
      choose(
        x.map((value) => value + 1.7e12),
        rule,
      ),
      expected,
      close,
    );
    expectClose(choose(x, rule, { weights: x.map(() => 1e-9) }), expected, close);
  });

  if (rule === 'histogram-scale') return;

  it('takes counts as repeated values', () => {
    const values = samples.normal(3000).map((value) => Math.round(20 * value));
    const distinct = [...new Set(values)];
    const weights = distinct.map((value) => values.filter((each) => each === value).length);
    expectClose(choose(distinct, rule, { weights, counts: true }), choose(values, rule), { relative: 0.03 });
  });

  it('does not shrink onto the ties of rounded data', () => {
    const rounded = samples.normal(20_000).map((value) => Math.round(10 * value));
    expect(choose(rounded, rule)).toBeGreaterThan(0.5);
  });
});
