// The principal axes of the features of a Nyström map, in 64 bits, from one pass over the rows.
import type { Table } from '../../core/table.ts';
import { type Eigenpairs, leadingEigenpairs, symmetricEigen } from '../../numeric/eigen.ts';
import { crossInto } from '../../numeric/products.ts';
import { copyOf, f64s, withWorkspace } from '../../numeric/simd/workspace.ts';
import {
  centreProducts,
  type FeatureMap,
  featureProducts,
  toFeatures,
  toKernelWeights,
} from '../gram/nystrom.ts';

export interface FeatureAxes extends Eigenpairs {
  /** Of the features. */
  means: Float64Array;
}

/** Mapping sums of kernel values magnifies their rounding, to about 1e-7 of the trace. An axis must stand well above that. */
export const LEAST_SHARE = 1e-4;

/** `trace` is that of the rows' Gram matrix. */
export function featureAxes(table: Table, map: FeatureMap, count: number, trace: number): FeatureAxes {
  const quick = table.rowCount > 4 * map.width && fromKernelSums(table, map, count);
  if (quick && quick.values[count - 1] > LEAST_SHARE * trace) return quick;
  const { means, scatter } = centreProducts(featureProducts(table, map), map.width);
  return { ...symmetricEigen(scatter, map.width, count), means };
}

/** Sums the products of kernel values, and maps those sums instead of every row. That halves the work. */
function fromKernelSums(table: Table, map: FeatureMap, count: number): FeatureAxes {
  const { width } = map;
  const sums = centreProducts(featureProducts(table, { ...map, weights: undefined }), width);
  const layout = { scatter: copyOf(sums.scatter), input: f64s(width), output: f64s(width) };
  return withWorkspace(layout, ({ scatter, input, output }) => {
    function multiply(direction: Float64Array): Float64Array {
      input.set(toKernelWeights(map, direction));
      crossInto(output, scatter, input, width, width, 1);
      return toFeatures(map, output);
    }
    return { ...leadingEigenpairs(multiply, width, count), means: toFeatures(map, sums.means) };
  });
}
