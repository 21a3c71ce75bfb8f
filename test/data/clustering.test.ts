import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { adjustedRandIndex, fitDbscan, fitKdi, fitMeanShift } from '../../src/index.ts';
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

it.each([
  ['mean shift', 0.7, fitMeanShift],
  ['DBSCAN', 0.8, fitDbscan],
])('finds the synthetic clusters by %s with a mean adjusted Rand index of %d', (_, target, fit) => {
  const files = readdirSync(sharedPath('data/clustering')).filter((file) => !file.startsWith('nsl'));
  const indices = files.map((file) => {
    const { class: truth, ...columns } = readShared(`data/clustering/${file}`);
    return adjustedRandIndex(truth, fit(columns).labels);
  });
  expect(indices).toHaveLength(13);
  expect(indices.reduce((sum, index) => sum + index) / 13).toBeGreaterThan(target);
});

it.each([
  ['wine', 0.8],
  ['seeds', 0.7],
])('finds the three kinds in %s, which touch', (name, least) => {
  const { class: truth, ...columns } = readShared(`data/tabular/${name}.csv`);
  const model = fitMeanShift(fitKdi(columns).transform(columns));
  expect(model.sizes.length).toBe(3);
  expect(adjustedRandIndex(truth, model.labels)).toBeGreaterThan(least);
});
