import { sampleRows } from '../../core/sample-rows.ts';
import type { Table } from '../../core/table.ts';
import { largestEntry } from '../../numeric/eigen.ts';
import { principalComponents } from '../../numeric/principal-components.ts';
import { multiplyColumns } from '../../numeric/products.ts';
import { dot, sumOf } from '../../numeric/vectors.ts';
import { evaluate, toExpansion } from '../gram/expansion.ts';
import { type FeatureMap, fitFeatureMap, toKernelFunction } from '../gram/nystrom.ts';
import { kernelTrace, mappedBlocks, type Space } from '../gram/space.ts';
import { type Axes, noVariance, positivePairs, toLoadings, weighRows } from './axes.ts';
import { type FeatureAxes, featureAxes } from './feature-axes.ts';
import { type ScoredAxes, singlePrecisionAxes } from './single-precision-axes.ts';

/**
 * The axes are sought among as many rows as have this many kernel values, which take 1 GB in 32 bits. That is at least
 * ten rows to a landmark, and 250 at rank 1,000, so the draw of the rows matters far less than that of the landmarks.
 */
const MOST_VALUES = 2.5e8;

/** The principal axes of a Nyström map's features. */
export function approximateAxes(
  table: Table,
  space: Space,
  { components, rank, seed }: { components: number; rank: number; seed: number },
  mostValues = MOST_VALUES,
): Axes {
  const rows = sampleRows(table.rowCount, Math.floor(mostValues / rank), seed);
  const sample = rows.length < table.rowCount ? table.take(rows) : table;
  const map = fitFeatureMap(sample, space, rank, seed);
  if (map.width === 0) throw noVariance();
  const count = Math.min(components, map.width);
  const trace = kernelTrace(table, space);
  const sampleTrace = (trace * sample.rowCount) / table.rowCount;
  const quick = singlePrecisionAxes(sample, map, count);
  const found = quick ?? featureAxes(sample, map, count, sampleTrace);
  const { values, vectors, means, scores, sums } =
    quick && sample === table
      ? quick
      : scoreRows(table, map, { ...found, ...positivePairs(found, sampleTrace) }, sample !== table);
  const signed = (columns: Float64Array[]) =>
    columns.map((column, k) => (largestEntry(scores[k]) > 0 ? column : column.map((x) => -x)));
  return {
    expansion: expand(table, map, signed(vectors), means),
    eigenvalues: values,
    // The variance that the landmarks miss counts too.
    total: Math.max(trace - table.rowCount * dot(means, means), sumOf(values)),
    scores: signed(scores),
    loadings: toLoadings(signed(sums), scores),
  };
}

function expand(table: Table, map: FeatureMap, directions: Float64Array[], means: Float64Array) {
  const functions = directions.map((direction) => toKernelFunction(map, direction, -dot(direction, means)));
  return toExpansion(table, map, functions);
}

function scoreRows(table: Table, map: FeatureMap, axes: FeatureAxes, isFromSample: boolean): ScoredAxes {
  const scores = evaluate(expand(table, map, axes.vectors, axes.means), table);
  const scored = isFromSample ? realign(axes, scores) : { ...axes, scores };
  return { ...scored, sums: weighRows(mappedBlocks(table, map), map.centres.length, scored.scores) };
}

/** Shifts and turns a sample's axes within their span, so that the scores of all rows are centred and uncorrelated. */
function realign({ vectors, means }: FeatureAxes, first: Float64Array[]): Omit<ScoredAxes, 'sums'> {
  const { directions, centres } = principalComponents(first);
  const scores = multiplyColumns(first, directions, { centres });
  const [shift] = multiplyColumns(vectors, centres);
  return {
    values: Float64Array.from(scores, (score) => dot(score, score)),
    vectors: multiplyColumns(vectors, directions),
    means: means.map((mean, j) => mean + shift[j]),
    scores,
  };
}
