// Every step that a pipeline can hold, but for one-hot, which alone takes text.
import { planDbscan } from '../../clustering/dbscan.ts';
import { planMeanShift } from '../../clustering/mean-shift.ts';
import type { LogRatioOptions } from '../../composition/log-ratios.ts';
import { fitComposition } from '../../composition/model.ts';
import type { Label } from '../../core/labels.ts';
import type { Plan } from '../../core/plan.ts';
import type { Table } from '../../core/table.ts';
import { planKernelPca } from '../../machines/kernel-pca.ts';
import { planKernelRidge } from '../../machines/ridge/ridge.ts';
import { planSvm, type SvmOptions } from '../../machines/svm/classifier.ts';
import { planSvr } from '../../machines/svm/regression.ts';
import { type ProjectedBayesOptions, planProjectedBayes } from '../../pursuit/bayes.ts';
import { planHyperplane } from '../../pursuit/hyperplane.ts';
import { planIca } from '../../pursuit/ica.ts';
import { planPursuitRegression } from '../../pursuit/regression.ts';
import { fitKdi, fitKdiEach } from '../../scaling/kdi.ts';
import type { KdiOptions } from '../../scaling/options.ts';
import { type KdiStepOptions, kdiChoices, powerChoices, type RadialStepOptions } from './choices.ts';
import { fitImputer, fitStandardizer } from './columnwise.ts';
import { fitDiscriminant, fitGaussianBayes } from './gaussian-classes.ts';
import { fitLeastSquares } from './least-squares.ts';
import { fitPca } from './pca.ts';
import type { Stage } from './stage.ts';

/** What a step does: transform each column apart, transform whole rows, or end the pipeline as its model. */
export type Role = 'columns' | 'rows' | 'classifier' | 'regressor' | 'clusterer';

export interface Traits<Options> {
  /** Whether a fit costs far more than reading its rows. */
  iterative?: boolean;
  /** Whether it cross-validates inside, and so takes each row's group among its options. */
  grouped?: boolean;
  /** Whether it standardises its columns for itself. */
  standardises?: boolean;
  /** The sets of options that the pipeline must choose among, if some option is `'auto'`. */
  choices?(options: Options): readonly object[] | undefined;
  /** Fits several sets of options at once, for far less than one by one. */
  fitEach?(table: Table, choices: Options[]): Stage[];
}

export interface Entry<Options> extends Traits<Options> {
  role: Role;
  fit(table: Table, options: Options, target: never): Stage | Plan<Stage>;
}

function step<Options>(role: Role, fit: Entry<Options>['fit'], traits?: Traits<Options>): Entry<Options> {
  return { role, fit, ...traits };
}

/** A model whose function takes its target before its options. */
function supervised<Options>(
  role: 'classifier' | 'regressor',
  fit: (table: Table, target: never, options: Options) => Stage | Plan<Stage>,
  traits?: Traits<Options>,
): Entry<Options> {
  return step(role, (table, options, target) => fit(table, target, options), traits);
}

const UNIT_FREE = { standardises: true };
const SELF_TUNING = { iterative: true, grouped: true };

export const catalogue = {
  impute: step('columns', fitImputer),
  standardize: step('columns', fitStandardizer),
  kdi: step<KdiStepOptions>('columns', (table, options) => fitKdi(table, options as KdiOptions), {
    choices: (options) => (options.alpha === 'auto' ? kdiChoices(options) : undefined),
    fitEach: (table, choices) => fitKdiEach(table, choices as KdiOptions[]),
  }),
  radial: step<RadialStepOptions>(
    'rows',
    (table, options) => fitComposition(table, { ...(options as { power: number }), map: 'radial' }),
    { choices: ({ power }) => (power === 'auto' ? powerChoices : undefined) },
  ),
  clr: step<LogRatioOptions>('rows', (table, options) => fitComposition(table, { ...options, map: 'clr' })),
  pca: step('rows', fitPca),
  ica: step('rows', planIca, { iterative: true }),
  'kernel-pca': step('rows', planKernelPca, { iterative: true }),
  discriminant: step('classifier', fitDiscriminant, UNIT_FREE),
  'gaussian-bayes': step('classifier', fitGaussianBayes, UNIT_FREE),
  'kernel-bayes': supervised(
    'classifier',
    (table, labels: Label[], options: Pick<ProjectedBayesOptions, 'priors'>) =>
      planProjectedBayes(table, labels, { ...options, project: false }),
  ),
  'projected-bayes': supervised<ProjectedBayesOptions>('classifier', planProjectedBayes, SELF_TUNING),
  svm: supervised<SvmOptions>('classifier', planSvm, SELF_TUNING),
  'least-squares': step('regressor', fitLeastSquares, UNIT_FREE),
  pursuit: supervised('regressor', planPursuitRegression, SELF_TUNING),
  'mean-shift': step('clusterer', planMeanShift, { iterative: true }),
  dbscan: step('clusterer', planDbscan, { iterative: true }),
  svr: supervised('regressor', planSvr, SELF_TUNING),
  'kernel-ridge': supervised('regressor', planKernelRidge, SELF_TUNING),
  hyperplane: step('clusterer', planHyperplane),
};
