import { describe, expect, it } from 'vitest';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { amariIndex, blendedSources, correlation } from '../../test/support/pursuit.ts';
import { fitIca, Table } from '../index.ts';
import { deviationOf, meanOf, momentsOf } from '../numeric/moments.ts';
import { highPassFilter } from './ica/high-pass.ts';

function amariOf(rows, count, seed, draws) {
  const { x, mixing } = blendedSources(rows, count, seed, draws);
  return amariIndex(fitIca(new Table(x)).unmixing, mixing);
}

describe('fitIca', () => {
  const { x, mixing } = blendedSources(1000, 4, 1);
  const data = new Table(x);
  const model = fitIca(data);

  it('has a mean Amari index of at most 0.01 on six unlike sources', () => {
    expect([1, 2, 3, 4, 5].reduce((sum, seed) => sum + amariOf(2000, 6, seed) / 5, 0)).toBeLessThan(0.01);
  });

  it.each([
    ['are skewed but have no kurtosis', (random) => 2.3 * (random.uniform() < 0.21) + 0.35 * random.normal()],
    ['have no variance', (random) => random.normal() / random.normal()],
    ['take two values', (random) => random.index(2)],
  ])('separates sources that %s', (_, draw) => {
    for (const seed of [1, 2, 3]) expect(amariOf(2000, 4, seed, [draw])).toBeLessThan(0.02);
  });

  it('gives sources of mean 0 and variance 1, in an order and sign that no seed or column order changes', () => {
    const sources = model.transform(data);
    const moments = sources.columns.map(momentsOf);
    expectClose([moments.map(meanOf), moments.map(deviationOf)], [0, 0, 0, 0, 1, 1, 1, 1], {
      absolute: 1e-9,
    });
    const reversed = new Table(x.toReversed());
    expectClose(fitIca(reversed, { seed: 7 }).transform(reversed), sources, { absolute: 0.05 });
  });

  it('finds the rank of channels less their mean, and gives them back', () => {
    const channels = blendedSources(800, 10, 2).x;
    const mean = channels[0].map((_, row) => channels.reduce((sum, channel) => sum + channel[row] / 10, 0));
    const referenced = new Table(channels.map((channel) => channel.map((value, row) => value - mean[row])));
    const fitted = fitIca(referenced);
    expect([fitted.rank, fitted.components.length]).toEqual([9, 9]);
    expectClose(fitted.inverseTransform(fitted.transform(referenced)), referenced, { absolute: 1e-9 });
    expectRefusal(() => fitIca(referenced, { components: 10 }), 'invalid-option', /at most 9/);
  });

  it('leaves a glitch out of the search', () => {
    const spoilt = new Table(x.map((column) => column.with(9, 1e9)));
    const fitted = fitIca(spoilt);
    expect(amariIndex(fitted.unmixing, mixing)).toBeLessThan(0.05);
    expectClose(fitted.inverseTransform(fitted.transform(spoilt)), spoilt, { absolute: 1e-5 });
    expectClose(deviationOf(momentsOf(fitted.transform(spoilt).columns[0])), 1, { absolute: 1e-9 });
    expect(fitted.warnings.join()).toMatch(/left out/);
  });

  it('removes just the chosen sources', () => {
    const [before, after] = [data, model.remove(data, ['ic1', 2])].map(
      (table) => model.transform(table).columns,
    );
    const zeros = new Float64Array(1000);
    expectClose(after, [zeros, before[1], zeros, before[3]], { absolute: 1e-9 });
  });

  it('separates random walks by their differences', () => {
    const blended = blendedSources(1000, 3, 3);
    const [channels, walks] = [blended.x, blended.sources].map((steps) =>
      steps.map((column) => {
        const [mean, walk] = [meanOf(momentsOf(column)), column.slice()];
        for (let row = 1; row < walk.length; row++) walk[row] += walk[row - 1] - mean;
        return walk;
      }),
    );
    const found = fitIca(new Table(channels), { differences: true }).transform(new Table(channels)).columns;
    for (const walk of walks) {
      expect(Math.max(...found.map((source) => Math.abs(correlation(source, walk))))).toBeGreaterThan(0.99);
    }
    expectClose(deviationOf(momentsOf(found[0])), 1, { absolute: 1e-9 });
  });

  it('warns of normal sources, and of a search cut short', () => {
    const noise = new Table(blendedSources(1000, 3, 1, [(random) => random.normal()]).x);
    expect(fitIca(noise).warnings.join()).toMatch(/normal noise/);
    expect(model.warnings).toEqual([]);
    expect(fitIca(data, { maxIterations: 1 })).toMatchObject({
      converged: false,
      warnings: [expect.stringContaining('maxIterations')],
    });
  });
});

it('ICA of a table too wide for its rows separates its leading components', () => {
  const columns = blendedSources(100, 40, 1).x;
  const { components, rank, warnings } = fitIca(new Table(columns));
  expect([components.length, rank]).toEqual([10, 40]);
  expect(warnings.join()).toMatch(/40 columns are too many/);
});

describe('the rank of rounded channels', () => {
  const channels = blendedSources(2000, 12, 2).x;
  const mean = channels[0].map((_, row) => channels.reduce((sum, channel) => sum + channel[row] / 12, 0));
  const rankOf = (round, options, common = mean) =>
    fitIca(new Table(channels.map((channel) => channel.map((value, row) => round(value - common[row])))), {
      maxIterations: 1,
      ...options,
    }).rank;

  it.each([
    ['two decimals', (value) => Number(value.toFixed(2))],
    ['the steps of a converter', (value) => 0.37 + Math.round(value / 0.0977) * 0.0977],
    ['three digits', (value) => Number(value.toPrecision(3))],
    ['32-bit floats about an offset', (value) => Math.fround(3e4 + value)],
  ])('allows for %s', (_, round) => {
    for (const options of [{}, { differences: true }, { highPass: 1, rate: 100 }])
      expect(rankOf(round, options)).toBe(11);
    // A source of a few steps is no rounding.
    expect(
      rankOf(
        round,
        {},
        mean.map((value) => 0.9 * value),
      ),
    ).toBe(12);
  });
});

describe('the high-pass filter', () => {
  it.each([0.002, 0.01, 0.2])(
    'has the gain of its formula at %d cycles a row, and shifts no phase',
    (frequency) => {
      const wave = new Float64Array(3000).map((_, row) => Math.sin(2 * Math.PI * frequency * row + 1));
      const gain = 1 / (1 + (Math.tan(0.01 * Math.PI) / Math.tan(frequency * Math.PI)) ** 4);
      const filtered = highPassFilter(
        wave.map((value, row) => value + 1e4 + row),
        0.01,
      );
      expectClose(
        filtered.subarray(400, 2600),
        wave.subarray(400, 2600).map((value) => gain * value),
        { absolute: 1e-6 },
      );
    },
  );

  it('finds the sources under a drift of each channel, and removes them from the raw rows', () => {
    const { x, mixing } = blendedSources(3000, 4, 1);
    const drifting = new Table(
      x.map((column, j) => column.map((value, row) => value + 30 * Math.sin(row / (200 + 70 * j) + j))),
    );
    const model = fitIca(drifting, { highPass: 1, rate: 100 });
    expect(amariIndex(fitIca(drifting).unmixing, mixing)).toBeGreaterThan(0.1);
    expect(amariIndex(model.unmixing, mixing)).toBeLessThan(0.03);
    expectClose(model.inverseTransform(model.transform(drifting)), drifting, { absolute: 1e-9 });
    expectRefusal(() => fitIca(drifting, { highPass: 1 }), 'invalid-option', /option rate/);
    expectRefusal(() => fitIca(drifting, { highPass: 50, rate: 100 }), 'invalid-option', /below 50/);
  });
});
