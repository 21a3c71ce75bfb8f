import { toTable } from '../../../src/core/input.ts';
import { runPlan } from '../../../src/core/plan.ts';
import { fitLearnedKernel } from '../../../src/index.ts';
import { blendRegressor } from '../../../src/workflow/blend/estimators.ts';

const fitBlend = (data, target, options) => runPlan(blendRegressor.fit(toTable(data), target, options));

const both = (name, fit, bad) => [
  { name, fit, apply: (model, data) => model.predict(data), target: 'numbers', tolerance: 1e-3, bad },
  {
    name: `${name}-classes`,
    fit,
    apply: (model, data) => model.predictProba(data),
    target: 'labels',
    tolerance: 1e-3,
    bad,
  },
];

export default [
  ...both('learned-kernel', fitLearnedKernel, [{ scale: 'robust' }, { classes: 3 }]),
  ...both('blend', fitBlend, [{ members: [] }, { members: ['forest'] }]),
];
