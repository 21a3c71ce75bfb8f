import { type Application, defineEstimator } from '../core/estimator.ts';
import { type KdiStepOptions, kdiChoices } from './choices.ts';
import { inverseKdiGraph, kdiGraph } from './graph.ts';
import { fitKdi, fitKdiEach } from './kdi.ts';
import { type KdiModel, loadKdi } from './kdi-model.ts';
import { columnTask, planKdi } from './kdi-plan.ts';
import { type KdiOptions, kdiOptions } from './options.ts';
import { loadKdiSummary } from './summary/saved.ts';

export const kdi = defineEstimator({
  name: 'kdi',
  role: 'transformer',
  options: kdiOptions,
  help: {
    alpha: 'the bandwidth, in spreads: 0 gives quantiles and inf min-max scaling',
    spread: 'robust is not set by a few wild values (default: the sd, halved until it is nearest that)',
    outside: 'what the model does with a new value past the fitted range',
  },
  fit: (data, _, options: KdiStepOptions) => fitKdi(data, options as KdiOptions),
  load: loadKdi,
  graph: kdiGraph,
  inverseGraph: inverseKdiGraph,
  apply: { plain: scaling, inverse: unscaling },
  pooled: { fitKdi: planKdi },
  tasks: [columnTask],
  columnwise: true,
  choices: (options) => (options.alpha === 'auto' ? kdiChoices(options) : undefined),
  fitEach: (table, choices) => fitKdiEach(table, choices as KdiOptions[]),
});

export const kdiSummary = defineEstimator({
  name: 'kdi-summary',
  role: 'transformer',
  options: {},
  load: loadKdiSummary,
  apply: { plain: (summary) => scaling(summary.fit()), inverse: (summary) => unscaling(summary.fit()) },
});

function scaling(model: KdiModel): Application {
  return {
    placement: 'replace',
    takesGaps: true,
    run(rows, warn) {
      const passed = model.curves.some(({ min, max }, j) => hasValueOutside(rows.columns[j], min, max));
      if (passed && model.outside === 'clamp') {
        warn(
          'Values past the fitted range were clamped to its ends. To keep them apart, fit with --outside extrapolate.',
        );
      }
      return model.transform(rows);
    },
  };
}

function unscaling(model: KdiModel): Application {
  return { placement: 'replace', takesGaps: true, run: (rows) => model.inverseTransform(rows) };
}

function hasValueOutside(values: Float64Array, min: number, max: number): boolean {
  for (let row = 0; row < values.length; row++) if (values[row] < min || values[row] > max) return true;
  return false;
}
