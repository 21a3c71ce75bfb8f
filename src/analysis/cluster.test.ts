import { describe, expect, it } from 'vitest';
import { blobLabels, blobRows } from '../../test/support/blobs.ts';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { optionsOf } from '../core/decisions.ts';
import { createRandom } from '../core/random.ts';
import { adjustedRandIndex, loadModel, saveModel, toTable } from '../index.ts';
import { principalComponents } from '../numeric/principal-components.ts';
import { multiplyColumns } from '../numeric/products.ts';
import { cluster, cutTree, treeOf } from './cluster.ts';

const rows = blobRows(240, 3, 7);
const kind = blobLabels(240).map((label) => 'abc'[label]);
const birds = {
  bill: rows.map(([x]) => 40 + x),
  wing: rows.map(([, y]) => 200 + 10 * y),
  mass: rows.map(([, , z]) => 4000 + 300 * z),
  kind,
};
const chosen = (result) => optionsOf(result.decisions);

/** Three towns close together and one far to the east, all near one parallel. */
function towns(east = 0) {
  const random = createRandom(2);
  const town = Array.from({ length: 160 }, (_, row) => row % 4);
  return {
    lat: town.map(() => 50 + 0.01 * random.normal()),
    lon: town.map((each) => east + [0, 0.3, 0.6, 9][each] + 0.02 * random.normal()),
    town: town.map(String).map((each) => `town ${each}`),
  };
}

it('scales columns in unlike units, and its model labels new records after saving', () => {
  const result = cluster(birds, { target: 'kind' });
  expect(chosen(result)).toMatchObject({ scale: 'kdi', method: 'cluster-tree', clusters: 3 });
  expect(result.adjustedRandIndex).toBeGreaterThan(0.95);
  const record = { mass: birds.mass[7], wing: birds.wing[7], bill: birds.bill[7] };
  expect(loadModel(saveModel(result.model)).predict([record])[0]).toBe(result.labels[7]);
});

it('gives a row that misses a value no cluster, and keeps one that misses only the target', () => {
  const result = cluster(
    { ...birds, bill: birds.bill.with(3, null), kind: kind.with(5, null) },
    { target: 'kind' },
  );
  expect([...result.labels.keys()].filter((row) => result.labels[row] < 0)).toEqual([3]);
  expect(result.notes.join()).toMatch(/Left out 1 of 240/);
});

describe.each([{}, { clusters: 5 }, { method: 'mean-shift' }, { method: 'dbscan' }, { metric: 'cosine' }])(
  'with %o',
  (options) => {
    const result = cluster(birds, options);

    it('repeats itself from its decisions', () => {
      expect(cluster(birds, chosen(result)).labels).toEqual(result.labels);
    });

    it('gives the count that each alternative promised', () => {
      expect(result.alternatives.length).toBeGreaterThan(0);
      for (const { options, clusters } of result.alternatives)
        expect(cluster(birds, options).profiles).toHaveLength(clusters);
    });

    it('does not depend on the order of rows or columns', () => {
      const reversed = Object.entries(birds).map(([name, values]) => [name, values.toReversed()]);
      const { labels } = cluster(Object.fromEntries(reversed.reverse()), options);
      expect(adjustedRandIndex(labels.reverse(), result.labels)).toBe(1);
    });
  },
);

it('offers segmentations of a table with no groups, none of them supported', () => {
  const { profiles, alternatives } = cluster(blobRows(300, 3, 0));
  expect(profiles).toHaveLength(1);
  expect(alternatives).toHaveLength(3);
  expect(alternatives.every(({ strength }) => strength <= 0)).toBe(true);
});

it('tells what sets each cluster apart', () => {
  const noise = blobRows(240, 2, 0);
  const data = { level: noise.map(([x], row) => x + (row < 80 ? 20 : 0)), other: noise.map(([, y]) => y) };
  const [, { size, traits, means }] = cluster(data, { scale: 'none' }).profiles;
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  expect([size, traits[0].column, means[0]]).toEqual([80, 'level', traits[0].mean]);
  expectClose(
    [traits[0].mean, traits[0].elsewhere],
    [mean(data.level.slice(0, 80)), mean(data.level.slice(80))],
    { absolute: 1e-9 },
  );
});

it('leaves principal components in their own unit', () => {
  const { columns } = toTable(blobRows(300, 12, 15));
  const components = principalComponents(columns);
  const scores = Object.fromEntries(
    multiplyColumns(columns, components.directions, components).map((each, k) => [`c${k}`, each]),
  );
  expect(chosen(cluster(scores))).toMatchObject({ scale: 'none', clusters: 3 });
});

it('leaves coordinates in metres in their own unit', () => {
  const { lat, lon, town } = towns();
  const result = cluster(
    { a: lon.map((x) => 7e4 * x), b: lat.map((y) => 11e4 * y), town },
    { target: 'town' },
  );
  expect([chosen(result).scale, result.adjustedRandIndex]).toEqual(['none', 1]);
});

it('scales a column so wide that it would decide alone, though it has valleys of its own', () => {
  const random = createRandom(3);
  // Each country is measured ten times, at about the same population.
  const sizes = Array.from({ length: 24 }, () => 1e6 * Math.exp(2 * random.normal()));
  const population = birds.bill.map((_, row) => sizes[row % 24] * (1 + 0.02 * random.normal()));
  expect(chosen(cluster({ population, bill: birds.bill, wing: birds.wing })).scale).toBe('kdi');
});

it('takes a latitude and a longitude on the globe, however the longitudes wrap', () => {
  const data = towns(179.7);
  const wrapped = { ...data, lon: data.lon.map((degrees) => (degrees > 180 ? degrees - 360 : degrees)) };
  for (const result of [data, wrapped].map((each) => cluster(each, { target: 'town' }))) {
    expect([chosen(result).metric, result.adjustedRandIndex]).toEqual(['great-circle', 1]);
    expect(result.profiles.every(({ means }) => Math.abs(means[1]) > 170)).toBe(true);
  }
  // A radius is in kilometres, and the three near towns are 21 km apart.
  expect([5, 30].map((radius) => cluster(data, { radius }).profiles.length)).toEqual([4, 2]);
});

it('refuses a latitude past 90 by its row, and takes metres under those names as they are', () => {
  const data = towns();
  const mistyped = { ...data, lat: data.lat.with(2, null).with(9, 95) };
  for (const metric of [undefined, 'great-circle'])
    expect(() => cluster(mistyped, { metric })).toThrow(/Row 10 of column "lat" is 95/);
  expect(chosen(cluster({ ...data, lat: data.lat.map((y) => 11e4 * y) })).metric).toBe('euclidean');
  expectRefusal(() => cluster(birds, { metric: 'great-circle' }), 'invalid-data');
});

it('groups rows by direction under the cosine metric, whatever their length', () => {
  const random = createRandom(3);
  const vectors = blobRows(240, 5, 12).map((row) => {
    const length = Math.exp(2 * random.normal());
    return row.map((value) => length * (value - 4));
  });
  const { labels, model } = cluster(vectors, { metric: 'cosine' });
  expect(adjustedRandIndex(blobLabels(240), labels)).toBeGreaterThan(0.95);
  expect(loadModel(saveModel(model)).predict(vectors.map((row) => row.map((value) => 8 * value)))).toEqual(
    labels,
  );
  expect(() => cluster(vectors.with(4, [0, 0, 0, 0, 0]), { metric: 'cosine' })).toThrow(
    /Row 5 has only zeros/,
  );
});

it('clusters values near the largest double, or refuses to seek a radius among them', () => {
  const data = blobRows(90, 3, 9).map((row) => row.map((value) => 5e306 * value));
  const { labels, profiles } = cluster(data);
  expect(adjustedRandIndex(blobLabels(90), labels)).toBe(1);
  expect(profiles.flatMap(({ means }) => means).every(Number.isFinite)).toBe(true);
  for (const method of ['mean-shift', 'dbscan'])
    expectRefusal(() => cluster(data, { method }), 'out-of-range');
});

it('refuses options of two methods, and more clusters than distinct rows', () => {
  expect(() => cluster(birds, { clusters: 3, radius: 1 })).toThrow(/radius is for dbscan/);
  expect(() => cluster(birds, { method: 'dbscan', clusters: 3 })).toThrow(/clusters is for cluster-tree/);
  expect(() => cluster([1.5, 1.5, 2.5, 2.5], { clusters: 3 })).toThrow(/only 2 distinct rows/);
  expectRefusal(() => cluster(birds, { cluster: 3 }), 'invalid-option');
});

describe('cutTree', () => {
  const shown = ({ selection, model, clusterer, ...rest }) => ({ ...rest, model: saveModel(model) });

  it.each([
    [birds, { target: 'kind' }],
    [blobRows(5000, 3, 4), { seed: 3, clusters: 7 }],
    [towns(), { weights: Array.from({ length: 160 }, (_, row) => row % 3) }],
  ])('gives what cluster gives for that number, in any order of cuts (%#)', (data, options) => {
    let result = cluster(data, options);
    for (const clusters of [12, 1, undefined, 4, 2]) {
      result = cutTree(result, clusters);
      expect(shown(result)).toEqual(shown(cluster(data, { ...options, clusters })));
    }
  });

  it('gives sampled rows the same clusters without labelling the others', () => {
    const result = cluster(blobRows(5000, 3, 4).map((row) => row.map(Math.round)));
    for (const clusters of [1, 2, 9]) {
      const { rows, labels } = treeOf(result).tree.cutSample(clusters);
      const all = cutTree(result, clusters).labels;
      expect(
        adjustedRandIndex(
          labels,
          rows.map((row) => all[row]),
        ),
      ).toBe(1);
    }
  });

  it('refuses a count that cluster refuses, and a result that has no tree', () => {
    expectRefusal(() => cutTree(cluster(birds), 2.5), 'invalid-option');
    expectRefusal(() => cutTree(cluster([1.5, 1.5, 2.5, 2.5]), 3), 'insufficient-data');
    for (const result of [cluster(birds, { method: 'dbscan' }), cluster(birds).model, undefined])
      expectRefusal(() => cutTree(result, 2), 'invalid-model');
  });
});
