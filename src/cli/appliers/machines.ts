import type { ColumnSpec } from '../../core/columns.ts';
import type { Table } from '../../core/table.ts';
import { type Application, defineAppliers } from '../framework/applier.ts';

interface Fitted {
  columns: ColumnSpec;
}

const transformer = (model: Fitted & { transform(data: Table): Table }): Application => ({
  columns: model.columns,
  complete: true,
  run: (rows) => rows.substitute(model.transform(rows.data)),
});

const predictor = (model: Fitted & { predict(data: Table): Float64Array }): Application => ({
  columns: model.columns,
  complete: true,
  run: (rows) => rows.append({ predicted: model.predict(rows.data) }),
});

export default defineAppliers({
  composition: transformer,
  'kernel-pca': transformer,
  embeddings: transformer,
  svm: (model) => ({
    columns: model.columns,
    complete: true,
    run: (rows) => rows.append({ predicted: model.predict(rows.data) }),
  }),
  svr: predictor,
  'kernel-ridge': predictor,
});
