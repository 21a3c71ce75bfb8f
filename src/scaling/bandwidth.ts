// From alpha and the spread to a column's bandwidth.
import { deviationOf } from '../numeric/moments.ts';
import { NORMAL_IQR, spreadOf } from '../smoothing/sample.ts';
import { MOST_PIECES } from './curves/curve.ts';
import { cellWidthFor, LARGEST_KEY, REACH } from './curves/gaussian.ts';
import { TERMS } from './curves/polynomials.ts';
import type { Digest } from './digest.ts';
import type { KdiSettings } from './options.ts';

type Shape = Pick<KdiSettings, 'spread' | 'kernel'>;

/** A bandwidth takes under four pieces, and rounding each kernel's reach up to whole cells adds at most an eighth. */
const MOST_BANDWIDTHS = MOST_PIECES / 4.5;
/** Cells up to this many are gathered in one pass, and wider ones made from them. */
const MOST_TRIAL_CELLS = 65_536;

/** The least bandwidths of a summary, in cell widths. A poly-exponential kernel's kink needs finer cells. */
export function leastBandwidth({ resolution }: Digest, kernel: KdiSettings['kernel']): number {
  return (kernel === 'gaussian' ? 2 : 64) * resolution;
}

/** Alpha times the column's spread; 0 for a constant or empty column. */
export function bandwidthOf(digest: Digest, alpha: number, { spread, kernel }: Shape): number {
  const deviation = deviationOf(digest.moments);
  if (deviation === 0) return 0;
  if (spread === 'sd' || alpha === 0 || alpha === Infinity) return alpha * deviation;
  if (spread === 'robust') return alpha * spreadOf({ deviation, iqr: digest.iqr() }, NORMAL_IQR);
  const [least, most] = digest.iqrBounds();
  const settled = most === 0 || (least > 0 && halved(deviation, least) === halved(deviation, most));
  // A summary that finds both quartiles at one point of a cell cannot tell that they are equal.
  const iqr = settled ? most : digest.iqr() || (digest.resolution && most);
  const served = Math.min(alpha * deviation, leastBandwidth(digest, kernel));
  return Math.max(served, defaultBandwidth(digest, alpha, iqr));
}

/** Whether a summary's cells leave it open that the values themselves would give another bandwidth. */
export function isInDoubt(digest: Digest, alpha: number, shape: Shape): boolean {
  if (digest.resolution === 0 || shape.spread === 'sd' || alpha === Infinity) return false;
  if (shape.spread === 'robust') return true;
  const bandwidth = bandwidthOf(digest, alpha, shape);
  return digest.iqrBounds().some((iqr) => defaultBandwidth(digest, alpha, Math.max(0, iqr)) !== bandwidth);
}

/**
 * The default spread is the standard deviation, halved until it is nearest the robust spread. Whole halvings need the
 * quartiles only roughly, so a summary finds as many as the values do. They stop short of a large curve.
 */
function defaultBandwidth(digest: Digest, alpha: number, iqr: number): number {
  const deviation = deviationOf(digest.moments);
  const spread = halved(deviation, iqr);
  if (spread === deviation) return alpha * deviation;
  let least = spread * 2 ** Math.floor(Math.log2(alpha));
  while (least > 0 && least < alpha * deviation && !hasSmallCurve(digest, least)) least *= 2;
  return Math.min(alpha * deviation, Math.max(alpha * spread, least));
}

function halved(deviation: number, iqr: number): number {
  // Past the least ratio, cells could not be numbered.
  const ratio = spreadOf({ deviation, iqr }, NORMAL_IQR) / deviation;
  return deviation * 2 ** Math.round(Math.log2(Math.max(ratio, 1 / LARGEST_KEY)));
}

/** Whether the kernels cover few bandwidths. Measured between the cells' means, that hardly depends on the cells. */
function hasSmallCurve(digest: Digest, bandwidth: number): boolean {
  const { min, max } = digest.moments;
  const width = Math.max(cellWidthFor(bandwidth), digest.resolution);
  if (Math.max(-min, max) / width >= LARGEST_KEY) return false;
  if (max - min <= MOST_BANDWIDTHS * bandwidth) return true;
  const cells = digest.cells(width, Math.min(digest.moments.count, MOST_TRIAL_CELLS));
  if (!cells) return false;
  const { keys, moments } = cells;
  const offset = (cell: number) => moments[cell * TERMS + 1] / moments[cell * TERMS];
  let covered = 0;
  for (let cell = 1; cell < keys.length; cell++) {
    const gap = keys[cell] - keys[cell - 1] + offset(cell) - offset(cell - 1);
    covered += Math.min((gap * width) / bandwidth, 2 * REACH);
  }
  return covered <= MOST_BANDWIDTHS;
}
