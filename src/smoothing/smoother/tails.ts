// In a sparse tail of x, a bandwidth that suits the rest follows single rows. Such a tail is put on a log scale.
import { extentOf } from '../../numeric/moments.ts';
import { median } from '../../numeric/quantile.ts';
import type { SmoothingKernel } from '../kernels.ts';
import type { SmootherChoice } from './bandwidth.ts';
import { ScaledPoints } from './points.ts';
import { RunFitter } from './run-fitter.ts';

/** Past `start`, x is on a log scale: the window there is wider by one bandwidth for each `scale` of distance. */
export interface Tail {
  start: number;
  /** Negative for the lower tail. */
  scale: number;
}

/** A tail starts where fewer rows than this lie within a bandwidth, or fewer than a share of those at the median. */
const SPARSE = { rows: 30, share: 0.25 };

/** The error on a tail's few rows is noisy, so it stays linear only if the log scale multiplies that by this much. */
const TOLERANCE = 1.05;

type Tails = readonly Tail[] | undefined;

/** The values with each tail on its log scale. Their order is kept. */
export const compressTails = (values: Float64Array, tails: Tails) => mapTails(values, tails, Math.log1p);

/** The inverse of {@link compressTails}. */
export const expandTails = (values: Float64Array, tails: Tails) => mapTails(values, tails, Math.expm1);

function mapTails(values: Float64Array, tails: Tails, map: (excess: number) => number): Float64Array {
  if (!tails) return values;
  const mapped = values.slice();
  for (const { start, scale } of tails) {
    for (let i = 0; i < values.length; i++) {
      const excess = (values[i] - start) / scale;
      if (excess > 0) mapped[i] = start + scale * map(excess);
    }
  }
  return mapped;
}

/** The sparse tails whose rows are predicted no worse, each from the others, on a log scale. */
export function chooseTails(
  { x, y, weights }: ScaledPoints,
  degree: number,
  kernel: SmoothingKernel,
  { bandwidth, central }: SmootherChoice,
): Tail[] | undefined {
  const middle = x[x.length >> 1];
  let nearMiddle = 0;
  for (let i = 0; i < x.length; i++) if (Math.abs(x[i] - middle) <= bandwidth) nearMiddle++;
  if (SPARSE.share * nearMiddle < 1) return undefined;
  const least = Math.ceil(Math.min(SPARSE.rows, SPARSE.share * nearMiddle));
  const tails = [-1, 1].flatMap((sign) => {
    const inward = (rank: number) => x[sign > 0 ? x.length - 1 - rank : rank];
    let count = 0;
    while (Math.abs(inward(count) - inward(count + least)) > 2 * bandwidth) count++;
    const start = inward(count);
    if (!(Math.abs(inward(0) - start) > 2 * bandwidth)) return [];
    if (central && endsSteeply(sign > 0 ? y : y.toReversed(), count)) return [];
    const tail = { start, scale: sign * Math.max(bandwidth, Math.abs(inward(count >> 1) - start) / 2) };
    // Only the tail and the rows beside it are affected.
    const near = Math.min(x.length, count + 20 * least);
    const part = (column: Float64Array) => (sign > 0 ? column.subarray(-near) : column.subarray(0, near));
    const [plain, compressed] = [part(x), compressTails(part(x), [tail])].map((places) => {
      const points = new ScaledPoints({ x: places, y: part(y), weights: weights && part(weights) });
      const fitter = new RunFitter(points, degree, kernel, bandwidth);
      return fitter.leaveOneOut(fitter.runsAt(bandwidth), bandwidth);
    });
    return compressed < TOLERANCE * plain ? [tail] : [];
  });
  return tails.length > 0 ? tails : undefined;
}

/** Whether y ends far beyond its range before the last `count` rows. A wider window would cut across so steep a curve. */
function endsSteeply(y: Float64Array, count: number): boolean {
  const { min, max } = extentOf(y.subarray(0, y.length - count));
  const end = median(y.subarray(-3));
  return Math.max(end - max, min - end) > (max - min) / 2;
}
