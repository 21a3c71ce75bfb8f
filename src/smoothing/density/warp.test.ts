import { describe, expect, it } from 'vitest';
import { directDensity } from '../../../test/oracles/smoothing.ts';
import { expectClose, expectRefusal } from '../../../test/support/expect.ts';
import { samples } from '../../../test/support/samples.ts';
import { createRandom } from '../../core/random.ts';
import { loadModel, saveModel } from '../../index.ts';
import { pointsAlong, spanOf } from '../curve-points.ts';
import { fitDensity } from '../density.ts';
import { evenPoints } from '../grid-axis.ts';
import { polyExp } from '../kernels.ts';

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const area = (x, y) =>
  x.slice(1).reduce((sum, value, i) => sum + ((value - x[i]) * (y[i] + y[i + 1])) / 2, 0);

describe('a warp', () => {
  it('of logarithms is the direct sum on their scale, over x', () => {
    const logs = samples.normal(50);
    const options = { bandwidth: 0.3, weights: samples.logNormal(50, 2) };
    const model = fitDensity(logs.map(Math.exp), { ...options, warp: 'log' });
    const at = evenPoints([0.01, 9], 30);
    const expected = directDensity(logs, options, at.map(Math.log)).map((height, i) => height / at[i]);
    expectClose(model.pdf(at), expected, { relative: 1e-9 });
    expectClose([model.pdf([-1, 0, null]), model.cdf([-1, 0, Infinity])], [0, 0, Number.NaN, 0, 0, 1], {});
  });

  it('takes values that span 600 orders of magnitude', () => {
    const x = Float64Array.from({ length: 200 }, (_, i) => 10 ** (3 * i - 300));
    const model = fitDensity(x);
    expect(model.warp).toBe('log');
    expect(model.cdf([1])[0]).toBeCloseTo(0.5, 1);
  });

  describe.each(Object.keys(samples))('of %s values', (kind) => {
    const x = samples[kind](300);
    const models = [
      {},
      { warp: 'kdi' },
      { warp: 'kdi', kernel: polyExp(1), weights: samples.logNormal(300, 4) },
    ].map((options) => loadModel(saveModel(fitDensity(x, options))));

    it('has an area of 1 over the points that it is drawn at, with any point mass', () => {
      for (const model of models) {
        const at = pointsAlong([model], spanOf([model]));
        expectClose(area(at, model.pdf(at)) + model.zeroShare, 1, { absolute: 0.006 });
      }
    });

    it('has a distribution function that integrates it, quantiles that invert that, and draws that follow it', () => {
      for (const model of models) {
        const levels = [1e-4, 0.3, 0.5, 0.9, 0.999].map(
          (level) => model.zeroShare + level * (1 - model.zeroShare),
        );
        const quantiles = model.quantile(levels);
        expectClose(model.cdf(quantiles), levels, { absolute: 1e-7 });
        const at = evenPoints([quantiles[1], quantiles[2]], 400);
        expectClose(area(at, model.pdf(at)), levels[2] - levels[1], { relative: 1e-4 });
        expectClose(mean(model.sample(3000).map((draw) => draw <= quantiles[2])), levels[2], {
          absolute: 0.03,
        });
        expect([...model.quantile([0, 1])]).toEqual(model.bounds);
      }
    });

    it('has modes that nothing between the antimodes exceeds', () => {
      for (const model of models) {
        const at = pointsAlong([model], spanOf([model]));
        const [heights, dips, peaks] = [model.pdf(at), model.antimodes(), model.pdf(model.modes())];
        expect(
          heights.every((height, i) => height <= peaks[dips.filter((dip) => dip < at[i]).length] * 1.0001),
        ).toBe(true);
      }
    });
  });

  it.each(['logNormal', 'cauchy'])('is chosen for %s values, and predicts new ones far better', (kind) => {
    const [x, fresh] = [samples[kind](1000), samples[kind](1000, 2)];
    const [warped, plain] = [fitDensity(x), fitDensity(x, { bandwidth: 'sheather-jones' })];
    expect([warped.warp === 'none', plain.warp]).toEqual([false, 'none']);
    expect(mean(warped.logPdf(fresh))).toBeGreaterThan(mean(plain.logPdf(fresh)) + 0.2);
    expect(warped.modes().length).toBeLessThan(plain.modes().length / 4);
    const { warp, bandwidth } = warped;
    expect(saveModel(fitDensity(x, { warp }))).toBe(saveModel(warped));
    expect(saveModel(fitDensity(x, { warp, bandwidth }))).toBe(saveModel(warped));
  });

  it('is not chosen for normal values, or for two normal groups', () => {
    const x = samples.normal(500);
    expect(fitDensity(x).warp).toBe('none');
    expect(fitDensity(x.map((value, row) => 20 + value + 6 * (row % 2))).warp).toBe('none');
  });

  it('regression check: does not draw skewed money that is heaped at round sums, or whole counts, as a comb', () => {
    const logs = samples.normal(3000);
    const money = logs.map((log, row) => Number((1e7 * Math.exp(1.2 * log)).toPrecision(row % 3 ? 1 : 3)));
    for (const x of [money, logs.map((log) => Math.ceil(4 * Math.exp(log)))])
      expect(fitDensity(x).modes({ prominence: 0.05 }).length).toBeLessThanOrEqual(2);
  });

  it('of logarithms refuses a negative value by its row', () => {
    expectRefusal(() => fitDensity([1, -2], { warp: 'log' }), 'out-of-range', /Row 2.*-2/);
  });
});

describe('values that pile up at zero', () => {
  const random = createRandom(1);
  const amounts = new Float64Array(400).map(() => -5 * Math.log(1 - random.uniform()));

  it('have no mass below it', () => {
    expect(fitDensity(amounts).cdf([0])[0]).toBe(0);
    expect(fitDensity(amounts, { warp: 'none' }).bounds).toEqual([0, Infinity]);
    expect(fitDensity(amounts, { bounds: [null, null] }).cdf([0])[0]).toBeGreaterThan(0);
  });

  it('have their exact zeros as a point mass', () => {
    const rain = amounts.map((amount, row) => (row % 5 < 3 ? 0 : amount));
    const model = fitDensity(rain);
    expectClose(
      [model.zeroShare, model.cdf([-1e-9, 0]), model.quantile([0.59]), model.logPdf([0])],
      [0.6, 0, 0.6, 0, Math.log(0.6)],
      { absolute: 1e-12 },
    );
    const rest = fitDensity(rain.filter(Boolean), { bounds: [0, null] });
    expectClose(
      model.pdf([1, 7]),
      rest.pdf([1, 7]).map((height) => 0.4 * height),
      { relative: 1e-12 },
    );
    expectClose(fitDensity([0, 1, 2], { weights: [6, 1, 1], zeroInflated: true }).zeroShare, 0.75, {
      absolute: 1e-12,
    });
  });

  it('have none if rounding explains the zeros', () => {
    expect(fitDensity(amounts.map(Math.floor)).zeroShare).toBe(0);
  });
});

describe('a period', () => {
  const angles = samples.normal(300).map((value) => (354 + 25 * value + 360) % 360);

  it.each(['gaussian', polyExp(2)])('gives the direct sum over every turn', (kernel) => {
    const at = evenPoints([-30, 400], 20);
    const turns = Array.from({ length: 21 }, (_, k) =>
      directDensity(
        angles,
        { bandwidth: 90, kernel },
        at.map((t) => t + 360 * (k - 10)),
      ),
    );
    const expected = at.map((_, i) => 21 * mean(turns.map((heights) => heights[i])));
    expectClose(fitDensity(angles, { bandwidth: 90, kernel, period: 360 }).pdf(at), expected, {
      relative: 1e-9,
    });
  });

  it('joins a mode that lies across its start, wherever the circle is cut', () => {
    const model = loadModel(saveModel(fitDensity(angles, { period: 360 })));
    const turned = fitDensity(
      angles.map((angle) => (angle + 180) % 360),
      { period: 360 },
    );
    expectClose(model.modes({ prominence: 0.05 }), [354], { absolute: 6 });
    expect(model.antimodes({ prominence: 0.05 })).toHaveLength(1);
    expectClose(model.pdf([0, 20, 340]), turned.pdf([180, 200, 160]), { relative: 1e-6 });
    expectClose(model.cdf(model.quantile([0, 0.2, 0.7, 1])), [0, 0.2, 0.7, 1], { absolute: 1e-9 });
    expectClose(mean(model.sample(3000).map((draw) => draw >= 0 && draw < 180)), model.cdf([180]), {
      absolute: 0.03,
    });
  });

  it('gives results about zero if values are negative, and a mode for each peak of the day', () => {
    expect(fitDensity([-170, 175, 179], { period: 360 }).bounds).toEqual([-180, 180]);
    const hours = samples
      .normal(4000)
      .map((value, row) => Math.round(24 + (row % 2 ? 0 : 12) + 2 * value) % 24);
    const modes = fitDensity(hours, { period: 24 }).modes({ prominence: 0.05 });
    expectClose(modes.map((mode) => (mode + 6) % 24).sort(), [6, 18], { absolute: 0.5 });
  });

  it('refuses a warp or bounds', () => {
    expectRefusal(() => fitDensity(angles, { period: 360, warp: 'log' }), 'invalid-option', /warp/);
    expectRefusal(() => fitDensity(angles, { period: 360, bounds: [0, 360] }), 'invalid-option', /bounds/);
  });
});

it('gives a finite, falling log density below a bound of zero that was inferred, and none below a given one', () => {
  const amounts = samples.logNormal(500);
  for (const x of [amounts, samples.mostlyZeros(500), amounts.map((value) => value % 1)]) {
    const model = loadModel(saveModel(fitDensity(x)));
    const [least, zero, near, far] = model.logPdf([Math.max(...x), 0, -0.1, -1e6]);
    expect(model.bounds[0]).toBe(0);
    expect([zero > -Infinity, least > near, near > far, far > -Infinity]).toEqual([true, true, true, true]);
    expect(model.pdf([-0.1])[0]).toBe(0);
    expect(fitDensity(x, { bounds: [0, null] }).logPdf([-0.1])[0]).toBe(-Infinity);
  }
});
