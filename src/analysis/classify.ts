import type { Data } from '../core/columns.ts';
import type { Label } from '../core/labels.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { type Assessment, planAssessment } from './supervised/assess.ts';
import type { AssessmentOptions, ClassifierName, WithMethod } from './supervised/options.ts';

export type ClassifyOptions = AssessmentOptions &
  WithMethod<ClassifierName> & {
    /** The class that precision, recall and `threshold` refer to. Default: the rarer of two. */
    positive?: Label;
    /**
     * Of two classes, `positive` is predicted where its probability is at least this. `'auto'` takes the highest
     * held-out F1. Default: the more probable class is predicted.
     */
    threshold?: number | 'auto';
  };

/**
 * Fits a classifier to any table, and cross-validates it beside plainer ones. `target` is a column's name, or a
 * label for each row.
 *
 * @example const { model, contenders, importance } = classify(penguins, 'species')
 */
export function classify(
  data: Data,
  target: string | ArrayLike<Label | null>,
  options?: ClassifyOptions,
): Assessment {
  return runPlan(planClassify(data, target, options));
}

export function planClassify(
  data: Data,
  target: string | ArrayLike<Label | null>,
  options?: ClassifyOptions,
): Plan<Assessment> {
  return planAssessment('classifier', data, target, options);
}
