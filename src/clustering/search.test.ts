import { describe, expect, it } from 'vitest';
import { families, generate } from '../../bench/clustering-sets.ts';
import { blobLabels, blobRows } from '../../test/support/blobs.ts';
import { samples } from '../../test/support/samples.ts';
import { Table } from '../core/table.ts';
import { adjustedRandIndex } from '../workflow/scores.ts';
import { fitDbscan } from './dbscan.ts';
import { fitMeanShift } from './mean-shift.ts';

function draw(name, rowCount) {
  const { columns, truth } = generate(families[name][0], rowCount, 50);
  return { data: new Table(columns), truth };
}

describe.each([
  ['mean shift', fitMeanShift, 'bandwidth'],
  ['DBSCAN', fitDbscan, 'radius'],
])('%s with no parameters', (_, fit, length) => {
  it.each([
    ['two blobs', 60],
    ['blobs, 1 column', 600],
    ['blobs, 2 columns', 600],
    ['blobs, 8 columns', 300],
    ['blobs, 30 columns', 200],
    ['unequal sizes', 1000],
    ['rounded blobs', 3000],
  ])('finds %s in %d rows', (name, rowCount) => {
    const { data, truth } = draw(name, rowCount);
    expect(adjustedRandIndex(truth, fit(data).labels)).toBeGreaterThan(0.9);
  });

  it.each(Object.keys(families).filter((name) => name.startsWith('none')))(
    'finds one cluster in %s',
    (name) => {
      const model = fit(draw(name, 400).data);
      expect(model.sizes.length).toBe(1);
      expect(model.warnings[0]).toMatch(/one cluster/);
    },
  );

  it('lists its choice first, and alternatives with other counts', () => {
    const model = fit(blobRows(300, 2, 8));
    const counts = model.candidates.map(({ clusters }) => clusters);
    expect(model.candidates[0]).toMatchObject({ [length]: model[length], clusters: 3 });
    expect(counts.length).toBeGreaterThan(1);
    expect(new Set(counts).size).toBe(counts.length);
  });

  it('is not misled by a far outlier, a constant column or copies of every row', () => {
    const rows = blobRows(300, 2, 8);
    const changed = [[...rows, [1e9, 0]], rows.map((row) => [...row, 7]), Array(20).fill(rows).flat()];
    for (const data of changed) {
      expect(adjustedRandIndex(blobLabels(300), fit(data).labels.subarray(0, 300))).toBeGreaterThan(0.95);
    }
  });

  it('carries a choice made on a sample over to all the rows, and to weights', () => {
    const rows = blobRows(30_000, 2, 7);
    expect(adjustedRandIndex(blobLabels(30_000), fit(rows).labels)).toBeGreaterThan(0.97);
    const weights = Array.from({ length: 900 }, (_, row) => (row % 3 === 0 ? 0 : 0.01));
    expect(fit(rows.slice(0, 900), { weights }).sizes.length).toBe(2);
  });

  it('separates a few exact values, and a few rows', () => {
    expect([...fit(Array.from({ length: 90 }, (_, row) => [0, 10, 50][row % 3])).sizes]).toEqual([
      30, 30, 30,
    ]);
    expect([...fit([0, 0.1, 0.3, 10, 10.2, 10.3]).labels]).toEqual([0, 0, 0, 1, 1, 1]);
  });

  it('chooses a length in the units of the data whenever two rows differ', () => {
    const rare = new Float64Array(100_000).fill(1, 5, 6);
    for (const values of [[107, 107, 107, 108, 108, 108, 109, 109], [1, 2], rare]) {
      const [plain, small] = [1, 2 ** -40].map((unit) => fit(values.map((value) => unit * value)));
      expect(plain[length]).toBeGreaterThan(0);
      expect(small[length] / plain[length] / 2 ** -40).toBeCloseTo(1, 9);
      expect(plain.sizes.length).toBeGreaterThan(0);
    }
  });

  it.each(Object.keys(samples))('labels every row of %s values', (kind) => {
    const data = new Table([1, 2].map((seed) => samples[kind](400, seed)));
    const model = fit(data);
    expect(model.candidates[0].agreement).toBeGreaterThan(0);
    expect(model.predict(data)).toEqual(model.labels);
  });

  it('takes the plain histogram-scale choice when asked', () => {
    const model = fit(blobRows(300, 2, 8), { [length]: 'histogram-scale' });
    const { candidates } = model.histogram;
    const finest = Math.min(...candidates.map(({ scale }) => scale));
    expect(model[length]).toBe(length === 'radius' ? 0.85 * finest : candidates[0].bandwidth);
  });
});

it.each([
  ['moons', 0.95],
  ['rings', 0.95],
  ['spirals', 0.95],
  ['blobs in noise', 0.85],
])('DBSCAN finds %s', (name, least) => {
  const { data, truth } = draw(name, 1500);
  expect(adjustedRandIndex(truth, fitDbscan(data).labels)).toBeGreaterThan(least);
});

it.each([300, 12_000])(
  'DBSCAN keeps a given minPoints while it chooses the radius for %d rows',
  (rowCount) => {
    const model = fitDbscan(blobRows(rowCount, 2, 9), { minPoints: 6 });
    expect(model.minPoints).toBe(6);
    expect(adjustedRandIndex(blobLabels(rowCount), model.labels)).toBeGreaterThan(0.95);
  },
);

it('mean shift chooses a Gaussian bandwidth', () => {
  const model = fitMeanShift(blobRows(600, 3, 5), { kernel: 'gaussian' });
  expect(adjustedRandIndex(blobLabels(600), model.labels)).toBeGreaterThan(0.98);
});

it('mean shift parts blobs that touch, in few rows and several columns', () => {
  for (const seed of [1, 2, 3]) {
    const { columns, truth } = generate(families['touching blobs, 6 columns'][0], 240, seed);
    expect(adjustedRandIndex(truth, fitMeanShift(new Table(columns)).labels)).toBeGreaterThan(0.8);
  }
});

it('mean shift makes no clusters of stray rows, and its candidates can be fitted again', () => {
  const { data, truth } = draw('heavy-tailed blobs', 900);
  const model = fitMeanShift(data);
  expect(model.sizes.length).toBe(new Set(truth).size);
  const { bandwidth, clusters } = model.candidates[0];
  expect(fitMeanShift(data, { bandwidth }).sizes.length).toBeGreaterThan(clusters);
  expect(fitMeanShift(data, { bandwidth, maxClusters: clusters }).labels).toEqual(model.labels);
  expect(fitMeanShift(data, { maxClusters: 2 }).sizes.length).toBe(2);
});

it('mean shift keeps a far group that is too small for the sample to show', () => {
  const far = blobRows(12, 2, 0, 5).map(([x, y]) => [x / 4 + 300, y / 4]);
  expect([...fitMeanShift([...blobRows(30_000, 2, 8), ...far]).sizes].slice(3)).toEqual([12]);
});

it('DBSCAN takes the core rows of a long, wide table from its sample', () => {
  const rows = blobRows(24_000, 5, 9);
  const model = fitDbscan(rows);
  expect(model.cores.rowCount).toBeLessThanOrEqual(5000);
  expect(adjustedRandIndex(blobLabels(24_000), model.labels)).toBeGreaterThan(0.97);
  expect(model.predict(rows.slice(0, 500))).toEqual(model.labels.slice(0, 500));
});

it('narrows the radius of DBSCAN where all the rows bridge gaps that the sample left open', () => {
  const { columns, truth } = generate(families['blobs, 8 columns'][0], 15_000, 901);
  const model = fitDbscan(new Table(columns));
  expect(model.sizes).toHaveLength(5);
  expect(adjustedRandIndex(truth, model.labels)).toBeGreaterThan(0.95);
});
