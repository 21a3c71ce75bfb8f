export type { BlendModel } from './blend/model.ts';
export type { BlendOptions } from './blend.ts';
export { groupCopies } from './copies.ts';
export { type CrossValidation, type CrossValidationOptions, crossValidate } from './cross-validate.ts';
export { type Dependence, partialDependence } from './dependence.ts';
export { type FoldOptions, makeFolds } from './folds.ts';
export type { Importance } from './importance.ts';
export type { Candidate } from './pipeline/held-out.ts';
export type { PredictionInterval } from './pipeline/intervals.ts';
export type { PipelineModel, Predictions } from './pipeline/model.ts';
export type { PipelineOptions } from './pipeline/recipe.ts';
export { fitPipeline, type Tuning, tune } from './pipeline.ts';
export {
  accuracy,
  adjustedRandIndex,
  auroc,
  averagePrecision,
  balancedAccuracy,
  logLoss,
  meanAbsoluteError,
  type PositiveOptions,
  precision,
  recall,
  rmse,
  rSquared,
} from './scores.ts';
export type { ScoreName, Scores } from './scoring.ts';
export type { Stage } from './steps/stage.ts';
export type { Step, StepName, StepOptions } from './steps.ts';
export { type KdiCandidate, type KdiTuning, type KdiTuningOptions, tuneKdi } from './tune-kdi.ts';
