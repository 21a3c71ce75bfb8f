// ONNX has no search of a sorted table, so one is made from look-ups.
import type { Tensor } from '../core/graph/tensor.ts';

/** Enough that an even slice seldom holds two edges. */
const SLICES_PER_EDGE = 8;

/** How many of each column's edges are at most x: a look-up by even slices, then bisection within the slice. */
export function searchByLookUps(x: Tensor, tables: readonly ArrayLike<number>[]): Tensor {
  const indices = tables.map(indexSlices);
  const mostInSlice = indices.reduce((most, each) => Math.max(most, each.mostInSlice), 0);
  let count = x
    .minus(indices.map(({ origin }) => origin))
    .times(indices.map(({ rate }) => rate))
    .min(indices.map(({ before }) => before.length - 1))
    .lookUp(indices.map(({ before }) => before));
  for (let step = 2 ** Math.floor(Math.log2(mostInSlice)); step >= 1; step /= 2) {
    const ahead = tables.map((edges) =>
      Float64Array.from({ length: edges.length + 1 }, (_, i) => edges[i + step - 1] ?? Infinity),
    );
    count = x.ifBelow(count.lookUp(ahead), 0, step).plus(count);
  }
  return count;
}

/** For each slice, the number of edges before it; and the most edges in one. The graph repeats this arithmetic. */
function indexSlices(edges: ArrayLike<number>) {
  const origin = edges[0] ?? 0;
  const slices = SLICES_PER_EDGE * edges.length;
  const rate = edges.length > 1 ? slices / (edges[edges.length - 1] - origin) : 0;
  const counts = new Float64Array(slices + 1);
  for (let i = 0; i < edges.length; i++) counts[Math.min(slices, Math.floor((edges[i] - origin) * rate))]++;
  const before = new Float64Array(counts.length);
  for (let slice = 1; slice < before.length; slice++) before[slice] = before[slice - 1] + counts[slice - 1];
  return { origin, rate, before, mostInSlice: counts.reduce((most, count) => Math.max(most, count)) };
}
