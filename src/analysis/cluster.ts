import { type GrownTree, planGrownTree } from '../clustering/tree.ts';
import type { Data } from '../core/columns.ts';
import { DEFAULT, type Decision, GIVEN, optionsOf } from '../core/decisions.ts';
import { KernelkitError } from '../core/errors.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import type { Selection } from '../schema/select.ts';
import { PipelineModel } from '../workflow/pipeline/model.ts';
import { adjustedRandIndex } from '../workflow/scores.ts';
import { type Alternative, alternativesTo, type Clusterer } from './cluster/alternatives.ts';
import { type ClusterOptions, chooseMethod } from './cluster/options.ts';
import { type Prepared, prepare } from './cluster/prepare.ts';
import { type Profile, profilesOf } from './cluster/profiles.ts';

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

/** The tree behind a result. It is kept apart, so that a model that outlives the result does not hold the rows. */
const grown = new WeakMap<Selection, { tree: GrownTree; prepared: Prepared; options: ClusterOptions }>();

export function* planCluster(data: Data, options: ClusterOptions = {}): Plan<Clustering> {
  const { method, settings } = chooseMethod(options);
  const prepared = prepare(data, method.name, options);
  const { seen, weights, selection } = prepared;
  const own = { ...settings, ...(weights && { weights }) };
  if (method.name !== 'cluster-tree')
    return resultOf(prepared, yield* method.fit?.(seen, undefined as never, own) as Plan<Clusterer>, options);
  const tree = yield* planGrownTree(seen, own);
  grown.set(selection, { tree, prepared, options: { ...options } });
  return resultOf(prepared, tree.cut(options.clusters), options);
}

/**
 * Cuts the tree that `cluster` grew at another number of clusters, or without one at the number that valleys
 * part. The result is that of `cluster(data, { ...options, clusters })`, but nothing is chosen or grown again.
 *
 * @example const found = cluster(penguins); [2, 3, 4].map((clusters) => cutTree(found, clusters).labels)
 */
export function cutTree(result: Clustering, clusters?: number): Clustering {
  const { tree, prepared, options } = treeOf(result);
  const asked = { ...options, clusters };
  chooseMethod(asked);
  return resultOf(prepared, tree.cut(clusters), asked);
}

/** The tree behind a result, with what it was grown from. */
export function treeOf(result: Clustering) {
  const found = grown.get(result?.selection);
  if (found) return found;
  throw new KernelkitError(
    'invalid-model',
    "Only a result of cluster with method 'cluster-tree' has a tree to cut. A saved model has none.",
  );
}

function resultOf(prepared: Prepared, clusterer: Clusterer, options: ClusterOptions): Clustering {
  const { selection, steps, weights } = prepared;
  const { target } = options;
  const decisions = [...prepared.decisions, ...methodDecisions(clusterer, options)];
  const labels = new Int32Array(selection.sheet.rowCount).fill(-1);
  for (let i = 0; i < selection.rows.length; i++) labels[selection.rows[i]] = clusterer.labels[i];
  const agreement = target === undefined ? undefined : agreementWith(selection, target, clusterer.labels);
  const { strength, alternatives } = alternativesTo(clusterer, optionsOf(decisions));
  const noTarget = target !== undefined && agreement === undefined;
  return {
    labels,
    model:
      steps.length > 0
        ? new PipelineModel(selection.data, [...steps, clusterer], clusterer.warnings)
        : clusterer,
    clusterer,
    ...profilesOf(prepared.described, prepared.names, clusterer.labels, weights),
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

function methodDecisions(clusterer: Clusterer, options: ClusterOptions): Decision[] {
  const { method, settings } = chooseMethod(options);
  const { weights, target } = options;
  const given = Object.entries({ ...settings, weights, target }).filter(([, value]) => value !== undefined);
  const count = clusterer.kind === 'cluster-tree' && !options.clusters ? [clusterer.sizes.length] : [];
  return [
    { option: 'method', value: method.name, reason: options.method ? GIVEN : DEFAULT },
    ...count.map((value) => ({ option: 'clusters', value, reason: DEFAULT })),
    ...given.map(([option, value]) => ({ option, value, reason: GIVEN })),
  ];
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
