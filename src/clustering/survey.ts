import type { Table } from '../core/table.ts';
import { median } from '../numeric/quantile.ts';
import { keepVaried, sampleRows } from '../numeric/sample-rows.ts';
import { MAX_NEIGHBOURS, withIndex } from '../numeric/spatial-index.ts';
import { type HistogramScale, histogramScale } from '../smoothing/histogram-scale.ts';
import { densityPeaks } from './density-peaks.ts';
import { numberBySize, type Rows } from './points.ts';
import { spreadTies, thinRepeats } from './untie.ts';
import { radiusAt } from './valleys.ts';

/** What a sample of the rows shows of their clusters, before any radius is chosen. */
export interface Survey {
  histogram: HistogramScale;
  /** The sampled rows, ascending, and their values. */
  rows: Int32Array;
  sample: Table;
  /** The significant density peak that each sampled row belongs to, numbered from 0. */
  peaks: Int32Array;
  peakCount: number;
  /** From 0 to 1: how surely each sampled row belongs to its peak, and not to the background. */
  membership: Float64Array;
  /** A radius so small that it leaves most rows apart. */
  finest: number;
  /** The peaks that only firm valleys part, if they are fewer but more than one. */
  firm: Pick<Survey, 'peaks' | 'peakCount'> | undefined;
}

/** How a clustering of the sample differs from its peaks. Each share runs from 0, no fault, to 1. */
export interface Faults {
  /** For the average row, the share of its peak that is outside its cluster. It falls as the radius grows. */
  split: number;
  /** The share of its cluster that is from other peaks, over that share in a single cluster. It rises. */
  merged: number;
}

/** Rows in the sample. In many columns a tree saves little, so the sample shrinks to hold the cost of its pairs. */
const sampleSize = (width: number) => Math.round(Math.max(2000, 5000 * Math.min(1, Math.sqrt(8 / width))));
/** A row begins to count as background where its neighbours are this many times further than is usual in its peak. */
const FRINGE = 2;
const FRINGE_LEVEL = 8;
/** If more than this share of the rows are this many times further, they are a background and not tails. */
const BACKGROUND_SHARE = 0.08;
const BACKGROUND = 3;

/** Surveys the rows. Gives nothing if they are all equal. */
export function surveyRows({ table, weights }: Rows, seed: number): Survey | undefined {
  const histogram = histogramScale(table, { weights, seed });
  if (histogram.candidates.length === 0) return undefined;
  const drawn = sampleRows(table.rowCount, sampleSize(table.columns.length), seed, weights);
  const rows = keepVaried(table.columns, thinRepeats(table, drawn, seed), weights);
  const sample = table.take(rows);
  const neighbours = withIndex(
    { columns: spreadTies(sample, seed), unit: histogram.candidates[0].scale },
    (index) => index.neighbours(Math.min(MAX_NEIGHBOURS, rows.length)),
  );
  const groups = densityPeaks(neighbours);
  const { labels: peaks, sizes } = numberBySize(groups.significant);
  const firm = numberBySize(groups.firm);
  const firmCount = firm.sizes.length;
  const radiiAt = (level: number) =>
    Float64Array.from(rows, (_, i) => radiusAt(neighbours, i, Math.min(level, rows.length)));
  const radii = radiiAt(FRINGE_LEVEL);
  const usual = sizes.map((_, peak) => median(radii.filter((_, i) => peaks[i] === peak)));
  return {
    histogram,
    rows,
    sample,
    peaks,
    peakCount: sizes.length,
    membership: membershipOf(radii.map((radius, i) => radius / usual[peaks[i]])),
    finest: Math.max(median(radiiAt(2)), histogram.scales[0] / 2 ** 8),
    firm:
      firmCount > 1 && firmCount < sizes.length ? { peaks: firm.labels, peakCount: firmCount } : undefined,
  };
}

/** From each row's sparseness: its neighbours' distance over the usual one in its peak. */
function membershipOf(sparseness: Float64Array): Float64Array {
  const isFar = (ratio: number) => ratio > BACKGROUND;
  const hasBackground = sparseness.filter(isFar).length > BACKGROUND_SHARE * sparseness.length;
  return sparseness.map((ratio) =>
    hasBackground && isFar(ratio) ? 0 : Math.min(1, (FRINGE / ratio) ** 4 || 1),
  );
}

/** Compares labels of the sampled rows with the peaks, by the BCubed measure. Noise shares a cluster with nothing. */
export function faultsOf({ peaks, peakCount, membership }: Survey, labels: Int32Array): Faults {
  const ofPeak = new Float64Array(peakCount);
  const ofCluster = new Map<number, number>();
  const ofBoth = new Map<number, number>();
  let total = 0;
  for (let i = 0; i < labels.length; i++) {
    if (membership[i] === 0) continue;
    total += membership[i];
    ofPeak[peaks[i]] += membership[i];
    if (labels[i] < 0) continue;
    const cell = labels[i] * peakCount + peaks[i];
    ofCluster.set(labels[i], (ofCluster.get(labels[i]) ?? 0) + membership[i]);
    ofBoth.set(cell, (ofBoth.get(cell) ?? 0) + membership[i]);
  }
  let [together, merged] = [0, 0];
  for (const [cell, weight] of ofBoth) {
    together += (weight * weight) / ofPeak[cell % peakCount];
    merged += weight * (1 - weight / (ofCluster.get(Math.floor(cell / peakCount)) as number));
  }
  const mergedInOne = ofPeak.reduce((sum, weight) => sum + weight * (1 - weight / total), 0);
  return {
    split: Math.max(0, 1 - together / total),
    merged: peakCount > 1 ? Math.min(1, merged / mergedInOne) : 0,
  };
}
