import type { Column, Data } from '../core/columns.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import type { KrigingSettings } from '../spatial/kriging.ts';
import type { Step } from '../workflow/steps.ts';
import { type Assessment, planAssessment } from './supervised/assess.ts';
import type { AssessmentOptions, RegressorName, WithMethod } from './supervised/options.ts';

export type RegressOptions = AssessmentOptions &
  (WithMethod<Exclude<RegressorName, 'kriging'>> | KrigingChoice) & {
    /** Predict this quantile, between 0 and 1, calibrated on held-out rows. Default: the mean. */
    quantile?: number;
    /** A `kdi` or `standardize` step for the target. Predictions are mapped back. Default none. */
    targetTransform?: Step;
  };

interface KrigingChoice extends KrigingSettings {
  method?: 'kriging';
  /** The regression on the other columns. Default `'least-squares'`. */
  trend?: Exclude<RegressorName, 'kriging'>;
}

/**
 * Fits a regression to any table, with intervals, and cross-validates it beside least squares and the mean.
 * `target` is a column's name, or a number for each row.
 *
 * @example regress(houses, 'price').model.predictInterval(house, { level: 0.9 })
 */
export function regress(data: Data, target: string | Column, options?: RegressOptions): Assessment {
  return runPlan(planRegress(data, target, options));
}

export function planRegress(data: Data, target: string | Column, options?: RegressOptions): Plan<Assessment> {
  return planAssessment('regressor', data, target, options);
}
