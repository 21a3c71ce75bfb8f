import { type DbscanModel, planDbscan } from '../../clustering/dbscan.ts';
import { type MeanShiftModel, planMeanShift } from '../../clustering/mean-shift.ts';
import { type CompositionOptions, fitComposition } from '../../composition/model.ts';
import { completeTable, requireRows } from '../../core/checks.ts';
import { KernelkitError } from '../../core/errors.ts';
import type { Plan } from '../../core/plan.ts';
import type { Table } from '../../core/table.ts';
import { deviationOf, momentsOf } from '../../numeric/moments.ts';
import { quantiles } from '../../numeric/quantile.ts';
import type { HyperplaneModel } from '../../pursuit/hyperplane/model.ts';
import { planHyperplane } from '../../pursuit/hyperplane.ts';
import { fitKdi } from '../../scaling/kdi.ts';
import type { KdiOptions } from '../../scaling/options.ts';
import { PipelineModel } from '../../workflow/pipeline/model.ts';
import { fitStandardizer } from '../../workflow/steps/columnwise.ts';
import { fitPca } from '../../workflow/steps/pca.ts';
import type { Stage } from '../../workflow/steps/stage.ts';
import { type ClusterContext, FLAGS_OF, METHODS, type Method } from './flags.ts';

export type Clusterer = MeanShiftModel | DbscanModel | HyperplaneModel;
type Scale = NonNullable<ClusterContext['flags']['scale']>;

export interface Clustered {
  clusterer: Clusterer;
  /** The map of compositions, if the rows are such. */
  map: CompositionOptions | undefined;
  scale: Scale;
  /** How many principal components took the columns' place, if any did. */
  components: number | undefined;
  /** What is saved: the clusterer, after any map, scaling and components. */
  model: Clusterer | PipelineModel;
  /** The columns as the clusterer saw them. */
  scaled: Table;
}

interface Request {
  methods: Method[];
  weights: Float64Array | undefined;
  map?: CompositionOptions;
  scale: Scale | undefined;
  /** Options in place of the command's. */
  overrides?: object;
}

const PLANS = { 'mean-shift': planMeanShift, dbscan: planDbscan, hyperplane: planHyperplane };

/** Columns whose spreads differ by more than this factor are taken to be in unlike units. */
const UNLIKE = 3.5;
/** By how much DBSCAN must agree better with the density's peaks than mean shift, which labels every row. */
const MARGIN = 0.04;
/** In more columns than this, noise swamps the distances, so some principal components are clustered. */
const WIDE = 32;
const COMPONENTS = 16;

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
  { methods, weights, map, scale: given, overrides }: Request,
): Promise<Clustered> {
  requireRows(completeTable(data));
  const mapper = map && fitComposition(data, map);
  const mapped = mapper?.transform(data) ?? data;
  const scale = given ?? (map ? 'none' : defaultScale(context, data, methods[0]));
  const scaler = fitScaler(mapped, scale);
  const full = scaler?.transform?.(mapped) ?? mapped;
  const components = context.flags.components ?? defaultComponents(context, data, methods[0]);
  const reducer = components === undefined ? undefined : fitPca(full, { components });
  const scaled = reducer?.transform?.(full) ?? full;
  const fit = (method: Method) => {
    const options = {
      ...context.options,
      ...overrides,
      ...(weights && method !== 'hyperplane' && { weights }),
    };
    return context.run(PLANS[method](scaled, options as object) as Plan<Clusterer>);
  };
  let clusterer = await fit(methods[0]);
  if (methods.indexOf('dbscan') > 0 && agreementOf(clusterer) < 1 - MARGIN) {
    const rival = await fit('dbscan');
    if (rival.labels.includes(1) && agreementOf(rival) > agreementOf(clusterer) + MARGIN) {
      context.note(
        "DBSCAN matches the density's peaks better, so it took the place of mean shift. See option method.",
      );
      clusterer = rival;
    }
  }
  const steps = [mapper, scaler, reducer].filter((step) => step !== undefined);
  const model =
    steps.length > 0 ? new PipelineModel(data, [...steps, clusterer], clusterer.warnings) : clusterer;
  return { clusterer, map, scale, components: reducer && scaled.columns.length, model, scaled };
}

const hasRadius = ({ options }: ClusterContext) => typeof (options.bandwidth ?? options.radius) === 'number';

function defaultComponents(context: ClusterContext, data: Table, method: Method): number | undefined {
  const varying = data.columns.filter((column) => column.some((value) => value !== column[0])).length;
  return varying > WIDE && method !== 'hyperplane' && !hasRadius(context) ? COMPONENTS : undefined;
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
  if (!hasRadius(context)) {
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
