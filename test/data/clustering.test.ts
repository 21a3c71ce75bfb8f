import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import {
  adjustedRandIndex,
  cluster,
  fitClusterTree,
  fitDbscan,
  fitKdi,
  fitMeanShift,
} from '../../src/index.ts';
import { readShared, sharedPath } from '../support/shared.ts';

const { x1, x2 } = readShared('data/clustering/sipu_aggregation.csv');
const reference = readShared('reference/clusters_aggregation.csv');

it('gives the reference partition by DBSCAN', () => {
  const model = fitDbscan({ x1, x2 }, { radius: 1.21, minPoints: 6 });
  const isCore = (_, row) => model.isCore[row];
  expect([...model.isCore]).toEqual(reference.core.map(Number));
  expect(adjustedRandIndex(model.labels.filter(isCore), reference.dbscan.filter(isCore))).toBe(1);
  expect(Array.from(model.labels, (label) => label < 0)).toEqual(reference.dbscan.map((label) => label < 0));
});

it('gives the reference partition by mean shift', () => {
  expect(adjustedRandIndex(fitMeanShift({ x1, x2 }, { bandwidth: 6 }).labels, reference.mean_shift)).toBe(1);
});

// The defaults were tuned on these sets. So their scores guard against regressions, and are no measure of quality.
it.each([
  ['mean shift', 0.7, fitMeanShift],
  ['DBSCAN', 0.8, fitDbscan],
  ['the cluster tree', 0.85, fitClusterTree],
])(
  'regression check: finds the synthetic clusters by %s with a mean adjusted Rand index of %d',
  (_, target, fit) => {
    const files = readdirSync(sharedPath('data/clustering')).filter((file) =>
      /^(?:fcps|sipu|chameleon)/.test(file),
    );
    const indices = files.map((file) => {
      const { class: truth, ...columns } = readShared(`data/clustering/${file}`);
      return adjustedRandIndex(truth, fit(columns).labels);
    });
    expect(indices).toHaveLength(13);
    expect(indices.reduce((sum, index) => sum + index) / 13).toBeGreaterThan(target);
  },
);

it.each([
  ['wine', 0.8],
  ['seeds', 0.7],
])('regression check: finds the three kinds in %s, which touch', (name, least) => {
  const { class: truth, ...columns } = readShared(`data/tabular/${name}.csv`);
  const model = fitMeanShift(fitKdi(columns).transform(columns));
  expect(model.sizes.length).toBe(3);
  expect(adjustedRandIndex(truth, model.labels)).toBeGreaterThan(least);
});

it('regression check: finds the groups in real tables, with nothing set and given their number', () => {
  const indices = readdirSync(sharedPath('data/clustering/real')).map((file) => {
    const data = readShared(`data/clustering/real/${file}`);
    const counts = [undefined, new Set(data.class).size];
    return counts.map((clusters) => cluster(data, { target: 'class', clusters }).adjustedRandIndex);
  });
  const [free, given] = [0, 1].map((j) => indices.reduce((sum, each) => sum + each[j], 0) / indices.length);
  expect(free).toBeGreaterThan(0.55);
  expect(given).toBeGreaterThan(0.57);
});

it('regression check: finds the three species of penguins, in any order of rows and columns', () => {
  const data = readShared('data/tabular/penguins.csv');
  const result = cluster(data, { target: 'species' });
  expect(result.adjustedRandIndex).toBeGreaterThan(0.9);
  const reversed = Object.entries(data).map(([name, values]) => [name, values.toReversed()]);
  expect(
    adjustedRandIndex(cluster(Object.fromEntries(reversed.reverse())).labels.reverse(), result.labels),
  ).toBe(1);
});

it('regression check: finds the two kinds of eruption, whatever the seed', () => {
  const data = readShared('data/tabular/faithful.csv');
  for (let seed = 0; seed < 8; seed++)
    expect(cluster(data, { seed }).profiles.map(({ size }) => Math.round(size / 5) * 5)).toEqual([175, 95]);
});

it('regression check: parts benign from malignant tumours, which overlap', () => {
  const data = readShared('data/tabular/breast_cancer.csv');
  expect(cluster(data, { target: 'class' }).adjustedRandIndex).toBeGreaterThan(0.65);
});

it('groups earthquakes alike whichever way their longitudes wrap', () => {
  const { lat, long } = readShared('data/clustering/quakes.csv');
  const wrapped = long.map((degrees) => (degrees > 180 ? Number((degrees - 360).toFixed(2)) : degrees));
  expect(cluster({ lat, long: wrapped }).labels).toEqual(cluster({ lat, long }).labels);
});

it('gives the count that each listed radius promised', () => {
  const { x1, x2 } = readShared('data/clustering/chameleon_t4_8k.csv');
  for (const { radius, minPoints, clusters } of fitDbscan({ x1, x2 }).candidates)
    expect(fitDbscan({ x1, x2 }, { radius, minPoints }).sizes).toHaveLength(clusters);
});
