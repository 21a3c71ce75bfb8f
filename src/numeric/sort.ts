import { sortWithOrder } from './simd/generated/sort.ts';
import { copyOf, f64s, i32s, type Workspace, withWorkspace } from './simd/workspace.ts';

/** Values in ascending order, and where each came from: `values[i]` is the input's `order[i]`. */
export interface Sorted {
  values: Float64Array;
  order: Int32Array;
}

/** The arrays that {@link sortInWorkspace} needs, for a caller that goes on to use them in SIMD routines. */
export function sortLayout(values: ArrayLike<number>) {
  return {
    values: copyOf(values),
    order: i32s(values.length, 'unfilled'),
    spareValues: f64s(values.length, 'unfilled'),
    spareOrder: i32s(values.length, 'unfilled'),
    bucketEnds: i32s(2048 * 16, 'unfilled'),
  };
}

/** Sorts a workspace's `values` in place and fills its `order`. */
export function sortInWorkspace(arrays: Workspace<ReturnType<typeof sortLayout>>): void {
  const { values, order, spareValues, spareOrder, bucketEnds } = arrays;
  sortWithOrder(values, order, spareValues, spareOrder, bucketEnds, values.length);
}

/** Sorts values that hold no `NaN`, keeping ties in their order. Linear time for any data. */
export function argsort(values: ArrayLike<number>): Sorted {
  return withWorkspace(sortLayout(values), (arrays) => {
    sortInWorkspace(arrays);
    return { values: arrays.values.slice(), order: arrays.order.slice() };
  });
}
