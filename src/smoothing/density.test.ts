import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { directDensity } from '../../test/oracles/smoothing.ts';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import { pointsNearData } from './density/near-data.ts';
import { prominentTurns } from './density/turns.ts';
import { fitDensity } from './density.ts';
import { evenPoints } from './grid-axis.ts';
import { polyExp } from './kernels.ts';

const known = { absolute: 1e-10 };

it('is exact away from any grid, beside a far outlier, and with weights', () => {
  expectClose(fitDensity([-10, 0, 10], { bandwidth: 1 }).pdf([0]), 0.1329807601, known);
  expectClose(fitDensity([0, 1, 2, 3, 4, 1e6], { bandwidth: 1 }).pdf([2]), 0.1651442771, known);
  expectClose(fitDensity([0, 1], { bandwidth: 1, weights: [3, 1] }).pdf([0]), 0.3596993914, known);
});

it('keeps its whole area inside a known bound', () => {
  const model = fitDensity([0.5, 1.5], { bandwidth: 1, bounds: [0, Infinity] });
  expectClose(model.pdf([0, -1e-9]), [0.4815829224, 0], known);
  expectClose(model.cdf([-1, 0, 100, Infinity]), [0, 0, 1, 1], known);
});

it('gives the logarithm of a far tail', () => {
  expectClose(fitDensity([0], { bandwidth: 1 }).logPdf([40]), -800.9189385, { absolute: 1e-7 });
});

it.each(['normal', 'logNormal', 'mostlyZeros'])('has every digit in the tails of many %s values', (kind) => {
  const x = samples[kind](20_000);
  const sorted = x.toSorted();
  for (const weights of [undefined, samples.logNormal(20_000, 5)]) {
    const options = { bandwidth: 0.02, weights };
    const at = [0.11, 0.2, 0.6].flatMap((gap) => [sorted[0] - gap, sorted.at(-1) + gap, sorted.at(-9) + gap]);
    expectClose(fitDensity(x, options).pdf(at), directDensity(x, options, at), {
      relative: 1e-9,
      absolute: 1e-300,
    });
  }
});

it('has every digit of the reflections, far from a bound and across a gap beside it', () => {
  const x = [0.001, 0.03, 0.6, 0.61, 1.5, 2.7, 3.999];
  const at = evenPoints([0, 4], 801);
  for (const weights of [undefined, [1, 1, 0, 1e-12, 1e-12, 1, 1e9]]) {
    const options = { bandwidth: 0.02, bounds: [0, 4], weights };
    const expected = directDensity(x, options, at);
    expectClose(fitDensity(x, options).pdf(at), expected, { relative: 1e-9, absolute: 1e-300 });
  }
});

describe.each([
  ['Gaussian', 'gaussian'],
  ['Laplace', polyExp(0)],
  ['order 3', polyExp(3)],
])('the %s kernel', (_name, kernel) => {
  const rows = fc.array(fc.tuple(fc.integer({ min: 0, max: 40 }), fc.constantFrom(1, 0.01, 30)), {
    minLength: 1,
  });
  const limits = fc.constantFrom([null, null], [0, null], [null, 4], [0, 4]);
  const models = fc.tuple(rows, limits, fc.constantFrom(0.05, 0.7, 9)).map(([pairs, bounds, bandwidth]) => {
    const x = pairs.map(([value]) => value / 10);
    const options = { kernel, bounds, bandwidth, weights: pairs.map(([, weight]) => weight) };
    return { x, options, model: fitDensity(x, options) };
  });
  const at = evenPoints([-0.5, 4.5], 21);

  it('matches direct sums, within any bounds', () => {
    fc.assert(
      fc.property(models, ({ x, options, model }) => {
        const expected = directDensity(x, options, at);
        expectClose(model.pdf(at), expected, { relative: 1e-9, absolute: 1e-14 });
        expectClose(model.logPdf(at).map(Math.exp), expected, { relative: 1e-9, absolute: 1e-14 });
      }),
    );
  });

  it('has a distribution function that integrates it, and quantiles that invert that', () => {
    fc.assert(
      fc.property(models, ({ model }) => {
        const [before, after] = model.cdf([1.234 - 1e-5, 1.234 + 1e-5]);
        expectClose((after - before) / 2e-5, model.pdf([1.234]), { absolute: 1e-6 });
        const levels = [0, 1e-6, 0.3, 0.5, 0.999, 1];
        expectClose(model.cdf(model.quantile(levels)), levels, { absolute: 1e-10 });
      }),
    );
  });

  it('has modes that nothing between the antimodes exceeds', () => {
    fc.assert(
      fc.property(models, ({ model }) => {
        const ends = [-1, ...model.antimodes(), 5];
        for (const [k, peak] of model.pdf(model.modes()).entries()) {
          expect(Math.max(...model.pdf(evenPoints(ends.slice(k), 50)))).toBeLessThan(peak * (1 + 1e-4));
        }
      }),
    );
  });

  it('draws from its own distribution', () => {
    const model = fitDensity([0.1, 1, 3], { kernel, bandwidth: 0.8, weights: [5, 1, 2], bounds: [0, 4] });
    const draws = model.sample(10_000).sort();
    const levels = [0.1, 0.3, 0.5, 0.7, 0.9];
    expectClose(model.cdf(levels.map((level) => draws[level * 10_000])), levels, { absolute: 0.015 });
    expect(model.sample(3, { seed: 1 })).not.toEqual(model.sample(3));
  });
});

it('finds quantiles far out in the lower tail, and across a gap', () => {
  const model = fitDensity([0, 1e9], { bandwidth: 1 });
  expectClose(model.cdf(model.quantile([1e-200, 0.5, 0.75])), [1e-200, 0.5, 0.75], { relative: 1e-9 });
});

it('leaves out modes that hardly stand out', () => {
  const model = fitDensity([0, 5, 10], { bandwidth: 1, weights: [100, 1, 50] });
  expectClose(model.modes(), [0, 5, 10], { absolute: 0.01 });
  expectClose(model.modes({ prominence: 0.05 }), [0, 10], { absolute: 0.01 });
  expect(model.antimodes({ prominence: 0.05 })).toHaveLength(1);
});

it('refuses bad weights, bounds and probabilities', () => {
  expectRefusal(() => fitDensity([1, 2], { weights: [1, -1] }), 'invalid-data', /Row 2.*negative/);
  expectRefusal(() => fitDensity([1, 2], { weights: [0, 0] }), 'invalid-data', /add up to 0/);
  expectRefusal(() => fitDensity([1, 2], { weights: [1] }), 'invalid-data', /1 values of weights for 2 rows/);
  expectRefusal(
    () => fitDensity([1, -2], { bounds: [0, null] }),
    'out-of-range',
    /Row 2.*-2, outside the bounds/,
  );
  expectRefusal(() => fitDensity([1, 2]).quantile([1.5]), 'out-of-range', /1.5/);
});

it('finds the prominent modes of long-tailed data that a search of the whole curve does', () => {
  const model = fitDensity(
    samples.cauchy(400).map((value, row) => value + 9 * (row % 3)),
    { bandwidth: 0.2 },
  );
  const turns = [...model.modes(), ...model.antimodes()].sort((a, b) => a - b);
  const heights = model.pdf(turns);
  for (const prominence of [0.02, 0.1, 0.5]) {
    const kept = prominentTurns(heights, prominence * Math.max(...heights)).filter((_, k) => k % 2 === 0);
    expectClose(
      model.modes({ prominence }),
      kept.map((i) => turns[i]),
      { absolute: 1e-6 },
    );
  }
});

it('finds the same points near very many values as near a few', () => {
  const few = samples.cauchy(500).map((value) => value ** 3);
  const many = new Float64Array(140_000).map((_, row) => few[row % 500]);
  const near = (values) => pointsNearData({ values, bandwidth: 0.01, bounds: [-Infinity, Infinity] }, 1, 2);
  expect(near(many)).toEqual(near(few));
});
