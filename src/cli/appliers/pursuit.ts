import { defineAppliers } from '../framework/applier.ts';

export default defineAppliers({
  ica: (model) => ({
    columns: model.columns,
    complete: true,
    run: (rows) => rows.substitute(model.transform(rows.data)),
    inverse: {
      columns: { names: model.components, named: true },
      complete: true,
      run: (rows) => rows.substitute(model.inverseTransform(rows.data)),
    },
  }),
  'projected-bayes': (model) => ({
    columns: model.columns,
    complete: true,
    run: (rows) => rows.append({ predicted: model.predict(rows.data) }),
  }),
  'pursuit-regression': (model) => ({
    columns: model.columns,
    complete: true,
    run: (rows) => rows.append({ predicted: model.predict(rows.data), outside: model.outside(rows.data) }),
  }),
  hyperplane: (model) => ({
    columns: model.columns,
    complete: true,
    run: (rows) => rows.append({ cluster: model.predict(rows.data) }),
  }),
});
