import type { Table } from '../core/table.ts';
import { median } from '../numeric/quantile.ts';
import { keepVaried, sampleRows } from '../numeric/sample-rows.ts';
import type { Neighbours } from '../numeric/spatial-index.ts';
import { type HistogramScale, histogramScale } from '../smoothing/histogram/scale.ts';
import { type Numbered, numberBySize, type Rows } from './points.ts';
import { densityPeaks } from './survey/density-peaks.ts';
import { spreadTies, thinRepeats } from './survey/untie.ts';
import { radiiAt, terrainOf } from './survey/valleys.ts';

/** What a sample of the rows shows of their clusters, before any radius is chosen. */
export interface Survey {
  histogram: HistogramScale;
  /** The sampled rows, ascending, and their values. */
  rows: Int32Array;
  sample: Table;
  /** The sample's nearest neighbours, unless they were found with its ties spread. */
  neighbours: Neighbours | undefined;
  /** The number of density peaks that chance does not explain. */
  peakCount: number;
  /** The peak of each sampled row, or −1 for background, as judges from lenient to strict see them. */
  views: Numbered[];
  /** The radius that holds `count` sampled rows, or as many as are known, about the typical one. */
  radiusFor(count: number): number;
  /** The factor by which a radius must grow to hold twice the rows: √2 in a plane, and less in more dimensions. */
  doubling: number;
}

/** How a clustering of the sample differs from its peaks. Each share runs from 0, no fault, to 1. */
export interface Faults {
  /** For the average row, the share of its peak that is outside its cluster. It falls as the radius grows. */
  split: number;
  /** The share of its cluster that is from other peaks, over that share in a single cluster. It rises. */
  merged: number;
}

/** Rows in the sample. In many columns a tree saves little, so the sample shrinks to hold the cost of its pairs. */
const sampleSize = (width: number) => Math.round(Math.max(1000, 5000 * Math.min(1, Math.sqrt(8 / width))));
/**
 * The depths, in standard errors past chance, that the judges ask of a valley. A doubtful valley so counts
 * for less than a sure one, and no single verdict decides the radius.
 */
const DEPTHS = [-0.5, 0, 0.5, 1.5];
/** A row is background if its neighbours are this many times further than is usual in its peak. */
const backgroundRatio = (width: number) => (width > 1 ? 4 : 16);

/** Surveys the rows. Gives nothing if they are all equal. */
export function surveyRows({ table, weights }: Rows, seed: number): Survey | undefined {
  const histogram = histogramScale(table, { weights, seed });
  if (histogram.candidates.length === 0) return undefined;
  const drawn = sampleRows(table.rowCount, sampleSize(table.columns.length), seed, weights);
  const rows = keepVaried(table.columns, thinRepeats(table, drawn, seed), weights);
  const sample = table.take(rows);
  const untied = spreadTies(sample, seed);
  const terrain = terrainOf(untied, histogram.candidates[0].scale);
  const { neighbours } = terrain;
  const groupings = densityPeaks(terrain, DEPTHS);
  const { labels: peaks, sizes } = numberBySize(groupings[DEPTHS.indexOf(0)]);
  const radii = radiiAt(neighbours, 8);
  const members = Array.from(sizes, (): number[] => []);
  for (let row = 0; row < rows.length; row++) members[peaks[row]].push(radii[row]);
  const limits = members.map((each) => backgroundRatio(untied.length) * median(each));
  const viewOf = (groups: Int32Array) =>
    numberBySize(groups.map((group, row) => (radii[row] > limits[peaks[row]] ? -1 : group)));
  return {
    histogram,
    rows,
    sample,
    neighbours: untied.every((column, j) => column === sample.columns[j]) ? neighbours : undefined,
    peakCount: sizes.length,
    // Once one valley is beyond chance, a judge who sees none has no say. Until then, no other has.
    views: sizes.length > 1 ? groupings.map(viewOf).filter((view) => view.sizes.length > 1) : [viewOf(peaks)],
    doubling: Math.max(
      2 ** (1 / 16),
      Math.min(Math.SQRT2, median(radiiAt(neighbours, 16)) / median(radii) || 1),
    ),
    radiusFor: (count) => Math.max(median(radiiAt(neighbours, count)), histogram.scales[0] / 2 ** 8),
  };
}

/**
 * Compares labels of the sampled rows with the peaks, by the BCubed measure, averaged over the views. Noise
 * shares a cluster with nothing, and background that is in a cluster counts as merged.
 */
export function faultsOf({ views, peakCount }: Survey, labels: Int32Array): Faults {
  // The first view is the finest, and each of its peaks lies within one peak of any other.
  const [finest] = views;
  const { cells, totals, background } = crossTabulate(labels, finest);
  const total = finest.sizes.reduce((sum, size) => sum + size);
  let [together, merged] = [0, 0];
  for (const { labels: peaks, sizes } of views) {
    const mergedInOne = sizes.reduce((sum, size) => sum + size * (1 - size / total), 0) || 1;
    const shared = new Map<number, number>();
    for (const { row, count } of cells) {
      const key = labels[row] * sizes.length + peaks[row];
      shared.set(key, (shared.get(key) ?? 0) + count);
    }
    for (const [key, count] of shared) {
      together += count ** 2 / sizes[key % sizes.length];
      merged += (count * (1 - count / totals[Math.floor(key / sizes.length)])) / mergedInOne;
    }
  }
  return {
    split: Math.max(0, 1 - together / total / views.length),
    merged: peakCount > 1 ? Math.min(1, merged / views.length + background / labels.length) : 0,
  };
}

/** The rows in each pair of a cluster and a peak, with one of them; in each cluster; and of background in any. */
function crossTabulate(labels: Int32Array, { labels: peaks, sizes }: Numbered) {
  const cells = new Map<number, { row: number; count: number }>();
  let background = 0;
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] < 0) continue;
    const key = labels[row] * sizes.length + peaks[row];
    const cell = cells.get(key);
    if (peaks[row] < 0) background++;
    else if (cell) cell.count++;
    else cells.set(key, { row, count: 1 });
  }
  const totals: number[] = [];
  for (const { row, count } of cells.values()) totals[labels[row]] = (totals[labels[row]] ?? 0) + count;
  return { cells: [...cells.values()], totals, background };
}
