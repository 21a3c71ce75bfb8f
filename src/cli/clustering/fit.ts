import { type DbscanModel, planDbscan } from '../../clustering/dbscan.ts';
import { type MeanShiftModel, planMeanShift } from '../../clustering/mean-shift.ts';
import { completeTable, requireRows } from '../../core/checks.ts';
import { KernelkitError } from '../../core/errors.ts';
import type { Plan } from '../../core/plan.ts';
import type { Table } from '../../core/table.ts';
import { deviationOf, momentsOf } from '../../numeric/moments.ts';
import { quantiles } from '../../numeric/quantile.ts';
import { planHyperplane } from '../../pursuit/hyperplane.ts';
import type { HyperplaneModel } from '../../pursuit/hyperplane-model.ts';
import { fitKdi } from '../../scaling/kdi.ts';
import type { KdiOptions } from '../../scaling/options.ts';
import { PipelineModel } from '../../workflow/pipeline-model.ts';
import type { Stage } from '../../workflow/stage.ts';
import { fitStandardizer } from '../../workflow/steps/columnwise.ts';
import { type ClusterContext, FLAGS_OF, METHODS, type Method } from './flags.ts';

export type Clusterer = MeanShiftModel | DbscanModel | HyperplaneModel;
type Scale = NonNullable<ClusterContext['flags']['scale']>;

export interface Clustered {
  clusterer: Clusterer;
  scale: Scale;
  /** What is saved: the clusterer, after its scaling if it has one. */
  model: Clusterer | PipelineModel;
  /** The columns as the clusterer saw them. */
  scaled: Table;
}

const PLANS = { 'mean-shift': planMeanShift, dbscan: planDbscan, hyperplane: planHyperplane };

/** Columns whose spreads differ by more than this factor are taken to be in unlike units. */
const UNLIKE = 3.5;
/** DBSCAN is tried if mean shift agrees with the density's peaks less than this, and must beat it by the margin. */
const ROUND = 0.92;
const MARGIN = 0.05;

/** The methods that the flags allow, in the order of preference. */
export function methodsOf({ flags, options }: ClusterContext): Method[] {
  const given = Object.keys({ ...flags, ...options }).filter((name) =>
    METHODS.some((method) => FLAGS_OF[method].includes(name)),
  );
  const named = flags.method ? [flags.method] : METHODS;
  const strayOf = (method: Method) => given.find((name) => !FLAGS_OF[method].includes(name));
  const allowed = named.filter((method) => !strayOf(method));
  if (allowed.length > 0) return allowed;
  const stray = strayOf(named[0]) as string;
  const owners = METHODS.filter((method) => FLAGS_OF[method].includes(stray)).join(' or ');
  throw new KernelkitError(
    'invalid-option',
    `Option ${stray} is for ${owners}, not ${named[0]}. Leave it out or change option method.`,
  );
}

/** Scales the columns and clusters the rows, by the first of `methods` unless DBSCAN is allowed and far better. */
export async function fitClusters(
  context: ClusterContext,
  data: Table,
  methods: Method[],
  weights: Float64Array | undefined,
  given: Scale | undefined,
): Promise<Clustered> {
  requireRows(completeTable(data));
  const scale = given ?? defaultScale(context, data, methods[0]);
  const scaler = fitScaler(data, scale);
  const scaled = scaler?.transform?.(data) ?? data;
  const fit = (method: Method) => {
    const options = { ...context.options, ...(weights && method !== 'hyperplane' && { weights }) };
    return context.run(PLANS[method](scaled, options as object) as Plan<Clusterer>);
  };
  let clusterer = await fit(methods[0]);
  if (methods.indexOf('dbscan') > 0 && agreementOf(clusterer) < ROUND) {
    const rival = await fit('dbscan');
    if (agreementOf(rival) > agreementOf(clusterer) + MARGIN) {
      context.note('The clusters are not round, so DBSCAN took the place of mean shift. See option method.');
      clusterer = rival;
    }
  }
  const model = scaler ? new PipelineModel(data, [scaler, clusterer], clusterer.warnings) : clusterer;
  return { clusterer, scale, model, scaled };
}

function agreementOf(clusterer: Clusterer): number {
  return (clusterer.kind !== 'hyperplane' && clusterer.candidates[0]?.agreement) || 1;
}

/** Columns that share a unit are left alone, since scaling each would distort the clusters' shapes. */
function defaultScale(context: ClusterContext, data: Table, method: Method): Scale {
  const spreads = data.columns
    .map((column) => middleRange(column) || deviationOf(momentsOf(column)))
    .filter(Boolean);
  if (method === 'hyperplane' || !(Math.max(...spreads) > UNLIKE * Math.min(...spreads))) return 'none';
  const { bandwidth, radius } = context.options;
  if (typeof (bandwidth ?? radius) !== 'number') {
    context.note(
      'The columns differ in spread, so they were scaled with KDI. If they share a unit, pass scale: "none".',
    );
    return 'kdi';
  }
  context.warn(
    'The columns differ in spread, and the radius is in the file\'s units. To scale them first, pass scale: "kdi".',
  );
  return 'none';
}

function fitScaler(data: Table, scale: Scale): Stage | undefined {
  if (scale !== 'kdi') return scale === 'standard' ? fitStandardizer(data, {}) : undefined;
  return fitKdi(data, kdiOptionsFor(data));
}

/** A few wild values would set the usual bandwidth, and squeeze the rest of their column to a point. */
export function kdiOptionsFor({ columns }: Table): KdiOptions {
  const wild = columns.some((column) => deviationOf(momentsOf(column)) > (middleRange(column) || Infinity));
  return wild ? { spread: 'robust', alpha: 2 } : {};
}

function middleRange(column: Float64Array): number {
  const [low, high] = quantiles(column, [0.05, 0.95]);
  return high - low;
}
