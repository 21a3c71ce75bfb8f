import fc from 'fast-check';
import { expect, it } from 'vitest';
import { directShift, distance } from '../../test/oracles/clustering.ts';
import { blobRows } from '../../test/support/blobs.ts';
import { expectClose } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import { toTable } from '../core/input.ts';
import { Table } from '../core/table.ts';
import { withIndex } from './spatial-index.ts';

it.each(Object.keys(samples))('finds the nearest neighbours among %s values', (kind) => {
  const table = new Table([1, 2, 3].map((seed) => samples[kind](300, seed)));
  const rows = table.toRows();
  const { distances } = withIndex({ columns: table.columns, unit: 1 }, (index) => index.neighbours(9));
  const direct = rows.map((row) =>
    Float64Array.from(rows, (other) => distance(row, other))
      .sort()
      .slice(0, 9),
  );
  expectClose(distances, direct, { relative: 1e-12 });
});

it('gives the mean of a flat window exactly, and of a Gaussian one closely', () => {
  const shape = [
    fc.integer({ min: 1, max: 900 }),
    fc.integer({ min: 1, max: 9 }),
    fc.integer({ min: 1, max: 6 }),
  ];
  fc.assert(
    fc.property(...shape, (rowCount, width, bandwidth) => {
      const rows = blobRows(rowCount, width, 3, rowCount);
      const weights = Float64Array.from(rows, (_, row) => 1 + (row % 4));
      withIndex({ columns: toTable(rows).columns, weights, unit: 1 }, (index) => {
        for (const [kernel, tolerance] of Object.entries({ flat: 1e-12, gaussian: 3e-3 })) {
          const point = Float64Array.from(rows[0]);
          const height = index.shift(point, bandwidth, kernel === 'gaussian');
          const direct = directShift(rows, rows[0], bandwidth, kernel, weights);
          expectClose(point, direct.mean, { absolute: tolerance * bandwidth });
          expectClose(height, direct.height, { relative: 3 * tolerance });
        }
      });
    }),
  );
});

it('covers every row with rows that are a radius apart', () => {
  const rows = blobRows(500, 3, 4);
  const taken = withIndex({ columns: toTable(rows).columns, unit: 1 }, (index) => index.cover(1.5));
  const near = (row) => taken.filter((other) => distance(rows[row], rows[other]) <= 1.5).length;
  expect(rows.every((_, row) => near(row) >= 1)).toBe(true);
  expect(taken.every((row) => near(row) === 1)).toBe(true);
});

it('finds the same groups from known neighbours as by counting', () => {
  const { columns } = toTable(blobRows(600, 3, 4));
  withIndex({ columns, unit: 1 }, (index) => {
    const known = index.neighbours(20);
    for (const [radius, count] of [
      [0.3, 1],
      [0.5, 4],
      [0.9, 20],
      [3, 8],
    ])
      expect(index.groupsFrom(known, radius, count)).toEqual(index.components(radius, count).groups);
  });
});

it('is exact for wide points, whose far distances it leaves unfinished', () => {
  const rows = blobRows(120, 201, 1);
  const { distances } = withIndex({ columns: toTable(rows).columns, unit: 1 }, (index) =>
    index.neighbours(5),
  );
  const direct = rows.map((row) =>
    Float64Array.from(rows, (other) => distance(row, other))
      .sort()
      .slice(0, 5),
  );
  expectClose(distances, direct, { relative: 1e-12 });
});

it('finds the rows nearest to any one point', () => {
  const rows = blobRows(500, 3, 4);
  const point = [1, -2, 0.5];
  const direct = [...rows.keys()].sort((a, b) => distance(point, rows[a]) - distance(point, rows[b]));
  const found = withIndex({ columns: toTable(rows).columns, unit: 8 }, (index) =>
    index.nearestTo(point, 100),
  );
  expect([...found.rows]).toEqual(direct.slice(0, 100));
  expectClose(found.distances[99], distance(point, rows[direct[99]]), { relative: 1e-12 });
});
