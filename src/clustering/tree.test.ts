import fc from 'fast-check';
import { expect, it } from 'vitest';
import { families, generate } from '../../bench/clustering-sets.ts';
import { blobLabels, blobRows } from '../../test/support/blobs.ts';
import { expectRefusal } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import { createRandom } from '../core/random.ts';
import { Table } from '../core/table.ts';
import { adjustedRandIndex } from '../workflow/scores.ts';
import { fitDbscan } from './dbscan.ts';
import { fitMeanShift } from './mean-shift.ts';
import { fitClusterTree } from './tree.ts';

function draw(name, rowCount, seed = 50) {
  const { columns, truth } = generate(families[name][0], rowCount, seed);
  return { data: new Table(columns), truth };
}

it.each([
  ['two blobs', 60],
  ['blobs, 1 column', 600],
  ['blobs, 30 columns', 200],
  ['touching blobs, 6 columns', 600],
  ['patterns of 24 flags', 300],
  ['heavy-tailed blobs', 900],
  ['forty blobs', 1600],
  ['unequal sizes', 1000],
  ['rounded blobs', 3000],
  ['moons', 1500],
  ['rings', 1500],
  ['spirals', 1500],
])('finds %s in %d rows', (name, rowCount) => {
  const { data, truth } = draw(name, rowCount);
  const model = fitClusterTree(data);
  expect(model.sizes).toHaveLength(new Set(truth).size);
  expect(adjustedRandIndex(truth, model.labels)).toBeGreaterThan(0.9);
});

it('parts evenly drawn rings that are only a few steps apart', () => {
  const rows = Array.from({ length: 600 }, (_, row) => {
    const [radius, angle] = [row % 2 ? 1 : 1.08, (2 * Math.PI * (row + 0.1 * Math.sin(row * row))) / 600];
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });
  expect(
    adjustedRandIndex(
      rows.map((_, row) => row % 2),
      fitClusterTree(rows).labels,
    ),
  ).toBe(1);
});

it('finds groups that lie side by side along a direction of little variance', () => {
  const random = createRandom(1);
  const rows = Array.from({ length: 200 }, (_, row) => {
    const size = 10 * random.normal();
    return [0, 0, 0, 1, -1].map((shape) => size + 0.7 * shape * (row % 2) + 0.15 * random.normal());
  });
  const truth = rows.map((_, row) => row % 2);
  expect(adjustedRandIndex(truth, fitClusterTree(rows).labels)).toBeGreaterThan(0.95);
});

it('parts two groups whose valley is too shallow to pass alone', () => {
  for (const seed of [1, 2, 3]) {
    const { data, truth } = draw('unequal overlapping pair, 10 columns', 600, seed);
    const model = fitClusterTree(data);
    expect(model.sizes).toHaveLength(2);
    // The rule that knows the two distributions scores about 0.85.
    expect(adjustedRandIndex(truth, model.labels)).toBeGreaterThan(0.75);
    expect(fitClusterTree(data, { clusters: 2 }).labels).toEqual(model.labels);
  }
});

it('seldom takes a gap that chance left in a thin arc for a clear valley', () => {
  const strongest = Array.from({ length: 100 }, (_, seed) => {
    const random = createRandom(seed);
    const angles = Array.from({ length: 400 }, () => 3 * random.uniform());
    const rows = angles.map((angle) =>
      [Math.cos(angle), Math.sin(angle)].map((value) => value + 0.002 * random.normal()),
    );
    return Math.max(...fitClusterTree(rows).levels.map(({ strength }) => strength));
  });
  expect(strongest.filter((strength) => strength > 3).length).toBeLessThanOrEqual(10);
});

it('gives one cluster for 95% of tables with no groups, and still lists finer levels', () => {
  const names = Object.keys(families).filter((name) => name.startsWith('none'));
  const models = names.flatMap((name) =>
    [40, 80, 160, 320, 640].flatMap((size) =>
      [1, 2].map((seed) => fitClusterTree(draw(name, size, seed).data)),
    ),
  );
  const single = models.filter(({ sizes }) => sizes.length === 1);
  expect(single.length / models.length).toBeGreaterThanOrEqual(0.95);
  for (const { levels, warnings } of single) {
    expect(levels.map(({ clusters }) => clusters)).toEqual([2, 3, 4, 5, 6, 7, 8]);
    expect(warnings[0]).toMatch(/one cluster/);
  }
});

it('gives exactly the clusters asked for, up to the number of distinct rows', () => {
  const cell = fc.oneof(
    fc.integer({ min: 0, max: 3 }),
    fc.double({ min: -1e3, max: 1e3, noNaN: true }).map((value) => Math.round(100 * value) / 100),
  );
  const table = fc.array(fc.tuple(cell, cell, fc.integer({ min: 1, max: 400 })), {
    minLength: 1,
    maxLength: 40,
  });
  fc.assert(
    fc.property(table, fc.nat(), (cells, pick) => {
      const rows = cells.map(([x, y]) => [x, y]);
      const weights = cells.map(([, , weight]) => weight ** (pick % 3));
      const distinct = new Set(rows.map(String)).size;
      const clusters = 1 + (pick % distinct);
      const model = fitClusterTree(rows, { clusters, weights });
      expect(new Set(model.labels).size).toBe(clusters);
      expect(Math.min(...model.sizes)).toBeGreaterThan(0);
      expect(model.predict(rows)).toEqual(model.labels);
      expectRefusal(() => fitClusterTree(rows, { clusters: distinct + 1, weights }), 'insufficient-data');
    }),
    { numRuns: 40 },
  );
});

it('counts rows that the sample missed among the distinct ones', () => {
  const values = new Float64Array(50_000).fill(1, 10, 11).fill(5, 20, 21).fill(9, 30, 31);
  expect([...fitClusterTree(values, { clusters: 4 }).sizes]).toEqual([49_997, 1, 1, 1]);
});

it('joins the nearest clusters for fewer, and cuts the widest for more', () => {
  const rows = blobRows(300, 1, 0).map(([x], row) => [x + [0, 10, 100][row % 3], x * x * 1e-3]);
  expect([...fitClusterTree(rows, { clusters: 2 }).sizes]).toEqual([200, 100]);
  const wide = rows.map(([x, y], row) => [row % 3 === 2 ? 100 + 8 * (x - 100) : x, y]);
  expect([...fitClusterTree(wide, { clusters: 4 }).sizes].slice(0, 2)).toEqual([100, 100]);
});

it('does not spend one of two clusters on a small group, where the large ones can be parted', () => {
  const random = createRandom(4);
  const rows = Array.from({ length: 440 }, (_, row) =>
    row < 400
      ? [5 * (row % 2), 0, 0].map((centre) => centre + random.normal())
      : [0, 5, 0].map((centre) => centre + 0.5 * random.normal()),
  );
  const model = fitClusterTree(rows, { clusters: 2 });
  expect(model.supported).toBe(3);
  expect(Math.abs(model.sizes[1] - 200)).toBeLessThan(5);
});

it('marks the levels that valleys support by a positive strength', () => {
  const { levels, supported } = fitClusterTree(draw('blobs, 2 columns', 600).data, { clusters: 2 });
  expect(supported).toBe(6);
  expect(levels.filter(({ strength }) => strength > 0).map(({ clusters }) => clusters)).toEqual([
    2, 3, 4, 5, 6,
  ]);
});

it.each([
  ['the tree', fitClusterTree],
  ['the tree, for five clusters', (data) => fitClusterTree(data, { clusters: 5 })],
  ['mean shift', fitMeanShift],
  ['DBSCAN', fitDbscan],
])('%s does not depend on the order of rows or columns', (_, fit) => {
  for (const rowCount of [300, 5000]) {
    const rows = blobRows(rowCount, 3, 3.5).map(([x, y, z]) => [
      Math.round(5 * x) / 5,
      Math.round(5 * y) / 5,
      z,
    ]);
    const order = rows.map((_, row) => (row * 7 + 3) % rowCount);
    const { labels } = fit(rows);
    const moved = fit(order.map((row) => rows[row].toReversed())).labels;
    expect(
      adjustedRandIndex(
        order.map((row) => labels[row]),
        moved,
      ),
    ).toBe(1);
  }
});

it('labels new rows, and the rows past its sample', () => {
  const model = fitClusterTree(blobRows(20_000, 4, 8));
  expect(adjustedRandIndex(blobLabels(20_000), model.labels)).toBeGreaterThan(0.99);
  expect(adjustedRandIndex(blobLabels(900), model.predict(blobRows(900, 4, 8, 7)))).toBeGreaterThan(0.99);
});

it.each([2 ** -1000, 2 ** 1018])('gives the same clusters in units of %d', (unit) => {
  const rows = blobRows(200, 2, 8);
  const scaled = rows.map((row) => row.map((value) => value * unit));
  expect(fitClusterTree(scaled).labels).toEqual(fitClusterTree(rows).labels);
});

it('is not misled by a far outlier, a constant column or copies of every row', () => {
  const rows = blobRows(300, 2, 8);
  for (const data of [[...rows, [1e200, 0]], rows.map((row) => [...row, 7]), Array(20).fill(rows).flat()])
    expect(adjustedRandIndex(blobLabels(300), fitClusterTree(data).labels.subarray(0, 300))).toBeGreaterThan(
      0.95,
    );
});

it.each(Object.keys(samples))('labels every row of %s values', (kind) => {
  const data = new Table([1, 2].map((seed) => samples[kind](400, seed)));
  const model = fitClusterTree(data);
  expect(model.predict(data)).toEqual(model.labels);
  expect(model.levels.every(({ strength }) => Number.isFinite(strength))).toBe(true);
});
