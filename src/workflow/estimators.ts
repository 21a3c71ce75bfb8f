import { clusterTree, dbscan, meanShift } from '../clustering/estimators.ts';
import { clr, radial } from '../composition/estimators.ts';
import type { Estimator } from '../core/estimator.ts';
import { dissimilarity } from '../machines/dissimilarity.ts';
import { embeddings } from '../machines/inference/estimator.ts';
import { kernelPca } from '../machines/kernel-pca-estimator.ts';
import { learnedKernel, learnedKernelClassifier } from '../machines/learned/estimators.ts';
import { kernelRidge } from '../machines/ridge/estimator.ts';
import { svm, svr } from '../machines/svm/estimators.ts';
import { kernelBayes, projectedBayes } from '../pursuit/bayes/estimators.ts';
import { hyperplane } from '../pursuit/hyperplane/estimator.ts';
import { ica } from '../pursuit/ica/estimator.ts';
import { pursuit } from '../pursuit/regression/estimator.ts';
import { discretizer } from '../scaling/discretizer-estimator.ts';
import { kdi, kdiSummary } from '../scaling/estimators.ts';
import { density, smoother } from '../smoothing/estimators.ts';
import { kriging } from '../spatial/estimator.ts';
import { regressionKriging } from '../spatial/regression-kriging.ts';
import { blendClassifier, blendRegressor } from './blend/estimators.ts';
import { imputeStep, standardizeStep } from './steps/columnwise.ts';
import { datesStep } from './steps/dates.ts';
import { discriminantStep, gaussianBayesStep } from './steps/gaussian-classes.ts';
import { leastSquaresStep } from './steps/least-squares.ts';
import { pcaStep } from './steps/pca.ts';
import { sphereSteps } from './steps/sphere.ts';

const list = [
  density,
  smoother,
  kdi,
  kdiSummary,
  discretizer,
  ica,
  projectedBayes,
  kernelBayes,
  pursuit,
  meanShift,
  dbscan,
  hyperplane,
  radial,
  clr,
  kernelPca,
  svm,
  svr,
  kernelRidge,
  embeddings,
  learnedKernel,
  learnedKernelClassifier,
  blendRegressor,
  blendClassifier,
  kriging,
  regressionKriging,
  dissimilarity,
  clusterTree,
  ...sphereSteps,
  datesStep,
  imputeStep,
  standardizeStep,
  pcaStep,
  discriminantStep,
  gaussianBayesStep,
  leastSquaresStep,
] as const;

/** Any one of the definitions, with its own types. */
export type Listed = (typeof list)[number];

/** Every method. A pipeline is made of these, and so is not among them. */
export const estimators = list as readonly Estimator<object>[];

/** The methods that can be a pipeline's step, by name. */
export const stepEstimators: ReadonlyMap<string, Estimator<object>> = new Map(
  estimators.filter(({ fit }) => fit).map((each) => [each.name, each]),
);

/** The definition behind a kind of model. */
export function estimatorOf(kind: unknown): Estimator<object> | undefined {
  return estimators.find((each) => (each.kind ?? each.name) === kind);
}
