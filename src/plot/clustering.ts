import type { Data } from '../core/columns.ts';
import { KernelkitError } from '../core/errors.ts';
import type { PipelineModel } from '../workflow/pipeline/model.ts';
import { type Clusterer, clusterFigure, scatterOf } from './cluster-scatter.ts';
import type { Figure } from './figure.ts';

export { plotScaleCurve } from './scale-curve.ts';

/**
 * The rows in their clusters' colours. `model` is a cluster tree, mean shift or DBSCAN, or a pipeline that ends
 * in one. A latitude and a longitude are drawn as a map, and other tables of over two columns by their
 * principal components.
 *
 * @example renderSvg(plotClusters(points, cluster(points).model))
 */
export function plotClusters(data: Data, model: Clusterer | PipelineModel): Figure {
  const clusterer = clustererOf(model);
  return clusterFigure(scatterOf(data, model), clusterer);
}

function clustererOf(model: Clusterer | PipelineModel): Clusterer {
  const last = (model.kind === 'pipeline' ? model.model : model) as Clusterer | undefined;
  if (last?.kind === 'cluster-tree' || last?.kind === 'mean-shift' || last?.kind === 'dbscan') return last;
  throw new KernelkitError('invalid-model', 'This plot needs a cluster tree, mean shift or DBSCAN model.');
}
