// The principal axes of the features of a Nyström map.
import type { Table } from '../../core/table.ts';
import { type Eigenpairs, leadingEigenpairs, symmetricEigen } from '../../numeric/eigen.ts';
import { crossInto, multiplyInto } from '../../numeric/products.ts';
import { copyOf, f64s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { dot } from '../../numeric/vectors.ts';
import { centreProducts, type FeatureMap, featureProducts } from './nystrom.ts';

export interface FeatureAxes extends Eigenpairs {
  means: Float64Array;
  /** The features' sum of squares about their means. */
  total: number;
}

/** Mapping the sums magnifies their rounding, to about 1e-7 of the trace. An axis must stand well above that. */
const LEAST_SHARE = 1e-4;

export function featureAxes(table: Table, map: FeatureMap, count: number): FeatureAxes {
  const quick = table.rowCount > 4 * map.width && fromKernelSums(table, map, count);
  if (quick && quick.values[count - 1] > LEAST_SHARE * traceOf(quick, table.rowCount)) return quick;
  const { means, scatter } = centreProducts(featureProducts(table, map), map.width);
  const total = means.reduce((sum, _, k) => sum + scatter[k * map.width + k], 0);
  return { ...symmetricEigen(scatter, map.width, count), means, total };
}

/** The features' sum of squares about 0. */
export const traceOf = ({ total, means }: FeatureAxes, rowCount: number) =>
  total + rowCount * dot(means, means);

/** Sums the products of kernel values, and maps those sums instead of every row. That halves the work. */
function fromKernelSums(table: Table, map: FeatureMap, count: number): FeatureAxes {
  const { width, weights } = map;
  const sums = centreProducts(featureProducts(table, { ...map, weights: undefined }), width);
  const layout = {
    scatter: copyOf(sums.scatter),
    inverse: f64s(width * width),
    half: f64s(width * width, 'unfilled'),
    input: copyOf(sums.means),
    output: f64s(width),
  };
  return withWorkspace(layout, ({ scatter, inverse, half, input, output }) => {
    for (let k = 0; k < width; k++)
      inverse.set(weights.values.subarray(weights.starts[k], weights.starts[k + 1]), k * width);
    multiplyInto(half, scatter, inverse, width, width, width);
    crossInto(output, inverse, input, width, width, 1);
    const means = output.slice();
    function multiply(vector: Float64Array): Float64Array {
      output.set(vector);
      multiplyInto(input, half, output, width, width, 1);
      crossInto(output, inverse, input, width, width, 1);
      return output;
    }
    return { ...leadingEigenpairs(multiply, width, count), means, total: dot(half, inverse) };
  });
}
