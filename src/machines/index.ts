export { type GramOptions, gram } from './gram/gram.ts';
export type { RankOptions } from './gram/nystrom.ts';
export { type EmbeddingsModel, fitEmbeddings } from './inference/embeddings.ts';
export { type HsicOptions, type HsicResult, hsicTest } from './inference/hsic.ts';
export { type MmdOptions, type MmdResult, mmdTest, type PairResult } from './inference/mmd.ts';
export type { PermutationOptions, PermutationResult } from './inference/permutation-test.ts';
export { type Driver, fitKernelPca, type KernelPcaModel, type KernelPcaOptions } from './kernel-pca.ts';
export {
  exponential,
  geodesic,
  type Kernel,
  type KernelName,
  type KernelOptions,
  laplacian,
  linear,
  onSphere,
  polynomial,
  precomputed,
  rbf,
  vonMisesFisher,
} from './kernels.ts';
export type { LearnedKernelModel } from './learned/model.ts';
export { fitLearnedKernel, type LearnedKernelOptions } from './learned.ts';
export { fitKernelRidge, type KernelRidgeModel, type KernelRidgeOptions } from './ridge/ridge.ts';
export type { SelectionOptions } from './selection.ts';
export { fitSvm, type SvmModel, type SvmOptions } from './svm/classifier.ts';
export { fitSvr, type SvrModel, type SvrOptions } from './svm/regression.ts';
export type { SolverOptions } from './svm/training.ts';
