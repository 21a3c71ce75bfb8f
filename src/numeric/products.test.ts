import fc from 'fast-check';
import { expect, it } from 'vitest';
import { directCross, directProduct, joined, normalColumns } from '../../test/oracles/matrices.ts';
import { expectClose, flat } from '../../test/support/expect.ts';
import { crossColumns, crossInto, multiplyColumns, multiplyInto } from './products.ts';
import { copyOf, f64s, withWorkspace } from './simd/workspace.ts';

const size = (max) => fc.integer({ min: 1, max });
const shapes = fc.oneof(fc.tuple(size(9), size(9), size(9)), fc.tuple(size(700), size(140), size(7)));

it('multiplies with the bits of the direct sum, whatever the shape', () => {
  fc.assert(
    fc.property(shapes, ([rows, inner, count]) => {
      const [a, b] = [normalColumns(rows, inner), normalColumns(inner, count, 2)];
      const expected = flat(directProduct(a, b));
      expect(flat(multiplyColumns(a, joined(b)))).toEqual(expected);
      const layout = { left: copyOf(joined(a)), right: copyOf(joined(b)), result: f64s(rows * count) };
      withWorkspace(layout, ({ left, right, result }) => {
        multiplyInto(result, left, right, rows, inner, count);
        expect(flat(result)).toEqual(expected);
      });
    }),
    { numRuns: 25 },
  );
});

it('gives the dot products of columns', () => {
  fc.assert(
    fc.property(shapes, ([rows, width, count]) => {
      const [a, b] = [normalColumns(rows, Math.min(width, 41)), normalColumns(rows, count, 2)];
      expectClose(crossColumns(a, b), directCross(a, b), { absolute: 1e-11 });
      expectClose(crossColumns(a, a), directCross(a, a), { absolute: 1e-11 });
      const layout = { left: copyOf(joined(a)), right: copyOf(joined(b)), result: f64s(a.length * count) };
      withWorkspace(layout, ({ left, right, result }) => {
        crossInto(result, left, right, rows, a.length, count);
        expectClose(result, directCross(a, b), { absolute: 1e-11 });
      });
    }),
    { numRuns: 25 },
  );
});

it('standardises columns on the way in', () => {
  const columns = normalColumns(2101, 2);
  const standardisation = { centres: [1, -2], scales: [3, 0.5] };
  const [first, second] = [columns[0].map((x) => (x - 1) * 3), columns[1].map((x) => (x + 2) * 0.5)];
  expect(multiplyColumns(columns, Float64Array.of(1, 0, 0, 1), standardisation)).toEqual([first, second]);
});
