export { type Applier, type ApplyOptions, createApplier } from './apply.ts';
export { type ClassifyOptions, classify } from './classify.ts';
export { type CorrelateOptions, type Correlations, correlate } from './correlate.ts';
export { type RegressOptions, regress } from './regress.ts';
export { type ScaleOptions, type Scaling, scale } from './scale.ts';
export type { Assessment } from './supervised/assess.ts';
export type {
  AssessmentOptions,
  ClassifierName,
  PreparationOptions,
  RegressorName,
} from './supervised/options.ts';
export type { ScoreRow } from './supervised/score-rows.ts';
