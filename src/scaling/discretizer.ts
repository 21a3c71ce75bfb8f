import * as v from 'valibot';
import type { Data } from '../core/columns.ts';
import { show } from '../core/errors.ts';
import { toTable } from '../core/input.ts';
import { described, nonNegative, parseOptions } from '../core/options.ts';
import { deviationOf, momentsOf } from '../numeric/moments.ts';
import { prominentTurns } from '../smoothing/density/turns.ts';
import { fitDensity } from '../smoothing/density.ts';
import { type Cells, gatherCells } from '../smoothing/sums/cells.ts';
import type { Distinct } from '../smoothing/sums/distinct.ts';
import type { ColumnScale } from './column-scale.ts';
import { cellWidthFor } from './curves/gaussian.ts';
import { TERMS } from './curves/polynomials.ts';
import { hasDip } from './discretizer-dips.ts';
import { type Bins, DiscretizerModel } from './discretizer-model.ts';
import { fitKdi } from './kdi.ts';
import { curveOptions, type KdiOptions } from './options.ts';
import { quadraturePoints } from './summary/quadrature.ts';

export interface DiscretizerOptions extends Pick<KdiOptions, 'alpha' | 'spread' | 'kernel'> {
  /** Multiplies Scott's bandwidth for the transformed values: more gives fewer bins. 1 by default. */
  adjust?: number;
  /**
   * How deep a dip must be to become an edge, in standard errors: 0 cuts at every one. By default every dip is a
   * cut if the values have more than one mode, and none is otherwise, unless an `adjust` below 1 asks for detail.
   */
  depth?: number;
}

export const discretizerOptions = {
  ...curveOptions,
  adjust: v.optional(
    described(v.pipe(v.number(), v.minValue(0.01), v.maxValue(100)), 'a number from 0.01 to 100'),
    1,
  ),
  depth: v.optional(nonNegative),
};

/** A bin is sparse if it has under this share of the values, and under this share of the largest bin's. */
const SPARSE = { ofAll: 0.01, ofLargest: 0.05 };
/** ∫K² of the Gaussian kernel. */
const ROUGHNESS = 1 / (2 * Math.sqrt(Math.PI));

/**
 * Finds each column's natural bins: transforms it, estimates the density of the result, and cuts at the dips.
 * The number of bins comes from the data. Time is linear in the rows, and the model keeps none of them.
 *
 * @example fitDiscretizer({ waiting }).edges[0]
 * @see McCarter, "The Kernel Density Integral Transformation", TMLR 2023
 */
export function fitDiscretizer(data: Data, options: DiscretizerOptions = {}): DiscretizerModel {
  const { adjust, depth, ...curve } = parseOptions(discretizerOptions, options);
  const table = toTable(data);
  const scaler = fitKdi(table, curve);
  const bins = scaler.curves.map((scale, j) => binsOf(table.columns[j], scale, adjust, depth));
  const warnings = scaler.curves
    .filter(({ min, max }) => !(min < max))
    .map(({ name, min }) => `Column ${show(name)} ${Number.isNaN(min) ? 'has no values' : 'is constant'}.`);
  return new DiscretizerModel({ scaler, bins, warnings });
}

function binsOf(values: Float64Array, scale: ColumnScale, adjust: number, depth?: number): Bins {
  if (!(scale.min < scale.max))
    return { cuts: new Float64Array(), centers: [scale.min], sharpness: new Float64Array() };
  const levels = scale.transform(values);
  const moments = momentsOf(levels);
  const bandwidth = adjust * deviationOf(moments) * moments.count ** -0.2;
  const width = cellWidthFor(bandwidth);
  const cells = gatherCells(levels, undefined, width, TERMS, Math.min(moments.count, 1 / width + 2)) as Cells;
  const points = quadraturePoints(cells, moments);
  const density = fitDensity(points.values, { weights: points.weights, bandwidth });

  // The square root of a density estimate has the same standard error everywhere.
  const error = Math.sqrt(ROUGHNESS / (2 * moments.count * bandwidth));
  const turns = Float64Array.from([...density.modes(), ...density.antimodes()]).sort();
  const heights = density.pdf(turns).map(Math.sqrt);
  const prominent = prominentTurns(heights, (depth ?? 0) * error);
  const below = density.cdf(prominent.filter((_, i) => i % 2 === 1).map((turn) => turns[turn]));
  let kept = joinSparse(prominent, heights, [0, ...below, 1]).map((turn) => turns[turn]);
  const roots = density.pdf(kept).map(Math.sqrt);
  const cuts = kept.flatMap((turn, i) =>
    i % 2 ? { at: scale.invert(turn), depth: (Math.min(roots[i - 1], roots[i + 1]) - roots[i]) / error } : [],
  );
  if (depth === undefined && adjust >= 1 && cuts.length > 0 && !hasDip(values, cuts))
    kept = [turns[heights.indexOf(Math.max(...heights))]];
  const modes = kept.filter((_, i) => i % 2 === 0);
  const dips = kept.filter((_, i) => i % 2 === 1);
  return {
    cuts: Float64Array.from(dips, (dip) => scale.invert(dip)),
    centers: modes.map((mode) => scale.invert(mode)),
    sharpness: sharpnessAt(dips, modes, points, bandwidth),
  };
}

/**
 * Makes one bin of each run of sparse ones, such as the lone values of a tail, and keeps its highest mode.
 * Modes and dips alternate in `turns`, and `levels` has the share of the values below each edge.
 */
function joinSparse(turns: number[], heights: Float64Array, levels: number[]): number[] {
  const shares = levels.slice(1).map((level, bin) => level - levels[bin]);
  const least = Math.min(SPARSE.ofAll, SPARSE.ofLargest * Math.max(...shares));
  const kept = turns.slice(0, 1);
  for (let bin = 1; bin < shares.length; bin++) {
    const [dip, mode] = [turns[2 * bin - 1], turns[2 * bin]];
    if (Math.max(shares[bin - 1], shares[bin]) >= least) kept.push(dip, mode);
    else if (heights[mode] > heights[kept[kept.length - 1]]) kept[kept.length - 1] = mode;
  }
  return kept;
}

/** The slope of the log-odds across each dip, were the bins beside it normal about their modes, with one variance. */
function sharpnessAt(
  dips: number[],
  modes: number[],
  { values, weights }: Distinct,
  bandwidth: number,
): Float64Array {
  const counts = modes.map(() => 0);
  const squares = modes.map(() => 0);
  for (let i = 0, bin = 0; i < values.length; i++) {
    while (values[i] >= dips[bin]) bin++;
    counts[bin] += weights[i];
    squares[bin] += weights[i] * (values[i] - modes[bin]) ** 2;
  }
  return Float64Array.from(dips, (_, k) => {
    const within = (squares[k] + squares[k + 1]) / (counts[k] + counts[k + 1] || 1);
    return (modes[k + 1] - modes[k]) / (within + bandwidth ** 2);
  });
}
