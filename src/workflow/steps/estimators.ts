// The methods that exist only as steps of a pipeline.
import { defineEstimator } from '../../core/estimator.ts';
import type { Label } from '../../core/labels.ts';
import {
  fitImputer,
  fitStandardizer,
  type ImputeOptions,
  imputeOptions,
  imputer,
  standardizer,
} from './columnwise.ts';
import { calendar, type DatesOptions, datesOptions, fitCalendar } from './dates.ts';
import { discriminant, fitDiscriminant, fitGaussianBayes, gaussianBayes } from './gaussian-classes.ts';
import {
  calendarGraph,
  discriminantGraph,
  gaussianBayesGraph,
  imputerGraph,
  leastSquaresGraph,
  pcaGraph,
  standardizerGraph,
  unstandardizerGraph,
} from './graphs.ts';
import { fitLeastSquares, type LinearOptions, leastSquares, linearOptions } from './least-squares.ts';
import { fitPca, type PcaOptions, pca, pcaOptions } from './pca.ts';

export const plainSteps = [
  defineEstimator({
    name: 'dates',
    role: 'transformer',
    options: datesOptions,
    fit: (data, _, options: DatesOptions) => fitCalendar(data, options),
    loadStep: calendar.loader,
    graph: calendarGraph,
    columnwise: true,
  }),
  defineEstimator({
    name: 'impute',
    role: 'transformer',
    options: imputeOptions,
    fit: (data, _, options: ImputeOptions) => fitImputer(data, options),
    loadStep: imputer.loader,
    graph: imputerGraph,
    columnwise: true,
  }),
  defineEstimator({
    name: 'standardize',
    role: 'transformer',
    options: {},
    fit: (data, _, options: object) => fitStandardizer(data, options),
    loadStep: standardizer.loader,
    graph: standardizerGraph,
    inverseGraph: unstandardizerGraph,
    columnwise: true,
  }),
  defineEstimator({
    name: 'pca',
    role: 'transformer',
    options: pcaOptions,
    fit: (data, _, options: PcaOptions) => fitPca(data, options),
    loadStep: pca.loader,
    graph: pcaGraph,
  }),
  defineEstimator({
    name: 'discriminant',
    role: 'classifier',
    options: linearOptions('auto'),
    help: { penalty: 'more gives smoother boundaries' },
    fit: (data, labels: Label[], options: LinearOptions) => fitDiscriminant(data, options, labels),
    loadStep: discriminant.loader,
    graph: discriminantGraph,
    standardises: true,
  }),
  defineEstimator({
    name: 'gaussian-bayes',
    role: 'classifier',
    options: {},
    fit: (data, labels: Label[], options: object) => fitGaussianBayes(data, options, labels),
    loadStep: gaussianBayes.loader,
    graph: gaussianBayesGraph,
    standardises: true,
  }),
  defineEstimator({
    name: 'least-squares',
    role: 'regressor',
    options: linearOptions(0),
    help: { penalty: 'the ridge' },
    fit: (data, y: Float64Array, options: LinearOptions) => fitLeastSquares(data, options, y),
    loadStep: leastSquares.loader,
    graph: leastSquaresGraph,
    standardises: true,
  }),
] as const;
