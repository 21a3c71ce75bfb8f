import { gather } from '../../core/table.ts';
import { kernelReach, type SmoothingKernel } from '../../smoothing/kernels.ts';
import { type Cells, gatherCells } from '../../smoothing/sums/cells.ts';
import type { Distinct } from '../../smoothing/sums/distinct.ts';
import type { Digest } from '../digest.ts';
import { type Curve, MOST_PIECES, NEGLIGIBLE, type Range } from './curve.ts';
import { cellWidthFor, gaussianPieces, LARGEST_KEY } from './gaussian.ts';
import { polyExpPieces } from './poly-exp.ts';
import { Polyline, throughRanks } from './polyline.ts';
import { TERMS } from './polynomials.ts';
import { integrate } from './spline.ts';
import { Staircase } from './staircase.ts';

/** A bandwidth of this many ranges bends the curve by less than a rounding error. */
const STRAIGHT = 1e8;
/** A smaller bandwidth is taken as zero: its cells would have no finite reciprocal width. */
const LEAST_BANDWIDTH = 1e-300;
/** A value with more distinct neighbours than this in reach goes into polynomials, not into a step. */
const CROWDED = 64;

/** The integral of a column's density estimate from its least value to its greatest, in the smallest form. */
export function fitCurve(digest: Digest, bandwidth: number, kernel: SmoothingKernel): Curve {
  const { min, max } = digest.moments;
  if (bandwidth / STRAIGHT >= max - min)
    return new Polyline(Float64Array.of(min, max), Float64Array.of(0, 1));
  if (bandwidth < LEAST_BANDWIDTH) return throughRanks(digest.distinct());
  const pieces = fewPieces(digest, bandwidth, kernel);
  if (pieces) return integrate(pieces, bandwidth).spline;

  const reach = kernelReach(kernel, NEGLIGIBLE);
  const { lone, crowded } = byCrowding(digest.distinct(), reach * bandwidth);
  const one = { values: Float64Array.of(0), weights: Float64Array.of(1) };
  const step = integralOf(one, 1, kernel, { min: -reach, max: reach }).spline;
  const crowd = crowded.values.length > 0 ? integralOf(crowded, bandwidth, kernel, { min, max }) : undefined;
  return new Staircase({ min, max, lone, step, bandwidth, crowd });
}

/** Polynomials for the whole column, unless they would take more room than its values. */
function fewPieces(digest: Digest, bandwidth: number, kernel: SmoothingKernel): Float64Array | undefined {
  const { count, min, max } = digest.moments;
  const width = cellWidthFor(bandwidth);
  if (Math.max(-min, max) / width >= LARGEST_KEY) return undefined;
  const limit = MOST_PIECES + Math.floor(count / 4);
  if (kernel !== 'gaussian')
    return polyExpPieces(digest.distinct(), kernel, bandwidth, digest.moments, limit);
  const cells = digest.cells(width, Math.min(limit, Math.ceil((max - min) / width) + 2));
  return cells && gaussianPieces(cells, bandwidth, digest.moments, limit);
}

function integralOf(sources: Distinct, bandwidth: number, kernel: SmoothingKernel, range: Range) {
  const { values, weights } = sources;
  const cells = () => gatherCells(values, weights, cellWidthFor(bandwidth), TERMS, values.length) as Cells;
  const pieces =
    kernel === 'gaussian'
      ? gaussianPieces(cells(), bandwidth, range, Infinity)
      : polyExpPieces(sources, kernel, bandwidth, range, Infinity);
  return integrate(pieces as Float64Array, bandwidth);
}

function byCrowding({ values, weights }: Distinct, reach: number): { lone: Distinct; crowded: Distinct } {
  const lone: number[] = [];
  const crowded: number[] = [];
  for (let i = 0, first = 0, end = 0; i < values.length; i++) {
    while (values[i] - values[first] > reach) first++;
    while (end < values.length && values[end] - values[i] <= reach) end++;
    (end - first > CROWDED ? crowded : lone).push(i);
  }
  const take = (rows: number[]) => ({ values: gather(values, rows), weights: gather(weights, rows) });
  return { lone: take(lone), crowded: take(crowded) };
}
