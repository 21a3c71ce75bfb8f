export type { Contender } from './assess/contenders.ts';
export type { ClassifierName, PreparationOptions, RegressorName } from './assess/methods.ts';
export {
  type Assessment,
  type AssessmentOptions,
  type ClassifyOptions,
  classify,
  type RegressOptions,
  regress,
} from './assess.ts';
export { groupCopies } from './copies.ts';
export { type CrossValidation, type CrossValidationOptions, crossValidate } from './cross-validate.ts';
export { type FoldOptions, makeFolds } from './folds.ts';
export type { Candidate } from './pipeline/held-out.ts';
export type { PipelineModel, Predictions } from './pipeline/model.ts';
export type { PipelineOptions } from './pipeline/recipe.ts';
export { fitPipeline, type Tuning, tune } from './pipeline.ts';
export {
  accuracy,
  adjustedRandIndex,
  auroc,
  balancedAccuracy,
  logLoss,
  meanAbsoluteError,
  rmse,
  rSquared,
} from './scores.ts';
export type { ScoreName, Scores } from './scoring.ts';
export type { Stage } from './steps/stage.ts';
export type { Step, StepName, StepOptions } from './steps.ts';
export { type KdiCandidate, type KdiTuning, type KdiTuningOptions, tuneKdi } from './tune-kdi.ts';
