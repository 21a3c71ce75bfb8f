import { planClassify } from '../analysis/classify.ts';
import { planCluster } from '../analysis/cluster.ts';
import { planOrdinate } from '../analysis/ordinate.ts';
import { planRegress } from '../analysis/regress.ts';
import { planSeparation } from '../analysis/separate.ts';
import { planTestEffect } from '../analysis/test-effect.ts';
import type { Plan } from '../core/plan.ts';
import { planGram } from '../machines/gram/gram.ts';
import { planHsicTest } from '../machines/inference/hsic.ts';
import { planMmdTest } from '../machines/inference/mmd.ts';
import { planCrossValidation } from '../workflow/cross-validate.ts';
import { estimators, type Listed } from '../workflow/estimators.ts';
import { planPipeline, planTuning } from '../workflow/pipeline.ts';
import { planKdiTuning } from '../workflow/tune-kdi.ts';
import type { RunOptions } from './run.ts';

/** The long functions that fit no one method. */
const workflows = {
  gram: planGram,
  mmdTest: planMmdTest,
  hsicTest: planHsicTest,
  fitPipeline: planPipeline,
  crossValidate: planCrossValidation,
  tune: planTuning,
  classify: planClassify,
  regress: planRegress,
  ordinate: planOrdinate,
  testEffect: planTestEffect,
  cluster: planCluster,
  separate: planSeparation,
  tuneKdi: planKdiTuning,
};

type Intersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (
  all: infer All,
) => void
  ? All
  : never;

const plans: typeof workflows & Intersection<NonNullable<Listed['pooled']>> = Object.assign(
  {},
  workflows,
  ...estimators.map(({ pooled }) => pooled),
);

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
