import { describe, expect, it } from 'vitest';
import { drawMixture, MIXTURES } from '../../bench/mixtures.ts';
import { deviation } from '../../test/oracles/kdi.ts';
import { expectClose, flat } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import { adjustedRandIndex, fitDensity, fitDiscretizer, fitKdi, loadModel, saveModel } from '../index.ts';

describe('fitDiscretizer', () => {
  const mixtures = Object.entries(MIXTURES).filter(([, components]) => components.length > 1);

  it.each(mixtures)('regression check: finds the components of %s', (_, components) => {
    const { x, labels } = drawMixture(components, 5000, 1);
    const model = fitDiscretizer(x);
    expect(model.centers[0]).toHaveLength(components.length);
    expect(adjustedRandIndex(labels, model.transform(x).column(0))).toBeGreaterThan(0.7);
  });

  it.each([
    ['uniform', (random) => random.uniform()],
    ['normal', (random) => random.normal()],
    ['log-normal', (random) => Math.exp(random.normal())],
    ['Cauchy', (random) => random.normal() / random.normal()],
    ['rounded', (random) => Math.round(3 * random.normal())],
  ])('gives %s values one bin, unless it is asked to cut at every dip', (_, draw) => {
    const draws = Array.from({ length: 20 }, (_, seed) => drawMixture([[1, draw]], 3000, seed).x);
    const split = (options) => draws.filter((x) => fitDiscretizer(x, options).centers[0].length > 1).length;
    expect(split({})).toBeLessThanOrEqual(2);
    expect(split({ depth: 0 })).toBeGreaterThan(4);
  });

  it('cuts at the minima of the density of the transformed values', () => {
    const { x } = drawMixture(mixtures[0][1], 2000, 2);
    const scaler = fitKdi(x);
    const levels = scaler.transform(x).column(0);
    const density = fitDensity(levels, { bandwidth: deviation(levels) * x.length ** -0.2 });
    const model = fitDiscretizer(x);
    expectClose(model.edges[0].slice(1, -1), scaler.inverseTransform(density.antimodes()), {
      absolute: 1e-6,
    });
    expectClose(model.centers[0], scaler.inverseTransform(density.modes()), { absolute: 1e-6 });
  });

  it.each(Object.keys(samples))('gives %s values their own bin as the most probable', (kind) => {
    const x = samples[kind](400);
    const model = loadModel(saveModel(fitDiscretizer(x, { adjust: 0.3 })));
    const rows = model.predictProba(x).toRows();
    expect(rows.map((row) => row.indexOf(Math.max(...row)))).toEqual(flat(model.transform(x)));
    expectClose(
      rows.map((row) => row.reduce((sum, share) => sum + share)),
      Array(400).fill(1),
      { absolute: 1e-12 },
    );
  });

  it('ignores shallow dips when asked', () => {
    const x = samples.normal(500);
    const bins = (depth) => fitDiscretizer(x, { adjust: 0.3, depth }).centers[0].length;
    expect(bins(0)).toBeGreaterThan(2);
    expect(bins(4)).toBe(1);
  });

  it('gathers the lone values of a tail into one bin, but keeps many small bins that are alike', () => {
    const tail = Array.from({ length: 12 }, (_, i) => 10 * 1.5 ** i);
    const x = [...Array(5000).fill(0), ...tail];
    expect(flat(fitDiscretizer(x).transform([0, ...tail]))).toEqual([0, ...tail.map(() => 1)]);
    const spikes = Array.from({ length: 6000 }, (_, row) => row % 120);
    expect(fitDiscretizer(spikes, { adjust: 0.01 }).centers[0]).toHaveLength(120);
  });

  it('gives two values two bins, and a constant or empty column one', () => {
    const data = { flag: [0, 1, 1, 0, null], same: Array(5).fill(7), none: Array(5).fill(null) };
    const model = loadModel(saveModel(fitDiscretizer(data)));
    expect(flat(model.transform(data))).toEqual([
      0,
      1,
      1,
      0,
      Number.NaN,
      0,
      0,
      0,
      0,
      0,
      ...Array(5).fill(Number.NaN),
    ]);
    expect(model.predictProba(data).names).toEqual(['flag_0', 'flag_1', 'same_0', 'none_0']);
    expect(model.warnings).toHaveLength(2);
  });
});
