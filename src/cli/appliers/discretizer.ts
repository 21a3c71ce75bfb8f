import { defineAppliers } from '../framework/applier.ts';

export default defineAppliers({
  discretizer: (model) => ({
    columns: model.columns,
    run: (rows) => rows.replace(model.transform(rows.data)),
  }),
});
