import { Table, toTable } from '../../../src/index.ts';
import { fitKriging } from '../../../src/spatial/index.ts';

/** The first two columns are the coordinates, and the third a covariate. */
function split(data) {
  const { columns, names, named } = toTable(data);
  const part = (from, to) => new Table(columns.slice(from, to), named ? names.slice(from, to) : undefined);
  return [part(0, 2), { covariates: columns.length > 2 ? part(2, 3) : undefined }];
}

export default [
  {
    name: 'kriging',
    fit: (data, y, options) =>
      fitKriging(split(data)[0], y, { ...split(data)[1], neighbours: 30, ...options }),
    apply: (model, data) =>
      model.columns.named && !Array.isArray(data?.[0])
        ? model.predictInterval(data).upper
        : model.predictInterval(...split(data)).upper,
    target: 'numbers',
    bad: [{ smoothness: 1 }, { neighbours: 0 }, { metric: 'cosine' }],
  },
];
