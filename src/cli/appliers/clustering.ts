import type { DbscanModel } from '../../clustering/dbscan.ts';
import type { MeanShiftModel } from '../../clustering/mean-shift.ts';
import { type Application, defineAppliers } from '../framework/applier.ts';

const addClusters = (model: MeanShiftModel | DbscanModel): Application => ({
  columns: model.columns,
  complete: true,
  run: (rows) => rows.append({ cluster: model.predict(rows.data) }),
});

export default defineAppliers({ 'mean-shift': addClusters, dbscan: addClusters });
