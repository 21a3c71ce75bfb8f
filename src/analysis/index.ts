export { type Applier, type ApplyOptions, createApplier } from './apply.ts';
export { type ClassifyOptions, classify } from './classify.ts';
export type { Alternative } from './cluster/alternatives.ts';
export type { ClusterOptions } from './cluster/options.ts';
export type { Profile, Trait } from './cluster/profiles.ts';
export { type Clustering, cluster, cutTree } from './cluster.ts';
export { type CorrelateOptions, type Correlations, correlate } from './correlate.ts';
export { type DensityAnalysis, type DensityAnalysisOptions, type DensityCurve, density } from './density.ts';
export { type DiscretizeOptions, discretize } from './discretize.ts';
export { type JointDensity, type JointDensityOptions, jointDensity } from './joint-density.ts';
export { type OrdinateOptions, type Ordination, ordinate } from './ordinate.ts';
export { type RegressOptions, regress } from './regress.ts';
export type { SampleGeometry } from './sample-space.ts';
export { type ScaleOptions, type Scaling, scale } from './scale.ts';
export { type SeparateOptions, type Separation, type SourceSummary, separate } from './separate.ts';
export { type SmoothAnalysis, type SmoothOptions, smooth } from './smooth.ts';
export type { Assessment } from './supervised/assess.ts';
export type {
  AssessmentOptions,
  ClassifierName,
  PreparationOptions,
  RegressorName,
} from './supervised/options.ts';
export type { ScoreRow } from './supervised/score-rows.ts';
export {
  type Depth,
  type Dispersion,
  type Effect,
  type EffectDriver,
  type EffectOptions,
  type EffectTest,
  testEffect,
} from './test-effect.ts';
