import type { DbscanModel } from '../../clustering/dbscan.ts';
import type { MeanShiftModel } from '../../clustering/mean-shift.ts';
import type { ClusterTreeModel } from '../../clustering/tree.ts';
import type { HyperplaneModel } from '../../pursuit/hyperplane/model.ts';
import type { ClusterOptions } from './options.ts';

export type Clusterer = ClusterTreeModel | MeanShiftModel | DbscanModel | HyperplaneModel;

/** Another partition of the same rows. */
export interface Alternative {
  /** All the options that give it. */
  options: ClusterOptions;
  clusters: number;
  /**
   * For the tree, that of the split which makes this count, in standard errors beyond chance: above 0 a valley
   * supports it. For mean shift and DBSCAN, the agreement with the tree, from 0 to 1.
   */
  strength: number;
}

/** The strongest so many are offered with fewer clusters, and so many with more. */
const MOST_EACH_WAY = 3;

/** The strength of the model's own partition, if it has one, and the best others. `base` repeats the model. */
export function alternativesTo(
  model: Clusterer,
  base: ClusterOptions,
): { strength?: number; alternatives: Alternative[] } {
  if (model.kind === 'hyperplane') return { alternatives: [] };
  if (model.kind === 'cluster-tree') {
    const count = model.sizes.length;
    const strongest = (side: number) =>
      model.levels
        .filter(({ clusters }) => Math.sign(clusters - count) === side)
        .sort((a, b) => b.strength - a.strength)
        .slice(0, MOST_EACH_WAY);
    const levels = [...strongest(-1), ...strongest(1)].sort((a, b) => a.clusters - b.clusters);
    return {
      strength: model.levels.find(({ clusters }) => clusters === count)?.strength,
      alternatives: levels.map((level) => ({ options: { ...base, clusters: level.clusters }, ...level })),
    };
  }
  const [own, ...alternatives] = model.candidates.map(({ agreement, clusters, ...setting }) => ({
    options: { ...base, ...setting, ...(model.kind === 'mean-shift' && { maxClusters: clusters }) },
    clusters,
    strength: agreement,
  }));
  return { strength: own?.strength, alternatives };
}
