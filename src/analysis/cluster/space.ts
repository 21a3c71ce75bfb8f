// The space in which distances are taken: the metric, the scaling and the principal components.
import { growTree, supportOf } from '../../clustering/tree/levels.ts';
import { sampleOf, spacingOf } from '../../clustering/tree/sample.ts';
import { DEFAULT, type Decision, GIVEN } from '../../core/decisions.ts';
import { optionError } from '../../core/options.ts';
import type { Table } from '../../core/table.ts';
import { deviationOf, meanOf, momentsOf } from '../../numeric/moments.ts';
import { crossColumns } from '../../numeric/products.ts';
import { median, quantiles } from '../../numeric/quantile.ts';
import { geographicAxes } from '../../numeric/sphere.ts';
import { standardizationOf } from '../../numeric/standardize.ts';
import { fitKdi } from '../../scaling/kdi.ts';
import { fitStandardizer } from '../../workflow/steps/columnwise.ts';
import type { Stage } from '../../workflow/steps/stage.ts';
import type { ClusterOptions } from './options.ts';

type Chosen<Option extends keyof ClusterOptions> = Decision & {
  option: Option;
  value: NonNullable<ClusterOptions[Option]>;
};

/** Columns whose spreads differ by more than this factor may be in unlike units. Tuned. */
const UNLIKE = 3.5;
/** Up to so many columns may be coordinates, whose spreads differ though their unit does not. */
const MOST_COORDINATES = 3;
/** The columns that count in a wide table. Past twice as many, a radius is sought among so many components. Tuned. */
const COMPONENTS = 16;
/** A robust spread, so that a few wild values cannot squeeze the rest of a column to a point. Tuned among alphas of ½ to 4. */
const KDI = { spread: 'robust', alpha: 2 } as const;

export function chooseMetric(
  data: Table,
  { metric }: ClusterOptions,
  isComposition: boolean,
): Chosen<'metric'> {
  if (isComposition && metric && metric !== 'euclidean')
    throw optionError('metric', "euclidean for compositions, or else pass geometry: 'none'", metric);
  const decide = (value: Chosen<'metric'>['value'], reason: string) => ({
    option: 'metric' as const,
    value,
    reason,
  });
  if (metric) return decide(metric, GIVEN);
  // The medians bear the names out, so that one mistyped latitude is refused and does not change the metric.
  const isGeographic =
    !isComposition &&
    data.columns.length === 2 &&
    geographicAxes(data.withColumns(data.columns.map((column) => Float64Array.of(median(column)))));
  return isGeographic
    ? decide(
        'great-circle',
        'The columns are a latitude and a longitude, so distances are great-circle, in kilometres.',
      )
    : decide('euclidean', DEFAULT);
}

/** Columns that share a unit are left alone, since scaling each would distort the clusters' shapes. */
export function chooseScale(
  data: Table,
  weights: Float64Array | undefined,
  options: ClusterOptions,
): Chosen<'scale'> {
  const decide = (value: Chosen<'scale'>['value'], reason: string) => ({
    option: 'scale' as const,
    value,
    reason,
  });
  const varying = data.columns.filter((column) => column.some((value) => value !== column[0]));
  // In a wide table, what matters is that a few columns do not outweigh all the others.
  const spreads = varying
    .map(spreadOf)
    .sort((a, b) => b - a)
    .slice(0, COMPONENTS);
  if (!(spreads[0] > UNLIKE * spreads[spreads.length - 1])) return decide('none', DEFAULT);
  if (hasRadius(options))
    return decide(
      'none',
      "The columns differ in spread, and the radius is in their own units. To scale them first, pass scale: 'kdi'.",
    );

  const moments = varying.map(momentsOf);
  const offset = moments.reduce(
    (most, each) => Math.max(most, Math.abs(meanOf(each)) / deviationOf(each)),
    0,
  );
  // A tenth of a correlation's standard error: independent columns seldom come so near to none.
  const tolerance = 0.1 / Math.sqrt(data.rowCount);
  if (offset < tolerance && largestCorrelation(varying) < tolerance)
    return decide('none', 'The columns are principal components, so they were not scaled.');
  // Measurements in unlike units are seldom all centred near 0, as scores and embeddings are.
  if (varying.length <= MOST_COORDINATES || offset < 1) {
    const sampled = (table: Table) => sampleOf({ table, weights }, options.seed ?? 0);
    const plain = sampled(data);
    const lead = () =>
      supportOf(growTree(plain)) - supportOf(growTree(sampled(fitKdi(data, KDI).transform(data))));
    // If the second column spreads less than neighbours lie apart, the first would decide alone.
    // A lead within a standard error could be chance.
    if (spreads[1] > spacingOf(plain) && lead() > 1)
      return decide(
        'none',
        'The columns differ in spread, but show their groups better as they are, so they were not scaled.',
      );
  }
  return decide(
    'kdi',
    "The columns differ in spread, so they were scaled with KDI. If they share a unit, pass scale: 'none'.",
  );
}

export function fitScaler(data: Table, scale: Chosen<'scale'>['value']): Stage | undefined {
  if (scale === 'kdi') return fitKdi(data, KDI);
  return scale === 'standardize' ? fitStandardizer(data, {}) : undefined;
}

/** The tree finds its own components and a hyperplane its own direction, but a radius is lost in the noise of many columns. */
export function chooseComponents(
  data: Table,
  method: string,
  options: ClusterOptions,
): Chosen<'components'> | undefined {
  if (options.components) return { option: 'components', value: options.components, reason: GIVEN };
  if (
    !['mean-shift', 'dbscan'].includes(method) ||
    hasRadius(options) ||
    data.columns.length <= 2 * COMPONENTS
  )
    return undefined;
  const reason = `There are many columns, so ${COMPONENTS} principal components were clustered.`;
  return { option: 'components', value: COMPONENTS, reason };
}

const hasRadius = ({ bandwidth, radius }: ClusterOptions) => typeof (bandwidth ?? radius) === 'number';

/** Half the range of the middle 90%, or the standard deviation if that is 0. */
function spreadOf(column: Float64Array): number {
  const [low, high] = quantiles(column, [0.05, 0.95]);
  return high / 2 - low / 2 || deviationOf(momentsOf(column));
}

function largestCorrelation(columns: Float64Array[]): number {
  const products = crossColumns(columns, columns, standardizationOf(columns.map(momentsOf)));
  const largest = products.reduce(
    (most, each, at) => (at % (columns.length + 1) ? Math.max(most, Math.abs(each)) : most),
    0,
  );
  return largest / columns[0].length;
}
