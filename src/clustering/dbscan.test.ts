import fc from 'fast-check';
import { expect, it } from 'vitest';
import { directDbscan, distance } from '../../test/oracles/clustering.ts';
import { blobRows } from '../../test/support/blobs.ts';
import { fitDbscan } from './dbscan.ts';

function expectDirect(rows, radius, minPoints, weights) {
  const model = fitDbscan(rows, { radius, minPoints, weights });
  const { neighbours, isCore, groups } = directDbscan(rows, radius, minPoints, weights);
  expect(Array.from(model.isCore, Boolean)).toEqual(isCore);
  expect(model.sizes.length).toBe(new Set(groups.filter((group) => group >= 0)).size);
  const isRight = (label, row) => {
    if (isCore[row]) return label >= 0 && label === model.labels[groups[row]];
    const cores = neighbours[row].filter((other) => isCore[other]);
    const least = Math.min(...cores.map((core) => distance(rows[row], rows[core])));
    if (cores.length === 0) return label === -1;
    return cores.some(
      (core) => model.labels[core] === label && distance(rows[row], rows[core]) < least + 1e-12,
    );
  };
  expect(model.labels.findIndex((label, row) => !isRight(label, row))).toBe(-1);
  expect(model.predict(rows)).toEqual(model.labels);
  expect(model.sizes).toEqual(model.sizes.toSorted().reverse());
}

it('agrees with the direct algorithm, with weights and with ties', () => {
  const shape = [
    fc.integer({ min: 1, max: 250 }),
    fc.constantFrom(1, 2, 3, 8, 30),
    fc.integer({ min: 1, max: 12 }),
  ];
  fc.assert(
    fc.property(
      ...shape,
      fc.integer({ min: 2, max: 12 }),
      fc.boolean(),
      (rowCount, width, minPoints, tenths, tied) => {
        const rows = blobRows(rowCount, width, 4, rowCount).map((row) => (tied ? row.map(Math.round) : row));
        const weights = minPoints % 2 ? undefined : rows.map((_, row) => 1 + (row % 3));
        expectDirect(rows, 0.1013 * tenths * Math.sqrt(width), minPoints, weights);
      },
    ),
  );
});

it('agrees with it where whole nodes are settled at once', () => {
  expectDirect(blobRows(1200, 1, 5), 0.6, 150, undefined);
  expectDirect(blobRows(1500, 2, 3), 1.6, 300, undefined);
});

it('counts a point itself, and includes the radius', () => {
  expect([...fitDbscan([0, 1, 2], { radius: 1, minPoints: 2 }).labels]).toEqual([0, 0, 0]);
  expect([...fitDbscan([0.2, 0.3, 0.4], { radius: 0.1, minPoints: 3 }).labels]).toEqual([0, 0, 0]);
});

it('takes in border points that come before their core point', () => {
  const cross = [
    [-1, 0],
    [0, 1],
    [1, 0],
    [0, -1],
    [0, 0],
  ];
  expect([...fitDbscan(cross, { radius: 1.1, minPoints: 3 }).labels]).toEqual([0, 0, 0, 0, 0]);
});

it('keeps no neighbourhoods, which here would take gigabytes', () => {
  const blobs = blobRows(180_000, 2, 0).map(([x, y], row) => [15 * x + 500 * (row % 12), 15 * y]);
  const before = process.memoryUsage().rss;
  expect(fitDbscan(blobs, { radius: 40, minPoints: 10 }).sizes.length).toBe(12);
  expect(process.memoryUsage().rss - before).toBeLessThan(150e6);
});

it('says so when every row is noise', () => {
  const model = fitDbscan([0, 5, 10], { radius: 1 });
  expect([...model.labels, ...model.predict([0])]).toEqual([-1, -1, -1, -1]);
  expect(model.warnings[0]).toMatch(/all are noise/);
});

it.each([1e-300, 1e300])('takes a radius of %d', (radius) => {
  const { sizes } = fitDbscan(blobRows(100, 2, 1e9), { radius, minPoints: 1 });
  expect(sizes.length).toBe(radius < 1 ? 100 : 1);
});
