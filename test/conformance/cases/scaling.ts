import { createKdiSummary, fitDiscretizer, fitKdi, polyExp, Table } from '../../../src/index.ts';

const bad = [
  { alpha: -1 },
  { alpha: Number.NaN },
  { spread: 'iqr' },
  { output: 'flat' },
  { outside: 'wrap' },
];

const kdi = (name, defaults) => ({
  name,
  input: 'columnwise',
  fit: (data, _target, options) => fitKdi(data, { ...defaults, ...options }),
  apply: (model, data) => model.transform(data),
  bad,
});

export default [
  kdi('kdi', {}),
  kdi('kdi-limits', { alpha: [0, 1e-3, Infinity], outside: 'extrapolate' }),
  kdi('kdi-poly-exp', { kernel: polyExp(4), spread: 'robust', output: 'normal' }),
  {
    name: 'kdi-summary',
    input: 'columnwise',
    fit(data, _target, options) {
      const summary = createKdiSummary().add(data);
      summary.fit(options);
      return summary;
    },
    apply: (summary, data) => summary.fit().transform(data),
    bad,
  },
  {
    name: 'discretizer',
    input: 'columnwise',
    fit: (data, _target, options) => fitDiscretizer(data, options),
    apply: (model, data) =>
      new Table([...model.transform(data).columns, ...model.predictProba(data).columns]),
    bad: [{ alpha: -1 }, { adjust: 0 }, { depth: -1 }, { output: 'normal' }],
  },
];
