// The scoring of kernel machines, for export.
import { radialGraph } from '../composition/graph.ts';
import { polynomial, softmax } from '../core/graph/functions.ts';
import { join, type Measure, type Tensor } from '../core/graph/tensor.ts';
import type { Expansion } from './gram/expansion.ts';
import { countRows, type SparseRows } from './gram/panels.ts';
import { type Kernel, rateOf } from './kernels.ts';
import type { SvmModel } from './svm/classifier.ts';
import { classPairs } from './svm/probabilities.ts';

/** A column for each function of a model's kernel expansion. */
export function expansionGraph(model: { toState(): { expansion: Expansion } }, x: Tensor): Tensor {
  const { kernel, centres, basis, weights, offsets } = model.toState().expansion;
  const rows = kernel.power ? radialGraph(x, kernel.power as number) : x.minus(centres);
  if (kernel.type === 'precomputed') return rows.product(dense(weights, x.width)).plus(offsets);
  if (countRows(basis) === 0) return rows.reduce('sum').times(0).plus(offsets);
  const sums = { basis: dense(basis, x.width), weights: dense(weights, countRows(basis)) };
  return rows.kernelSums({ ...sums, ...profileOf(kernel) }).plus(offsets);
}

export function svmGraph(model: SvmModel, x: Tensor): Tensor {
  const margins = expansionGraph(model, x);
  const pairs = classPairs(model.classes.length);
  const scores = model.classes.map((_, k) => {
    const own = [...pairs.keys()].filter((p) => pairs[p].includes(k));
    return margins
      .pick(own)
      .times(own.map((p) => (pairs[p][1] === k ? 1 : -1)))
      .reduce('min');
  });
  return softmax(join(scores).times(model.toState().slope / 2));
}

function profileOf(kernel: Kernel): { measure: Measure; profile(measured: Tensor): Tensor } {
  const { type, degree = 1, constant = 0 } = kernel;
  const gamma = rateOf(kernel);
  const decay = (distance: Tensor) => distance.times(-gamma).map('exp');
  switch (type) {
    case 'linear':
      return { measure: 'product', profile: (product) => product };
    case 'polynomial':
      return { measure: 'product', profile: (product) => product.times(gamma).plus(constant).power(degree) };
    case 'laplacian':
      return { measure: 'manhattan', profile: decay };
    case 'exponential':
      return { measure: 'squared distance', profile: (squared) => decay(squared.map('sqrt')) };
    case 'geodesic':
      return { measure: 'squared distance', profile: (squared) => decay(arcOf(squared)) };
    default:
      return { measure: 'squared distance', profile: decay };
  }
}

/**
 * The arc of a squared chord c², for c² up to 2, where onnxruntime has no arc sine of doubles. Halving the angle
 * first, to s² = sin²(arc / 4) ≤ 0.15, lets 16 terms of the arc sine's series reach 1e-15.
 */
function arcOf(squared: Tensor): Tensor {
  const s2 = squared.over(squared.times(-0.25).plus(1).map('sqrt').plus(1).times(8));
  const series = [1];
  for (let n = 1; n < 16; n++) series.push((series[n - 1] * (2 * n - 1) ** 2) / (2 * n * (2 * n + 1)));
  return polynomial(s2, series).times(s2.map('sqrt')).times(4);
}

function dense({ starts, indices, values }: SparseRows, width: number): Float64Array[] {
  return Array.from({ length: starts.length - 1 }, (_, row) => {
    const filled = new Float64Array(width);
    for (let k = starts[row]; k < starts[row + 1]; k++) filled[indices[k]] = values[k];
    return filled;
  });
}
