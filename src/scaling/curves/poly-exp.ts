import { Locator } from '../../numeric/locator.ts';
import { filter } from '../../numeric/simd/generated/convolution.ts';
import { copyOf, f64s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { kernelReach, type PolyExpKernel, poissonForm } from '../../smoothing/kernels.ts';
import { type Distinct, distinctSources, runningTotals } from '../../smoothing/sums/distinct.ts';
import { PolyExpTable } from '../../smoothing/sums/poly-exp-table.ts';
import { NEGLIGIBLE, type Range } from './curve.ts';
import { interpolation, NODES, TERMS } from './polynomials.ts';
import { COEFFICIENTS, RECORD, tableOf } from './spline.ts';

/** Over this many scales of the kernel, eight terms follow e^(−d) to ten digits. */
const WIDEST = 0.7;
/** The error that the kernel's kinks may add to the curve. */
const TOLERANCE = 1e-10;

/**
 * The density of a poly-exponential kernel, interpolated from exact sums on pieces that are split as needed.
 * Gives `undefined` if it would take more than `limit` pieces just to cover the values, or if some are
 * too far from the rest to place nodes among.
 */
export function polyExpPieces(
  sources: Distinct,
  kernel: PolyExpKernel,
  bandwidth: number,
  range: Range,
  limit: number,
): Float64Array | undefined {
  const scale = bandwidth / poissonForm(kernel).rate;
  const spans = spansInReach(sources.values, bandwidth * kernelReach(kernel, NEGLIGIBLE), range);
  const covered = spans.reduce((sum, [from, to]) => sum + (to - from), 0);
  if (2 * covered > limit * WIDEST * scale) return undefined;
  const { from, to } = partition(spans, sources, kernel, scale, range);
  // Measured from the median, the nodes lose no digits to a timestamp-sized offset.
  const origin = sources.values[sources.values.length >> 1];
  const farthest = Math.max(origin - range.min, range.max - origin);
  if (limit < Infinity && farthest * Number.EPSILON > TOLERANCE * scale) return undefined;
  const points = new Float64Array(TERMS * from.length).map((_, at) => {
    const piece = Math.floor(at / TERMS);
    return from[piece] - origin + NODES[at % TERMS] * (to[piece] - from[piece]);
  });
  const shifted = sources.values.slice();
  for (let i = 0; i < shifted.length; i++) shifted[i] -= origin;
  const sums = sumsAt(points, distinctSources(shifted, sources.weights), kernel, bandwidth);
  const layout = {
    matrix: copyOf(interpolation()),
    heights: copyOf(sums),
    result: f64s(sums.length, 'unfilled'),
  };
  return withWorkspace(layout, ({ matrix, heights, result }) => {
    filter(matrix, heights, TERMS, TERMS, from.length, result, TERMS);
    return withGaps(from, to, result, range);
  });
}

/** A table of pieces that covers a range, with a density of zero between those given. */
function withGaps(
  from: number[],
  to: number[],
  coefficients: Float64Array,
  { min, max }: Range,
): Float64Array {
  const edges = [min];
  const places = from.map((start, piece) => {
    if (start > edges[edges.length - 1]) edges.push(start);
    return edges.push(to[piece]) - 2;
  });
  if (max > edges[edges.length - 1]) edges.push(max);
  const table = tableOf(edges);
  for (const [piece, place] of places.entries())
    table.set(coefficients.subarray(piece * TERMS, (piece + 1) * TERMS), place * RECORD + COEFFICIENTS);
  return table;
}

function spansInReach(values: Float64Array, reach: number, { min, max }: Range): number[][] {
  const spans: number[][] = [];
  for (let i = 0, first = 0; i < values.length; i++) {
    if (i + 1 < values.length && values[i + 1] - reach <= values[i] + reach) continue;
    spans.push([Math.max(min, values[first] - reach), Math.min(max, values[i] + reach)]);
    first = i + 1;
  }
  return spans;
}

function partition(
  spans: number[][],
  { values, weights }: Distinct,
  kernel: PolyExpKernel,
  scale: number,
  { min, max }: Range,
) {
  const kinkError = kinkErrorOf(kernel);
  const allowed = TOLERANCE * Math.min(1, (max - min) / scale);
  const totals = runningTotals(weights);
  const locator = new Locator(values);
  const pieces = { from: [] as number[], to: [] as number[] };

  function cutFor(from: number, to: number): number {
    const middle = from + (to - from) / 2;
    if (to - from > WIDEST * scale) return middle;
    const first = locator.countUpTo(from);
    let end = locator.countUpTo(to);
    if (values[end - 1] === to) end--;
    // The pieces' errors have either sign, so their squares add.
    const share = (totals[end] - totals[first]) / totals[values.length];
    if (end <= first || kinkError((to - from) / scale) * Math.sqrt(share) <= allowed) return from;
    return values[Math.max(first, locator.countUpTo(middle) - 1)];
  }

  function add(from: number, to: number): void {
    const cut = cutFor(from, to);
    if (cut > from && cut < to) {
      add(from, cut);
      add(cut, to);
    } else if (to > from) {
      pieces.from.push(from);
      pieces.to.push(to);
    }
  }

  for (const [from, to] of spans) add(from, to);
  return pieces;
}

/**
 * The error in the integral over a piece, by its width in scales, for a unit of weight inside it. It comes from
 * the odd powers of |d| in the kernel's series, which no polynomial follows. The constants are measured bounds.
 */
function kinkErrorOf(kernel: PolyExpKernel): (width: number) => number {
  let { c, rate } = poissonForm(kernel);
  const series = [c[0] / rate];
  for (let power = 1, factorial = 1; power < TERMS; factorial *= ++power) {
    c = c.map((value, k, all) => (all[k + 1] ?? 0) - value);
    series.push(c[0] / rate / factorial);
  }
  return (width) =>
    series.reduce(
      (sum, term, power) => sum + (power % 2) * Math.abs(term) * 0.02 * width * (width / 5) ** power,
      0,
    );
}

/** Straight from the table of moments, which keeps the rest of the sum engine out of a bundle. */
function sumsAt(points: Float64Array, sources: Distinct, kernel: PolyExpKernel, bandwidth: number) {
  const { c, rate } = poissonForm(kernel);
  const table = new PolyExpTable(sources, rate / bandwidth, c.length);
  return points.map((point) => {
    table.moveTo(point);
    let sum = c[0] * table.tied;
    for (let k = 0; k < 2 * c.length; k++) sum += c[k >> 1] * table.moments[k];
    return sum;
  });
}
