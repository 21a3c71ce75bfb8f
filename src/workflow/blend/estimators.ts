import * as v from 'valibot';
import { requireRows, toWeights } from '../../core/checks.ts';
import { defineEstimator } from '../../core/estimator.ts';
import { innerFolds } from '../../core/folds.ts';
import { encodeLabels, type Label } from '../../core/labels.ts';
import { list, parseOptions, seed } from '../../core/options.ts';
import type { Plan } from '../../core/plan.ts';
import type { Table } from '../../core/table.ts';
import { type BlendOptions, blendOptions, planBlend } from '../blend.ts';
import { blendGraph } from './graph.ts';
import { type BlendModel, loadBlend } from './model.ts';
import { memberTask } from './task.ts';

export interface BlendStepOptions extends BlendOptions {
  /** A label for each row, such as its subject. Cross-validation never splits the rows that share one. */
  groups?: ArrayLike<Label>;
  /** A weight for each row. Default: all alike. */
  weights?: ArrayLike<number>;
  /** Seeds the folds and the members. Default 0. */
  seed?: number;
}

const options = { ...blendOptions, groups: v.optional(list), weights: v.optional(list), seed };

function* fit(table: Table, target: Float64Array | Label[], given: BlendStepOptions): Plan<BlendModel> {
  const { groups, weights, ...settings } = parseOptions(options, given);
  const { rowCount } = table;
  requireRows(table, 2);
  const strata = Array.isArray(target) ? encodeLabels(target, rowCount, 'target').codes : undefined;
  const folds = innerFolds(rowCount, { seed: settings.seed, groups }, strata);
  const { model } = yield* planBlend(table, target, {
    ...settings,
    folds,
    weights: weights && toWeights(weights, rowCount),
  });
  return model;
}

const common = {
  kind: 'blend',
  options,
  fit,
  load: loadBlend,
  graph: blendGraph,
  iterative: true,
  standardises: true,
};

export const blendRegressor = defineEstimator({
  ...common,
  name: 'blend-regressor',
  role: 'regressor',
  tasks: [memberTask],
});

export const blendClassifier = defineEstimator({ ...common, name: 'blend-classifier', role: 'classifier' });
