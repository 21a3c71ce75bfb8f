import { fitDensity, fitSmoother, polyExp, toTable } from '../../../src/index.ts';

const badKernels = [
  { bandwidth: -1 },
  { bandwidth: 0 },
  { bandwidth: Number.NaN },
  { kernel: 'box' },
  { adjust: 0 },
];

const densities = [
  ['density', {}],
  ['density-poly-exp', { kernel: polyExp(2), bandwidth: 'likelihood-cv' }],
  ['density-kdi', { warp: 'kdi', bounds: [null, null] }],
  ['density-log', { warp: 'log' }],
].map(([name, defaults]) => ({
  name,
  shifts: name !== 'density-log',
  input: 'column',
  fit: (data, _target, options) => fitDensity(data, { ...defaults, ...options }),
  apply: (model, data) => model.pdf(data),
  units: (density, factor) => density.map((value) => value * factor),
  bad: [...badKernels, { bounds: [1, 0] }, { warp: 'sqrt' }, { period: 0 }],
}));

const smoothers = [
  ['smoother', {}],
  ['smoother-local-mean', { degree: 0, kernel: polyExp(1), bandwidth: 'plug-in' }],
  ['smoother-robust', { robust: true }],
].map(([name, defaults]) => ({
  name,
  input: 'column',
  target: 'numbers',
  fit: (data, target, options) => fitSmoother(data, target, { ...defaults, ...options }),
  apply: (model, data) => model.band(data).upper,
  bad: [...badKernels, { degree: 2 }],
}));

/** With each row twice, the model finds shared errors. Its frozen file is of a skewed x, and has tails too. */
const repeated = {
  ...smoothers[0],
  name: 'smoother-repeats',
  fit(data, target, options) {
    const table = toTable(data);
    const rows = Array.from({ length: 2 * table.rowCount }, (_, row) => row % table.rowCount);
    return fitSmoother(table.take(rows), [...target, ...target], options);
  },
};

const logistic = {
  ...smoothers[0],
  name: 'smoother-logistic',
  fit: (data, target, options) =>
    fitSmoother(
      data,
      Array.from(target, (value) => value > 0.3),
      options,
    ),
};

export default [...densities, ...smoothers, repeated, logistic];
