// Each of these reads one kind of saved model. Unlike `loadModel`, it brings no other method into a bundle.
import type { Loader, Model } from '../core/model.ts';
import { readModel } from '../core/model-file.ts';
import { loadLearnedKernel as learnedKernel } from '../machines/learned/model.ts';
import { loadKernelRidge as kernelRidge } from '../machines/ridge/estimator.ts';
import { loadSvm as svm, loadSvr as svr } from '../machines/svm/estimators.ts';
import { loadProjectedBayes as projectedBayes } from '../pursuit/bayes/model.ts';
import { loadIca as ica } from '../pursuit/ica/model.ts';
import { loadPursuitRegression as pursuitRegression } from '../pursuit/regression/model.ts';
import { loadDiscretizer as discretizer } from '../scaling/discretizer-model.ts';
import { loadKdi as kdi } from '../scaling/kdi-model.ts';

/* @__NO_SIDE_EFFECTS__ */
function readerOf<M extends Model>(kind: M['kind'], loader: Loader<M>): (text: string) => M {
  return (text) => readModel(text, { [kind]: loader }, kind) as M;
}

/** @example loadKdi(await (await fetch('scaler.json')).text()).transform(rows) */
export const loadKdi = readerOf('kdi', kdi);
export const loadDiscretizer = readerOf('discretizer', discretizer);
export const loadIca = readerOf('ica', ica);
export const loadProjectedBayes = readerOf('projected-bayes', projectedBayes);
export const loadPursuitRegression = readerOf('pursuit-regression', pursuitRegression);
export const loadSvm = readerOf('svm', svm);
export const loadSvr = readerOf('svr', svr);
export const loadKernelRidge = readerOf('kernel-ridge', kernelRidge);
export const loadLearnedKernel = readerOf('learned-kernel', learnedKernel);
