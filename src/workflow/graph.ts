// A model's whole scoring, from its columns to its results, as the tensors that ONNX and SQL are made from.
import * as v from 'valibot';
import type { ColumnSpec } from '../core/columns.ts';
import { KernelkitError, show } from '../core/errors.ts';
import { missingWith } from '../core/graph/functions.ts';
import { join, type Tensor } from '../core/graph/tensor.ts';
import type { Label } from '../core/labels.ts';
import type { Model } from '../core/model.ts';
import { parseOptions, proportion } from '../core/options.ts';
import { intervalOptions } from '../numeric/error-distribution.ts';
import { estimatorOf } from './estimators.ts';
import { indicatorInputs, numberInputs } from './graph/inputs.ts';
import { decisionGraph, quantilesGraph } from './graph/predictions.ts';
import { isEncoder } from './pipeline/frame.ts';
import { levelsOf } from './pipeline/intervals.ts';
import { emptyTable, PipelineModel, refuse } from './pipeline/model.ts';
import type { Stage } from './steps/stage.ts';

export interface ExportOptions {
  /** The share of outcomes between `lower` and `upper`, for a regression that has intervals. Default 0.9. */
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

/** Any model but a pipeline is taken as a pipeline of one step. */
export function scoringGraph(model: Model, options?: ExportOptions): ScoringGraph {
  const { level } = parseOptions(exportOptions, options);
  const { columns, kind } = Object(model) as { columns?: ColumnSpec; kind: string };
  if (!columns)
    throw new KernelkitError('invalid-model', `Expected a fitted model, but got ${show(kind ?? model)}.`);
  const pipeline = kind === 'pipeline' ? (model as PipelineModel) : new PipelineModel(columns, [model]);
  const numeric = columns.names.filter((name) => !pipeline.categorical.has(name));
  const numbers = numberInputs(columns, numeric);
  const values = [numbers];
  for (const stage of pipeline.steps) {
    const x = values[values.length - 1];
    values.push(isEncoder(stage) ? join([x, ...indicatorInputs(columns, stage)]) : stageGraph(stage, x));
  }
  const place =
    pipeline.coordinates && numbers.pick(pipeline.coordinates.map((name) => numeric.indexOf(name)));
  const outputs = outputsOf(pipeline, values[values.length - 2], values[values.length - 1], level).map(
    (output) =>
      place && !pipeline.classes ? { ...output, value: whereComplete(place, output.value) } : output,
  );
  return {
    inputs: columns.names.map((name) => ({ name, isText: pipeline.categorical.has(name) })),
    outputs,
    steps: pipeline.steps.map((stage, k) => ({ kind: stage.kind, value: values[k + 1] })),
  };
}

function stageGraph(stage: Stage, x: Tensor, direction: 'graph' | 'inverseGraph' = 'graph'): Tensor {
  const estimator = estimatorOf(stage.kind);
  const result = estimator?.[direction]?.(stage, x);
  if (result) return estimator?.columnwise ? result : whereComplete(x, result);
  throw new KernelkitError(
    'invalid-model',
    `The ${stage.kind} step cannot be exported. Score rows with kernelkit apply, or with the library.`,
  );
}

function whereComplete(x: Tensor, result: Tensor): Tensor {
  return missingWith(x.times(0).reduce('sum'), result);
}

/** `rows` are what the last step takes, and `result` what it gives. */
function outputsOf(
  pipeline: PipelineModel,
  rows: Tensor,
  result: Tensor,
  given: number | undefined,
): Output[] {
  const { model, classes, targetTransform, columns } = pipeline;
  const { intervals, threshold } = pipeline.toState();
  if (given !== undefined && !intervals) refuse('it has no intervals to take a level');
  if (!model)
    return [{ name: 'transformed', value: result, names: pipeline.transform(emptyTable(columns)).names }];
  if (classes) {
    return [
      { name: 'predicted', value: decisionGraph(result, threshold), labels: classes },
      { name: 'probabilities', value: result, names: classes.map(String) },
    ];
  }
  const own = targetTransform ? stageGraph(targetTransform, result, 'inverseGraph') : result;
  if (!intervals) return [{ name: 'predicted', value: own }];
  const { level } = parseOptions(intervalOptions, { level: given });
  const [moved, lower, upper] = quantilesGraph(intervals, own, rows, levelsOf(intervals, level));
  return [
    { name: 'predicted', value: intervals.quantile ? moved : own },
    { name: 'lower', value: lower },
    { name: 'upper', value: upper },
  ];
}
