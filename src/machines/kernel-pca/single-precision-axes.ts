// The principal axes of a large Nyström map, by Lanczos steps on kernel values that are kept in 32 bits. No matrix of
// covariances is formed, so time grows with rows × rank, and not its square.
import { gather, type Table } from '../../core/table.ts';
import { leadingEigenpairs } from '../../numeric/eigen.ts';
import { withWorkspace } from '../../numeric/simd/workspace.ts';
import { addScaled, dot, sumOf } from '../../numeric/vectors.ts';
import { evaluate, toExpansion } from '../gram/expansion.ts';
import {
  type FeatureMap,
  firstFeatures,
  toFeatures,
  toKernelFunction,
  toKernelWeights,
} from '../gram/nystrom.ts';
import { hasSinglePrecision, SinglePrecisionKernel, singlePrecisionSlots } from '../gram/single-precision.ts';
import { type FeatureAxes, LEAST_SHARE } from './feature-axes.ts';

export interface ScoredAxes extends FeatureAxes {
  scores: Float64Array[];
  /** The mapped rows' sums, weighted by each axis's scores. */
  sums: Float64Array[];
}

/** Fewer kernel values than this take a fraction of a second in 64 bits. */
const LEAST_VALUES = 4e6;
/** An axis takes some four steps more, and a step costs as much as the covariances of six more landmarks. */
const LANDMARKS_PER_AXIS = 25;
/** A landmark that the others explain but for this share would add more rounding error than it adds variance. */
const LEAST_RESIDUAL = 1e-6;
/** The residual of an axis, as a share of its eigenvalue, which is then good to about the square of this. */
const TOLERANCE = 1e-4;
/** The scores must be those of 64 bits to this share of their standard deviation. */
const SCORE_TOLERANCE = 1e-4;

/** Gives nothing if 32 bits would not be faster, or prove too few. */
export function singlePrecisionAxes(table: Table, whole: FeatureMap, count: number): ScoredAxes | undefined {
  const { rowCount } = table;
  const isFaster = rowCount * whole.width >= LEAST_VALUES && count * LANDMARKS_PER_AXIS <= whole.width;
  if (!isFaster || !hasSinglePrecision(whole.kernel)) return undefined;
  const map = firstFeatures(whole, LEAST_RESIDUAL);
  if (map.width < count) return undefined;
  return withWorkspace(singlePrecisionSlots(rowCount, map, map.rows), (arrays) => {
    const matrix = new SinglePrecisionKernel(table, map, map.rows, arrays);
    function project(direction: Float64Array) {
      const weights = toKernelWeights(map, direction).map(Math.fround);
      return matrix.multiply(weights, -dot(weights, matrix.means));
    }
    function multiplyByScatter(direction: Float64Array): Float64Array {
      const { byRow, byLandmark } = project(direction);
      return toFeatures(map, addScaled(byLandmark, -sumOf(byRow), matrix.means));
    }
    const pairs = leadingEigenpairs(multiplyByScatter, map.width, count, TOLERANCE);
    const scores = pairs.vectors.map((vector) => new Float64Array(project(vector).byRow));
    const axes = { ...pairs, means: toFeatures(map, matrix.means), scores };
    if (!(pairs.values[count - 1] > LEAST_SHARE * rowCount && agreesInDoubles(table, map, axes)))
      return undefined;
    const sums = matrix.weighRows(scores);
    return sums.every((column) => column.every(Number.isFinite)) ? { ...axes, sums } : undefined;
  });
}

/** Rows lose most digits where they are near a landmark, so the landmarks themselves are the ones to check. */
function agreesInDoubles(
  table: Table,
  map: FeatureMap,
  { values, vectors, means, scores }: Omit<ScoredAxes, 'sums'>,
) {
  const functions = vectors.map((vector) => toKernelFunction(map, vector, -dot(vector, means)));
  return evaluate(toExpansion(table, map, functions), table.take(map.origins)).every((expected, k) => {
    const allowed = SCORE_TOLERANCE * Math.sqrt(values[k] / table.rowCount);
    return gather(scores[k], map.origins).every((score, i) => Math.abs(score - expected[i]) <= allowed);
  });
}
