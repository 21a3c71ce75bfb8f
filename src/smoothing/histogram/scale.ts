import * as v from 'valibot';
import { completeTable, requireRows, toWeights } from '../../core/checks.ts';
import type { Data } from '../../core/columns.ts';
import { toTable } from '../../core/input.ts';
import { described, list, parseOptions, positive, seed, whole } from '../../core/options.ts';
import { keepVaried, sampleRows } from '../../core/sample-rows.ts';
import type { Sample } from '../sample.ts';
import { type HistogramCurve, histogramCurve, SCALES_PER_OCTAVE } from './counts.ts';

/** A bin side at which the slope of H(s) jumps upward. */
export interface CriticalScale {
  /** In data units. */
  scale: number;
  /** The root of the second derivative of smoothed log H against log s, discounted at both ends of the curve. */
  strength: number;
}

/** A critical scale, and the bandwidth that it suggests. */
export interface ScaleCandidate extends CriticalScale {
  /** `alpha` × `scale`: the radius of a flat window. */
  bandwidth: number;
}

/** The curve H(s) and its critical scales. Both are empty if all the rows are equal. */
export interface HistogramScale extends HistogramCurve {
  /** At most six, strongest first. */
  candidates: ScaleCandidate[];
}

export interface HistogramScaleOptions {
  /** The ratio of a bandwidth to its critical scale, above 0 and at most 1. 0.7 by default. */
  alpha?: number;
  /** A weight for each row. Whole weights count as repeated rows. */
  weights?: ArrayLike<number>;
  /** The most rows that are counted. Of more, an evenly spread sample is taken. 20,000 by default. */
  sampleSize?: number;
  /** Seeds the sample and the offsets of the grids. 0 by default. */
  seed?: number;
}

/** The default ratio of a flat window's radius to its critical scale. Tuned on the development sets, as are the smoothing and the discount below. */
const ALPHA = 0.7;
/** The default limit on the rows that are counted. A budget. */
const SAMPLE_SIZE = 20_000;
/** The standard deviation, in steps of the curve, of the Gaussian that smooths log H. */
const SMOOTHING = 2;
/** About as many as a search tries. */
const MOST_CANDIDATES = 6;
/** Every curve levels off at one bin, so a bend counts only where H is at least this: two bins in most grids. */
const FEWEST_BINS = 1.8;

const entries = {
  alpha: v.optional(described(v.pipe(positive, v.maxValue(1)), 'a number above 0 and at most 1'), ALPHA),
  weights: v.optional(list),
  sampleSize: v.optional(whole(2), SAMPLE_SIZE),
  seed,
};

/**
 * The scales at which the data have structure. H(s) is the number of bins of side s that hold more points
 * than the average bin, and a critical scale is where the slope of log H against log s jumps upward. Memory
 * is linear in the rows, for any number of columns.
 *
 * @example histogramScale(points).candidates[0].bandwidth
 */
export function histogramScale(data: Data, options: HistogramScaleOptions = {}): HistogramScale {
  const { alpha, weights, sampleSize, seed } = parseOptions(entries, options);
  const table = completeTable(toTable(data));
  requireRows(table);
  const given = weights && toWeights(weights, table.rowCount);
  const rows = keepVaried(table.columns, sampleRows(table.rowCount, sampleSize, seed, given), given);
  const curve = histogramCurve(table.take(rows).columns, seed);
  const candidates = criticalScales(curve, rows.length).map(({ scale, strength }) => ({
    scale,
    bandwidth: alpha * scale,
    strength,
  }));
  return { ...curve, candidates };
}

/** The strongest peaks of the curve's second derivative, strongest first. A curve with none gives its middle. */
function criticalScales({ scales, counts }: HistogramCurve, pointCount: number): CriticalScale[] {
  const last = scales.length - 1;
  const logs = counts.map((count) => Math.log2(Math.max(1, count)));
  const bends = logs.map((_, at) => {
    let bend = 0;
    for (let step = -4 * SMOOTHING; step <= 4 * SMOOTHING; step++) {
      const i = at + step;
      if (i < 1 || i >= last) continue;
      bend += (logs[i - 1] - 2 * logs[i] + logs[i + 1]) * Math.exp(-0.5 * (step / SMOOTHING) ** 2);
    }
    return (bend * SCALES_PER_OCTAVE ** 2) / (SMOOTHING * Math.sqrt(2 * Math.PI));
  });
  const peaks = Array.from(scales.keys())
    .filter(
      (at) =>
        counts[at] >= FEWEST_BINS && bends[at] > Math.max(0, bends[at - 1]) && bends[at] >= bends[at + 1],
    )
    .sort((a, b) => bends[b] - bends[a])
    .slice(0, MOST_CANDIDATES)
    .map((at) => {
      // A bend says little about clusters where one bin holds nearly everything, or far more than √n bins count.
      const discount = (1 - 1 / counts[at]) ** 4 / (1 + (counts[at] ** 2 / pointCount) ** 2);
      return { scale: scales[at], strength: Math.sqrt(bends[at]) * discount };
    })
    .sort((a, b) => b.strength - a.strength);
  return peaks.length > 0 || last < 0 ? peaks : [{ scale: scales[last >> 1], strength: 0 }];
}

/** The rule `'histogram-scale'`: the standard deviation of a bin whose side is the strongest bandwidth. */
export function histogramScaleBandwidth({ values, weights, counts, size }: Sample): number {
  const repeats = counts ? weights?.map((weight) => Math.round((weight * size) / values.length)) : weights;
  return histogramScale(values, { weights: repeats }).candidates[0].bandwidth / Math.sqrt(12);
}
