import * as v from 'valibot';
import { completeTable } from '../core/checks.ts';
import type { ColumnSpec, Data } from '../core/columns.ts';
import { firstEqualRows } from '../core/equal-rows.ts';
import { matchTable, specOf } from '../core/input.ts';
import type { Model } from '../core/model.ts';
import { list, parseOptions, seed, whole } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { readOnly } from '../core/read-only.ts';
import { nearestIn, numberBySize, ONE_CLUSTER, toRows } from './points.ts';
import { MOST_CLUSTERS } from './tree/constants.ts';
import { labelsOf } from './tree/group.ts';
import { groupsAt, growTree, levelsOf, type TreeLevel } from './tree/levels.ts';
import { fillTo, prototypesOf } from './tree/prototypes.ts';
import { sampleOf } from './tree/sample.ts';

export interface ClusterTreeOptions {
  /** Exactly so many clusters, up to 1,000. By default as many as valleys in the density part, which may be one. */
  clusters?: number;
  /** A weight for each row. Whole weights count as repeated rows. */
  weights?: ArrayLike<number>;
  /** Seeds the sample of a long table, and the spreading of tied values. 0 by default. */
  seed?: number;
}

/** The levels past the last supported one that a model lists. A budget, which lists 2 to 8 for a table with no groups. */
const FINER_LEVELS = 7;

export const clusterTreeOptions = {
  clusters: v.optional(whole(1, MOST_CLUSTERS)),
  weights: v.optional(list),
  seed,
};

interface ClusterTreeState {
  columns: ColumnSpec;
  prototypes: readonly Float64Array[];
  prototypeLabels: Int32Array;
  /** A typical distance between rows. */
  unit: number;
  sizes: Float64Array;
  supported: number;
  levels: readonly TreeLevel[];
  warnings: readonly string[];
}

/** One level of a cluster tree. A row belongs to the cluster of its nearest prototype. */
export class ClusterTreeModel implements Model {
  readonly kind = 'cluster-tree';
  readonly columns: ColumnSpec;
  /** The cluster of each fitted row, numbered from 0 by falling size. It is not saved. */
  readonly labels: Int32Array;
  /** The rows, or the weight, in each cluster. */
  readonly sizes: Float64Array;
  /** The number of clusters that valleys part, whatever was asked for. */
  readonly supported: number;
  /** From two clusters up. Passing a level's `clusters` gives that level. */
  readonly levels: readonly TreeLevel[];
  readonly warnings: readonly string[];
  readonly #state: ClusterTreeState;

  /** @internal */
  constructor(state: ClusterTreeState, labels: Int32Array = new Int32Array()) {
    this.columns = specOf(state.columns);
    this.#state = state;
    this.labels = labels;
    this.sizes = readOnly(state.sizes);
    this.supported = state.supported;
    this.levels = readOnly(state.levels);
    this.warnings = readOnly(state.warnings);
    Object.freeze(this);
  }

  /** The cluster of each row. For the fitted rows it equals `labels`. */
  predict(data: Data): Int32Array {
    const { prototypes, prototypeLabels, unit } = this.#state;
    const { columns } = completeTable(matchTable(data, this.columns));
    return nearestIn(prototypes, columns, unit).map((nearest) => prototypeLabels[nearest]);
  }

  /** @internal */
  toState(): ClusterTreeState {
    const { sizes, warnings, prototypes, prototypeLabels, unit, supported, levels } = this.#state;
    return { columns: this.columns, sizes, warnings, prototypes, prototypeLabels, unit, supported, levels };
  }
}

/**
 * Clusters rows of any shapes by the valleys in their density, or into exactly `clusters` groups. Distances are
 * Euclidean, so columns in unlike units need scaling first; `cluster` does that. Memory is linear in the rows.
 *
 * @example fitClusterTree(points, { clusters: 4 }).labels
 */
export function fitClusterTree(data: Data, options: ClusterTreeOptions = {}): ClusterTreeModel {
  return runPlan(planClusterTree(data, options));
}

export function* planClusterTree(data: Data, options: ClusterTreeOptions = {}): Plan<ClusterTreeModel> {
  const tree = yield* planGrownTree(data, options);
  return tree.cut(options.clusters);
}

/** A tree with its rows. Cutting it costs far less than growing it did. */
export interface GrownTree {
  /** The model with so many clusters, or by default as many as valleys part. */
  cut(clusters?: number): ClusterTreeModel;
  /**
   * Some of the rows, each with its cluster in that cut, in a time that does not grow with the table. The
   * clusters are numbered by their sizes among these rows.
   */
  cutSample(clusters: number): { rows: Int32Array; labels: Int32Array };
}

export function* planGrownTree(data: Data, options: ClusterTreeOptions): Plan<GrownTree> {
  const settings = parseOptions(clusterTreeOptions, options);
  const rows = toRows(data, settings.weights);
  yield { stage: 'growing the cluster tree', fraction: 0 };
  const sample = sampleOf(rows, settings.seed);
  const tree = growTree(sample);
  const firsts = firstEqualRows(sample.table.columns);
  const distinct = new Set(firsts).size;
  const supported = Math.min(distinct, tree.supported.length);
  const labelsAt = (clusters: number) => labelsOf(groupsAt(tree, Math.min(clusters, distinct)));

  function cut(asked?: number): ClusterTreeModel {
    const clusters = asked ?? supported;
    const most = Math.min(distinct, Math.max(clusters, supported + FINER_LEVELS));
    const levels = levelsOf(tree, most).map(({ groups, strength }) => ({
      clusters: groups.length,
      strength,
    }));
    const prototypes = prototypesOf(sample, tree.basins, labelsAt(clusters));
    if (new Set(prototypes.labels).size < clusters) fillTo(clusters, prototypes, rows, sample);
    const assigned = prototypes.assign(rows.table.columns);
    const { labels, sizes, groups: order } = numberBySize(assigned, rows.weights);
    const state = { columns: rows.table, ...prototypes.toState(order), sizes, supported, levels };
    const warnings = clusters === 1 && !asked ? [ONE_CLUSTER] : [];
    return new ClusterTreeModel({ ...state, warnings }, labels);
  }

  function cutSample(clusters: number) {
    const groups = labelsAt(clusters);
    return { rows: sample.rows, labels: numberBySize(firsts.map((first) => groups[first])).labels };
  }

  yield { stage: 'labelling the rows', fraction: 0.5 };
  return { cut, cutSample };
}
