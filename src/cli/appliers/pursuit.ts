import { appending, defineAppliers, substituting } from '../framework/applier.ts';

export default defineAppliers({
  ica: (model) => ({
    ...substituting(model),
    inverse: {
      columns: { names: model.components, named: true },
      complete: true,
      run: (rows) => rows.substitute(model.inverseTransform(rows.data)),
    },
  }),
  'projected-bayes': appending('predicted'),
  'pursuit-regression': (model) => ({
    columns: model.columns,
    complete: true,
    run: (rows) => rows.append({ predicted: model.predict(rows.data), outside: model.outside(rows.data) }),
  }),
  hyperplane: appending('cluster'),
});
