import { toDigits } from '../../core/errors.ts';
import { sampleRows } from '../../core/sample-rows.ts';
import { gather } from '../../core/table.ts';
import { type Covariance, inRanges } from '../covariance.ts';
import { boundsOf, type Metric } from './sites.ts';

/** The residuals' semivariance among the pairs of sites at about one distance. */
export interface Lag {
  /** The pairs' mean distance. Under anisotropy, distances across the longest range are stretched to match it. */
  distance: number;
  semivariance: number;
  pairs: number;
}

/** A covariance, beside the sample variogram that it should follow. */
export interface Variogram extends Covariance {
  lags: readonly Lag[];
}

/** gstat's defaults: 15 lags, up to a third of the diagonal. */
const [LAGS, DIAGONAL_SHARE] = [15, 1 / 3];
/** Every Matérn model here has reached its sill by this many ranges. */
const MOST_RANGES = 10;
/** These make a million pairs. */
const MOST_SITES = 1400;

/** Matheron's estimator, on a sample of the sites. Lags without pairs are left out. */
export function sampleVariogram(
  positions: readonly Float64Array[],
  residuals: Float64Array,
  covariance: Covariance,
): Lag[] {
  const rows = sampleRows(residuals.length, MOST_SITES);
  const values = gather(residuals, rows);
  const [x, y, z] = inRanges(positions, covariance).map((column) => gather(column, rows));
  const cutoff = Math.min(MOST_RANGES, 2 * DIAGONAL_SHARE * boundsOf([x, y, z]).radius);
  const [distances, squares, pairs] = [0, 1, 2].map(() => new Float64Array(LAGS));
  for (let j = 1; j < rows.length; j++) {
    for (let i = 0; i < j; i++) {
      const distance = Math.sqrt((x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2 + (z[i] - z[j]) ** 2);
      const lag = Math.floor((LAGS * distance) / cutoff);
      if (!(lag < LAGS)) continue;
      distances[lag] += distance;
      squares[lag] += (values[i] - values[j]) ** 2;
      pairs[lag]++;
    }
  }
  return Array.from(pairs, (count, lag) => ({
    distance: (covariance.range * distances[lag]) / count,
    semivariance: squares[lag] / (2 * count),
    pairs: count,
  })).filter((lag) => lag.pairs > 0);
}

export function describeCovariance({ variogram, metric }: { variogram: Covariance; metric: Metric }): string {
  const [nugget, sill, range] = [variogram.nugget, variogram.sill, variogram.range].map((value) =>
    toDigits(value),
  );
  const { angle, ratio } = variogram.anisotropy ?? {};
  const direction =
    angle === undefined ? '' : ` towards ${Math.round(angle)}° and ${ratio?.toFixed(2)} of that across`;
  return `Matérn covariance of smoothness ${variogram.smoothness}: nugget ${nugget}, partial sill ${sill}, range ${range}${metric === 'great-circle' ? ' km' : ''}${direction}`;
}
