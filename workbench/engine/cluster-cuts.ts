// The slider for the number of clusters cuts the tree of an earlier run, and grows none.
import { type Clustering, cutTree, planCluster } from '../../src/analysis/cluster.ts';
import cluster, { clusterTable } from '../../src/cli/commands/cluster.ts';
import type { Command } from '../../src/cli/framework/command.ts';
import type { Call } from '../call.ts';
import type { Run } from './execute.ts';

const treeKey = ({ flags, ...call }: Call) => JSON.stringify([call, { ...flags, clusters: undefined }]);

/** The result of a run that differs from `call` only in the number of clusters, if it has a tree. */
export function grownFor(call: Call, runs: readonly Run[]): Clustering | undefined {
  return runs.find(
    (run) => run.clustering?.clusterer.kind === 'cluster-tree' && treeKey(run.call) === treeKey(call),
  )?.clustering;
}

/** The command `cluster`, which cuts `grown` if there is one, and leaves its result in `kept`. */
export function clusterCommand(grown: Clustering | undefined, kept: Pick<Run, 'clustering'>): Command {
  const run: typeof cluster.run = (context) =>
    clusterTable(context, function* (sheet, options) {
      kept.clustering = grown ? cutTree(grown, options?.clusters) : yield* planCluster(sheet, options);
      return kept.clustering;
    });
  return { ...cluster, run };
}
