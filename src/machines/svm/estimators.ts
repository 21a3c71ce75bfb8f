import * as v from 'valibot';
import { defineEstimator } from '../../core/estimator.ts';
import type { Label } from '../../core/labels.ts';
import { defineLoader, savedIntegers, savedLabels } from '../../core/model.ts';
import { nonNegative, positive } from '../../core/options.ts';
import { savedExpansion } from '../gram/expansion.ts';
import { expansionGraph, svmGraph } from '../graph.ts';
import { SUPERVISED_RANK_HELP, savedDefaultRank } from '../rank.ts';
import { DISAGREE, oneFunction } from '../saved.ts';
import { planSvm, SvmModel, type SvmOptions, svmOptions } from './classifier.ts';
import { planSvr, SvrModel, type SvrOptions, svrOptions } from './regression.ts';

const trained = {
  cost: positive,
  support: savedIntegers,
  converged: v.boolean(),
  defaultRank: savedDefaultRank,
};

export const loadSvm = /* @__PURE__ */ defineLoader(
  v.pipe(
    v.object({ expansion: savedExpansion, ...trained, classes: savedLabels, slope: positive }),
    v.check(
      ({ expansion, classes: { length } }) =>
        length > 1 && 2 * expansion.offsets.length === length * (length - 1),
      DISAGREE,
    ),
  ),
  (state) => new SvmModel(state),
);

export const svm = defineEstimator({
  name: 'svm',
  role: 'classifier',
  options: svmOptions,
  help: {
    cost: 'the price of a row inside the margin',
    classWeight: 'multiplies the cost for each class',
    rank: SUPERVISED_RANK_HELP,
  },
  fit: (data, labels: Label[], options: SvmOptions) => planSvm(data, labels, options),
  load: loadSvm,
  graph: svmGraph,
  pooled: { fitSvm: planSvm },
  iterative: true,
});

export const loadSvr = /* @__PURE__ */ defineLoader(
  v.object({ expansion: oneFunction, ...trained, epsilon: nonNegative }),
  (state) => new SvrModel(state),
);

export const svr = defineEstimator({
  name: 'svr',
  role: 'regressor',
  options: svrOptions,
  help: {
    cost: "the price of an error, in the target's units",
    epsilon: "errors up to this are free (default: a tenth of the target's sd)",
    rank: SUPERVISED_RANK_HELP,
  },
  fit: (data, y: Float64Array, options: SvrOptions) => planSvr(data, y, options),
  load: loadSvr,
  graph: (model: SvrModel, x) => expansionGraph(model, x),
  pooled: { fitSvr: planSvr },
  iterative: true,
});
