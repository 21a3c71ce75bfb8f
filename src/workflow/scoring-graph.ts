// A model's whole scoring, from its columns to its results, as the tensors that ONNX and SQL are made from.
import * as v from 'valibot';
import type { ColumnSpec } from '../core/columns.ts';
import { KernelkitError, show } from '../core/errors.ts';
import { argmax, missingWith } from '../core/graph/functions.ts';
import { join, Tensor } from '../core/graph/tensor.ts';
import type { Label } from '../core/labels.ts';
import type { Model } from '../core/model.ts';
import { parseOptions, proportion } from '../core/options.ts';
import { tableLike } from '../core/table.ts';
import { estimatorOf } from './estimators.ts';
import type { Stage } from './steps/stage.ts';

export interface ExportOptions {
  /** The share of outcomes between a regression's `lower` and `upper`. Default 0.9. */
  level?: number;
}

export const exportOptions = { level: v.optional(proportion) };

export interface Output {
  name: 'transformed' | 'predicted' | 'probabilities' | 'lower' | 'upper';
  value: Tensor;
  /** The names of its columns, if it is a table. */
  names?: readonly string[];
  /** What its values stand for, if they are indices. */
  labels?: readonly Label[];
}

export interface ScoringGraph {
  inputs: { name: string; isText: boolean }[];
  outputs: Output[];
  /** What each step gives, in order. */
  steps: { kind: string; value: Tensor }[];
}

export function scoringGraph(model: Model, options?: ExportOptions): ScoringGraph {
  parseOptions(exportOptions, options);
  const { columns, classes, kind } = model as Stage & { columns: ColumnSpec };
  const estimator = estimatorOf(kind);
  if (!estimator?.graph)
    throw new KernelkitError('invalid-model', `A ${show(kind)} model cannot be exported.`);
  const x = join(columns.names.map((column) => new Tensor({ op: 'number', column }))).require(
    -Number.MAX_VALUE,
    Number.MAX_VALUE,
    (j) => `Column ${show(columns.names[j])} has an infinite value.`,
  );
  const result = estimator.graph(model, x);
  const value = estimator.columnwise ? result : missingWith(x.times(0).reduce('sum'), result);
  const empty = tableLike(
    columns,
    columns.names.map(() => new Float64Array(0)),
  );
  const outputs: Output[] = classes
    ? [
        { name: 'predicted', value: missingWith(value.pick([0]), argmax(value)), labels: classes },
        { name: 'probabilities', value, names: classes.map(String) },
      ]
    : estimator.role === 'regressor'
      ? [{ name: 'predicted', value }]
      : [{ name: 'transformed', value, names: (model as Stage).transform?.(empty).names }];
  return {
    inputs: columns.names.map((name) => ({ name, isText: false })),
    outputs,
    steps: [{ kind, value }],
  };
}
