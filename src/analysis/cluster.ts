import { fitComposition } from '../composition/model.ts';
import { closure } from '../composition/radial.ts';
import { requireRows, toWeights } from '../core/checks.ts';
import type { Data } from '../core/columns.ts';
import { DEFAULT, type Decision, GIVEN, optionsOf } from '../core/decisions.ts';
import { KernelkitError } from '../core/errors.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import type { Table } from '../core/table.ts';
import { type Selection, select } from '../schema/select.ts';
import { PipelineModel } from '../workflow/pipeline/model.ts';
import { adjustedRandIndex } from '../workflow/scores.ts';
import { fitPca } from '../workflow/steps/pca.ts';
import { fitCosine, fitGreatCircle, withNearLongitudes } from '../workflow/steps/sphere.ts';
import type { Stage } from '../workflow/steps/stage.ts';
import { type Alternative, alternativesTo, type Clusterer } from './cluster/alternatives.ts';
import { type ClusterOptions, chooseMethod } from './cluster/options.ts';
import { type Profile, profilesOf } from './cluster/profiles.ts';
import { chooseComponents, chooseMetric, chooseScale, fitScaler } from './cluster/space.ts';
import { chooseGeometry } from './geometry.ts';

export interface Clustering {
  /** Each row's cluster, numbered from 0 by falling size; −1 for noise, and for a row that misses a value. */
  labels: Int32Array;
  /** It labels new rows, and can be saved: the clusterer, in a pipeline if any step comes before it. */
  model: Clusterer | PipelineModel;
  /** The method's own model, which sees the columns after those steps. */
  clusterer: Clusterer;
  /** For each cluster, its size and what sets it apart. */
  profiles: Profile[];
  /** The rows, or the weight, that DBSCAN left in no cluster. */
  noise: number;
  /** Of this partition, measured as those of the alternatives are. A tree's single cluster has none. */
  strength: number | undefined;
  /** The best other partitions, by rising number of clusters for the tree and best first otherwise. */
  alternatives: Alternative[];
  /** Against option `target`, over the rows that have one. */
  adjustedRandIndex: number | undefined;
  decisions: Decision[];
  /** The rows and columns that were used. Its `data` is what `plotClusters` draws. */
  selection: Selection;
  notes: string[];
  warnings: string[];
}

/**
 * Finds the groups in a table. It chooses the columns, the metric and the scaling, and then as many clusters as
 * valleys in the density part, or exactly `clusters`.
 *
 * @example cluster(penguins).labels
 */
export function cluster(data: Data, options: ClusterOptions = {}): Clustering {
  return runPlan(planCluster(data, options));
}

export function* planCluster(data: Data, options: ClusterOptions = {}): Plan<Clustering> {
  const { method, settings } = chooseMethod(options);
  const { selection, weights, geometry } = chooseRows(data, options);
  const table = selection.data;
  const isComposition = geometry.geometry !== 'none';

  const metric = chooseMetric(table, options, isComposition);
  const map = isComposition
    ? fitComposition(table, geometry.geometry === 'clr' ? { map: 'clr' } : { power: geometry.power })
    : { euclidean: undefined, cosine: fitCosine, 'great-circle': fitGreatCircle }[metric.value]?.(table);
  // A row that the metric refuses is named by its place among all the rows.
  if (selection.leftOut > 0 && !isComposition)
    map?.transform(select(selection.sheet, { columns: selection.names }).data);
  const mapped = through(table, map);
  // A map gives all its columns one unit, and a hyperplane standardizes for itself.
  const scale =
    options.scale || map || method.name === 'hyperplane'
      ? { option: 'scale', value: options.scale ?? 'none', reason: options.scale ? GIVEN : DEFAULT }
      : chooseScale(mapped, weights, options);
  const scaler = fitScaler(mapped, scale.value);
  const scaled = through(mapped, scaler);
  const components = chooseComponents(scaled, method.name, options);
  const reducer = components && fitPca(scaled, { components: components.value });

  const seen = through(scaled, reducer);
  const clusterer = yield* method.fit?.(seen, undefined as never, {
    ...settings,
    ...(weights && { weights }),
  }) as Plan<Clusterer>;
  const steps = [map, scaler, reducer].filter((step) => step !== undefined);

  const { power, weights: weighting, target } = options;
  const given = Object.entries({ ...settings, weights: weighting, target }).filter(
    ([, value]) => value !== undefined,
  );
  const count = clusterer.kind === 'cluster-tree' && !options.clusters ? [clusterer.sizes.length] : [];
  const decisions: Decision[] = [
    ...selection.decisions.map((each) =>
      geometry.parts && !options.columns ? { ...each, reason: DEFAULT } : each,
    ),
    ...geometry.decisions,
    ...(geometry.geometry === 'radial'
      ? [{ option: 'power', value: geometry.power, reason: power ? GIVEN : DEFAULT }]
      : []),
    metric,
    scale,
    ...(components ? [components] : []),
    { option: 'method', value: method.name, reason: options.method ? GIVEN : DEFAULT },
    ...count.map((value) => ({ option: 'clusters', value, reason: DEFAULT })),
    ...given.map(([option, value]) => ({ option, value, reason: GIVEN })),
  ];
  const labels = new Int32Array(selection.sheet.rowCount).fill(-1);
  for (let i = 0; i < selection.rows.length; i++) labels[selection.rows[i]] = clusterer.labels[i];
  const described = isComposition
    ? closure(table)
    : metric.value === 'great-circle'
      ? withNearLongitudes(table)
      : table;
  const agreement = target === undefined ? undefined : agreementWith(selection, target, clusterer.labels);
  const { strength, alternatives } = alternativesTo(clusterer, optionsOf(decisions));
  const noTarget = target !== undefined && agreement === undefined;
  return {
    labels,
    model: steps.length > 0 ? new PipelineModel(table, [...steps, clusterer], clusterer.warnings) : clusterer,
    clusterer,
    ...profilesOf(described, geometry.taxa ?? table.names, clusterer.labels, weights),
    strength,
    alternatives,
    adjustedRandIndex: agreement,
    decisions,
    selection,
    notes: [...selection.notes],
    warnings: [
      ...selection.warnings,
      ...clusterer.warnings,
      ...(noTarget ? ['The target has no values to compare with.'] : []),
    ],
  };
}

/** The complete rows of the columns to cluster. The target is only compared with, so a row that lacks it is kept. */
function chooseRows(data: Data, options: ClusterOptions) {
  const { columns, exclude = [], types, target, weights, geometry: asked, power, metric, scale } = options;
  const geometry = chooseGeometry(
    data,
    {
      columns,
      exclude,
      types,
      power,
      scale,
      geometry: asked ?? (metric && metric !== 'euclidean' ? 'none' : undefined),
    },
    { roles: [target, weights], keepTotals: true },
  );
  const selection = select(geometry.sheet, {
    columns: geometry.parts ?? columns,
    exclude: [...(geometry.parts ? [] : exclude), ...(typeof target === 'string' ? [target] : [])],
    types,
    roles: [weights],
    measurements: true,
    complete: true,
  });
  if (selection.leftOut > 0 && selection.rows.length === 0)
    throw new KernelkitError(
      'insufficient-data',
      `${selection.notes.at(-1)} Fill them in, or use other columns.`,
    );
  requireRows(selection.data);
  const { rowCount } = selection.data;
  return {
    selection,
    geometry,
    weights: weights === undefined ? undefined : toWeights(selection.numbers(weights), rowCount),
  };
}

/** The table after a step, if there is one. */
function through(table: Table, step: Stage | undefined): Table {
  return step?.transform?.(table) ?? table;
}

function agreementWith(
  selection: Selection,
  target: NonNullable<ClusterOptions['target']>,
  labels: Int32Array,
) {
  const known = selection.labels(target);
  const rows = [...known.keys()].filter((row) => known[row] !== null);
  if (rows.length === 0) return undefined;
  return adjustedRandIndex(
    rows.map((row) => known[row]),
    rows.map((row) => labels[row]),
  );
}
