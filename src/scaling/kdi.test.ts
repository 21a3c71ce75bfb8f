import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { deviation, directKdi } from '../../test/oracles/kdi.ts';
import { expectClose, expectRefusal, flat } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import { fitKdi, fitKdiEach, loadModel, polyExp, saveModel } from '../index.ts';

const scaled = (x, options, at = x) => fitKdi(x, options).transform(at).column(0);
const falls = (values) => values.findIndex((value, i) => i > 0 && !(value >= values[i - 1]));

/** Some of the values, and points a little way from them, in ascending order. */
function probes(x, bandwidth, count) {
  const sorted = x.toSorted();
  const picked = Array.from(
    { length: count },
    (_, i) => sorted[Math.round((i * (x.length - 1)) / (count - 1))],
  );
  return Float64Array.from(picked.flatMap((value, i) => [value, value + bandwidth * 4 * Math.sin(i)]))
    .filter((value) => value >= sorted[0] && value <= sorted.at(-1))
    .sort();
}

describe.each(Object.keys(samples))('on %s data', (kind) => {
  const x = samples[kind](2000);

  it.each([
    ['the Gaussian', 'gaussian'],
    ['order 0', polyExp(0)],
    ['order 1', polyExp(1)],
    ['order 4', polyExp(4)],
  ])('agrees with the direct formula and inverts, with %s', (_, kernel) => {
    for (const alpha of [1e-4, 0.01, 0.3, 1, 30, 1e6]) {
      const bandwidth = alpha * deviation(x);
      const points = probes(x, bandwidth, 10);
      const model = fitKdi(x, { alpha, kernel, spread: 'sd' });
      const levels = model.transform(points);
      expectClose(levels, directKdi(x, bandwidth, points, kernel), { absolute: 1e-9 });
      const rounding = (Math.abs(points[0]) * Number.EPSILON) / bandwidth;
      expectClose(model.transform(model.inverseTransform(levels)), levels, { absolute: 1e-12 + rounding });
    }
  });

  it('agrees with the direct formula by default, in a long column too, and its model stays small', () => {
    for (const column of [x, samples[kind](100_000)]) {
      const model = fitKdi(column);
      const points = probes(column, model.bandwidths[0], 4);
      expectClose(model.transform(points), directKdi(column, model.bandwidths[0], points), {
        absolute: 1e-9,
      });
      expect(model.toState().shapes[0].edges.length).toBeLessThan(5000);
    }
  });

  it('has a default spread that does not depend on the units', () => {
    const column = samples[kind](20_000);
    for (const factor of [3, 1e-7]) {
      const rescaled = fitKdi(column.map((value) => value * factor)).bandwidths;
      expectClose(rescaled, [factor * fitKdi(column).bandwidths[0]], { relative: 1e-6 });
    }
  });

  it('never decreases, even from one number to the next', () => {
    for (const alpha of [0, 1e-4, 0.01, 1, 1e6]) {
      const points = Array.from(probes(x, alpha * deviation(x), 40)).flatMap((point) =>
        Array.from({ length: 40 }, (_, i) => point * (1 + (i - 20) * Number.EPSILON)),
      );
      expect(falls(scaled(x, { alpha, spread: 'sd' }, Float64Array.from(points).sort()))).toBe(-1);
    }
  });
});

describe('fitKdi', () => {
  it('follows the definition, and its limits', () => {
    const x = [0, 1, 2, 3, 100];
    expectClose(scaled(x, { spread: 'sd' }), [0, 0.0148085988, 0.0296357855, 0.0444746987, 1], {
      absolute: 2e-10,
    });
    expectClose(scaled(x), directKdi(x, deviation(x) / 32, x), { absolute: 2e-10 });
    expectClose(scaled(x, { alpha: 1e-4 }), [0, 0.25, 0.5, 0.75, 1], { absolute: 1e-10 });
    expect(flat(scaled(x, { alpha: 0 }))).toEqual([0, 0.25, 0.5, 0.75, 1]);
    expect(flat(scaled(x, { alpha: Infinity }))).toEqual([0, 0.01, 0.02, 0.03, 1]);
  });

  it('gives ties at alpha 0 the limit of small alphas', () => {
    const x = samples.ties(300);
    expectClose(scaled(x, { alpha: 0 }), scaled(x, { alpha: 1e-6 }), { absolute: 1e-10 });
  });

  it('agrees with the direct formula and keeps order on any small column', () => {
    const value = fc.integer({ min: -1e6, max: 1e6 }).map((n) => n ** 3 / 7);
    const column = fc.uniqueArray(value, { minLength: 2, maxLength: 30 });
    fc.assert(
      fc.property(column, fc.integer({ min: -40, max: 60 }), (x, tenths) => {
        const alpha = 10 ** (tenths / 10);
        const points = Float64Array.from(x).sort();
        const levels = scaled(x, { alpha, spread: 'sd' }, points);
        expectClose(levels, directKdi(x, alpha * deviation(x), points), { absolute: 1e-9 });
        expect(falls(levels)).toBe(-1);
      }),
    );
  });

  it.each([1e12, -1e12])('keeps distinct values distinct beside %d', (outlier) => {
    const x = [-1, 0, 1, 2, 3, outlier];
    for (const options of [{}, { output: 'normal' }, { spread: 'robust' }]) {
      expect(new Set(scaled(x, options)).size).toBe(6);
    }
  });

  it('gives finite normal scores that do not depend on the units', () => {
    const scores = scaled([1, 2, 3, 4, 5], { output: 'normal' });
    expectClose(scaled([1e-9, 2e-9, 3e-9, 4e-9, 5e-9], { output: 'normal' }), scores, { absolute: 1e-8 });
    expectClose([scores[0], scores[2], scores[4]], [-5.1993376, 0, 5.1993376], { absolute: 1e-7 });
  });

  it('leaves its input untouched', () => {
    const x = Float64Array.of(1e9, 0.1, 0.3, 0.2, 1e-9);
    for (const alpha of [0, 1e-9, 1]) fitKdi(x, { alpha, spread: 'robust' }).transform(x);
    expect(flat(x)).toEqual([1e9, 0.1, 0.3, 0.2, 1e-9]);
  });

  it('names empty and constant columns', () => {
    const rows = [1, 2, 3].map((value) => [value, Number.NaN, 7]);
    const model = fitKdi(rows);
    const result = model.transform(rows);
    expectClose(result, [0, 0.5, 1, ...Array(3).fill(Number.NaN), 0.5, 0.5, 0.5], { absolute: 1e-10 });
    expect(model.warnings).toEqual([expect.stringContaining('"x2"'), expect.stringContaining('"x3"')]);
    expect(flat(loadModel(saveModel(model)).inverseTransform(result).column(2))).toEqual([7, 7, 7]);
  });

  it('gives a value the same bits alone and among repeats', () => {
    const x = Array.from({ length: 3000 }, (_, i) => [0.1, 0.2, 0.3][i % 3]);
    const model = fitKdi(x);
    expect(new Set(model.transform(x).column(0))).toEqual(
      new Set(flat([0.1, 0.2, 0.3].map((v) => model.transform([v])))),
    );
  });

  it.each([
    {},
    { output: 'normal' },
    { alpha: 0 },
    { alpha: Infinity },
    { alpha: 1e-3, outside: 'extrapolate' },
  ])('gives a long batch the bits of single values, both ways, with %j', (options) => {
    const x = samples.logNormal(6000);
    const model = fitKdi(x, options);
    const batch = [Number.NaN, -1, 1e9, Math.min(...x), Math.max(...x), ...samples.logNormal(600, 2)];
    const levels = flat(model.transform(batch));
    expect(flat(batch.map((value) => model.transform([value])))).toEqual(levels);
    expect(flat(levels.map((level) => model.inverseTransform([level])))).toEqual(
      flat(model.inverseTransform(levels)),
    );
  });

  it('counts every one of ten million rows', () => {
    const x = new Float64Array(1e7 + 10_001);
    for (let i = 1; i <= 10_001; i++) x[i * 1000] = i;
    const levels = scaled(x, { alpha: 1e-4 }, [1, 2, 10_000]);
    expectClose(
      [levels[1] - levels[0], 1 - levels[2]],
      [1, 1].map((n) => n / (5e6 + 10_000.5)),
      { absolute: 1e-10 },
    );
  });

  it('clamps, extrapolates or refuses values outside the range', () => {
    expect(flat(scaled([0, 1, 2], {}, [-5, 3, 300]))).toEqual([0, 1, 1]);
    for (const output of ['uniform', 'normal']) {
      const model = fitKdi([0, 1, 2], { outside: 'extrapolate', output });
      const points = [-5, 0, 0.3, 2, 3, 300];
      expect(new Set(model.transform(points).column(0)).size).toBe(6);
      expect(falls(model.transform(points).column(0))).toBe(-1);
      expectClose(model.inverseTransform(model.transform(points)), points, { absolute: 1e-9 });
    }
    const error = expectRefusal(() => scaled([0, 1, 2], { outside: 'error' }, [2, 3]), 'out-of-range');
    expect(error.row).toBe(1);
    expectRefusal(() => scaled([0, 1, 2], {}, [Infinity]), 'invalid-data');
  });

  it('takes an alpha for each column, by position or by name', () => {
    const data = { a: samples.logNormal(100), b: samples.normal(100) };
    const expected = [scaled(data.a), scaled(data.b, { alpha: 0.2 })];
    for (const alpha of [[1, 0.2], { b: 0.2 }])
      expect(fitKdi(data, { alpha }).transform(data).columns).toEqual(expected);
    expectRefusal(() => fitKdi(data, { alpha: [1] }), 'invalid-option', /2 columns/);
    expectRefusal(() => fitKdi(data, { alpha: { c: 1 } }), 'invalid-option', /"c"/);
  });

  it('takes the robust spread from the quartiles, or from the deviation when they are equal', () => {
    expect(fitKdi([0, 1, 2, 3, 100], { spread: 'robust' }).bandwidths[0]).toBeCloseTo(2 / 1.349, 12);
    const tied = [377, 347, 347, 347, 347, 347];
    expect(fitKdi(tied, { spread: 'robust' }).bandwidths[0]).toBeCloseTo(deviation(tied), 12);
  });

  it('halves the deviation by default until it is nearest the robust spread', () => {
    fc.assert(
      fc.property(fc.constantFrom(50, 9000), fc.integer({ min: 0, max: 90 }), (rows, tenths) => {
        const x = samples.normal(rows, tenths + 1).with(0, 10 ** (tenths / 10));
        const [usual, robust] = fitKdiEach(x, [{}, { spread: 'robust' }]).map((model) => model.bandwidths[0]);
        expect(usual / deviation(x)).toBeCloseTo(2 ** Math.round(Math.log2(robust / deviation(x))), 10);
        expect(Math.abs(Math.log2(usual / robust))).toBeLessThanOrEqual(0.5);
      }),
    );
    const tied = samples.mostlyZeros(9000);
    expectClose(fitKdi(tied).bandwidths, [deviation(tied)], { relative: 1e-12 });
  });

  it('agrees with the direct formula where many ties lie on the edges of cells', () => {
    for (const alpha of [1, 1.4, 1.99]) {
      const x = Float64Array.from({ length: 30_000 }, (_, row) => (row % 3) * (row % 2));
      const model = fitKdi(x, { alpha: alpha / deviation(x), spread: 'sd' });
      expectClose(model.transform([0.3, 1, 1.7]), directKdi(x, alpha, [0.3, 1, 1.7]), { absolute: 1e-10 });
    }
  });

  it('widens the bandwidth with alpha, also where the default spread gives way to the size of the curve', () => {
    const x = samples.cauchy(30_000);
    const alphas = Array.from({ length: 40 }, (_, k) => 1.3 ** (k - 30));
    const bandwidths = fitKdiEach(
      x,
      alphas.map((alpha) => ({ alpha })),
    ).map((model) => model.bandwidths[0]);
    expect(falls(bandwidths)).toBe(-1);
    expect(bandwidths[0]).toBeCloseTo(alphas[0] * deviation(x), 9);
    expect(bandwidths[39]).toBeLessThan(2 * alphas[39]);
  });

  it('does not grow with the rows', () => {
    const [small, large] = [1e3, 3e5].map((rows) => saveModel(fitKdi(samples.normal(rows))).length);
    expect(large).toBeLessThan(2.5 * small);
  });

  it('is exact where the bandwidth is below the spacing of the numbers', () => {
    const x = [0, 1, 2, 4].map((n) => 2 ** 53 + 2 * n);
    expectClose(scaled(x, { alpha: 0.3, spread: 'sd' }), directKdi(x, 0.3 * deviation(x), x), {
      absolute: 1e-9,
    });
  });

  it('refuses a range that numbers cannot hold', () => {
    expectRefusal(() => fitKdi([-1e308, 1e308]), 'limit-exceeded', /"x1"/);
  });

  it('fits many alphas as it fits each', () => {
    const x = samples.logNormal(5000);
    const choices = [{ alpha: 3 }, { alpha: 0.05 }, { alpha: 0 }, { spread: 'robust' }];
    for (const [i, model] of fitKdiEach(x, choices).entries()) {
      expectClose(model.transform(x), scaled(x, choices[i]), { absolute: 1e-11 });
    }
  });
});
