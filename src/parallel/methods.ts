import { planDbscan } from '../clustering/dbscan.ts';
import { planMeanShift } from '../clustering/mean-shift.ts';
import type { Plan } from '../core/plan.ts';
import { planGram } from '../machines/gram/gram.ts';
import { planHsicTest } from '../machines/inference/hsic.ts';
import { planMmdTest } from '../machines/inference/mmd.ts';
import { planKernelPca } from '../machines/kernel-pca.ts';
import { planKernelRidge } from '../machines/ridge/ridge.ts';
import { planSvm } from '../machines/svm/classifier.ts';
import { planSvr } from '../machines/svm/regression.ts';
import { planProjectedBayes } from '../pursuit/bayes.ts';
import { planHyperplane } from '../pursuit/hyperplane.ts';
import { planIca } from '../pursuit/ica.ts';
import { planPursuitRegression } from '../pursuit/regression.ts';
import { planClassify, planRegress } from '../workflow/assess.ts';
import { planCrossValidation } from '../workflow/cross-validate.ts';
import { planPipeline, planTuning } from '../workflow/pipeline.ts';
import { planKdiTuning } from '../workflow/tune-kdi.ts';
import { planKdi } from './columns.ts';
import type { RunOptions } from './run.ts';

const plans = {
  fitKdi: planKdi,
  fitIca: planIca,
  fitProjectedBayes: planProjectedBayes,
  fitPursuitRegression: planPursuitRegression,
  fitHyperplane: planHyperplane,
  fitMeanShift: planMeanShift,
  fitDbscan: planDbscan,
  gram: planGram,
  fitKernelPca: planKernelPca,
  fitSvm: planSvm,
  fitSvr: planSvr,
  fitKernelRidge: planKernelRidge,
  mmdTest: planMmdTest,
  hsicTest: planHsicTest,
  fitPipeline: planPipeline,
  crossValidate: planCrossValidation,
  tune: planTuning,
  classify: planClassify,
  regress: planRegress,
  tuneKdi: planKdiTuning,
};

/** The same arguments, with {@link RunOptions} allowed in whichever holds the options. */
type WithRunOptions<Args> = {
  [Index in keyof Args]: Index extends '0' ? Args[Index] : Args[Index] | (Args[Index] & RunOptions);
};

export type PooledMethods = {
  [Name in keyof typeof plans]: (typeof plans)[Name] extends (...args: infer Args) => Plan<infer Result>
    ? (...args: Extract<WithRunOptions<Args>, unknown[]>) => Promise<Result>
    : never;
};

export function poolMethods(run: (plan: Plan<unknown>, options?: RunOptions) => Promise<unknown>) {
  const entries = Object.entries(plans).map(([name, planner]) => {
    const plan = planner as (...args: unknown[]) => Plan<unknown>;
    async function method(...args: unknown[]) {
      const last = args.length > 1 ? args.at(-1) : undefined;
      if (!hasRunOptions(last)) return run(plan(...args));
      const { signal, onProgress, ...options } = last;
      return run(plan(...args.slice(0, -1), options), { signal, onProgress });
    }
    return [name, method];
  });
  return Object.fromEntries(entries) as PooledMethods;
}

function hasRunOptions(value: unknown): value is RunOptions {
  return typeof value === 'object' && value !== null && ('signal' in value || 'onProgress' in value);
}
