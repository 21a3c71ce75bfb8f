// A copy of a Triangle in 32-bit floats, as panels of 24 rows that each end at the diagonal.
import type { SymmetricOperator } from '../../numeric/lanczos.ts';
import { addColumns, addRows, joinStrips } from '../../numeric/simd/generated/single-precision.ts';
import { u8s, type Workspace } from '../../numeric/simd/workspace.ts';
import { asSingles, carry, LANES, singles } from './single-precision.ts';
import { centre, type Triangle } from './triangle.ts';

/** The values before the panel of the rows from `first` on. */
const startOf = (first: number) => (first * (first + LANES)) / 2;

export function singleTriangleSlots(size: number) {
  const padded = Math.ceil(size / LANES) * LANES;
  return {
    panels: singles(startOf(padded)),
    vector: u8s(4 * padded),
    rowSums: singles(padded),
    columnSums: u8s(16 * padded),
  };
}

/** The centred matrix. Centring takes away any constant, so `shift` is taken away first, to keep more digits. */
export function centredInSingles(
  matrix: Triangle,
  shift: number,
  { panels, vector, rowSums, columnSums }: Workspace<ReturnType<typeof singleTriangleSlots>>,
): SymmetricOperator {
  const { size } = matrix;
  const parts = Array.from({ length: Math.ceil(size / LANES) }, (_, k) => {
    const first = k * LANES;
    const [panel, end] = [panels.subarray(4 * startOf(first)), Math.min(size, first + LANES)];
    // The lanes past the last row have no weight, so they need only be finite.
    const lower = first + LANES / 2 < size ? first + LANES / 2 : first;
    joinStrips(panel, matrix.stripAt(first), matrix.stripAt(lower), end, shift);
    return { first, end, panel, sums: rowSums.subarray(4 * first), weights: vector.subarray(4 * first) };
  });
  return (given) => {
    asSingles(vector).set(centre(given.slice()));
    rowSums.fill(0);
    // Each product starts with the panels that the last one left in the processor's cache.
    for (const { first, end, panel, sums, weights } of parts.reverse()) {
      addColumns(sums, panel, vector, end);
      if (first > 0) addRows(columnSums, panel, weights, first);
    }
    const product = new Float64Array(asSingles(rowSums).subarray(0, size));
    carry(product, columnSums);
    return centre(product);
  };
}
