import { expect, test } from 'vitest';
import { firstEqualRows } from './equal-rows.ts';
import { createRandom } from './random.ts';

test('agrees with comparing every pair of rows', () => {
  const random = createRandom(1);
  const draw = (values) => Array.from({ length: 400 }, () => values[random.index(values.length)]);
  const columns = [Float64Array.from(draw([0, -0, 1, Number.NaN, 1e-300])), draw(['a', 'b', null, 0, 1])];
  const key = (row) => columns.map((cells) => String(cells[row])).join();
  const direct = columns[1].map((_, row) => columns[1].findIndex((_, other) => key(other) === key(row)));
  expect([...firstEqualRows(columns)]).toEqual(direct);
  expect(firstEqualRows([])).toHaveLength(0);
});
