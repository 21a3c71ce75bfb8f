export type { ProjectedBayesModel } from './bayes/model.ts';
export { fitProjectedBayes, type ProjectedBayesOptions } from './bayes.ts';
export type { HyperplaneModel } from './hyperplane/model.ts';
export { fitHyperplane, type HyperplaneOptions } from './hyperplane.ts';
export type { IcaModel } from './ica/model.ts';
export { fitIca, type IcaOptions } from './ica.ts';
export type { PursuitRegressionModel, PursuitTerm } from './regression/model.ts';
export { fitPursuitRegression, type PursuitRegressionOptions } from './regression.ts';
