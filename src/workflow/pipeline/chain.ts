import { optionError } from '../../core/options.ts';
import { type Plan, runPlan } from '../../core/plan.ts';
import { Table } from '../../core/table.ts';
import type { Stage } from '../steps/stage.ts';
import { planStage, type StepSpec, type Target, traitsOf } from '../steps.ts';
import type { Dataset } from './dataset.ts';
import { advance, type Frame } from './frame.ts';
import { PipelineModel } from './model.ts';
import { rangesOf } from './ranges.ts';

/** Fits steps whose options are all settled, each on what the one before it gives. */
export function* planChain(
  dataset: Dataset,
  steps: readonly StepSpec[],
  targetStep: StepSpec | undefined,
): Plan<PipelineModel> {
  const { target, transform } = transformTarget(dataset.target, targetStep);
  const { stages, frame } = yield* planTransforms(dataset, steps.slice(0, -1));
  const last = yield* planStage(steps[steps.length - 1], frame, { ...dataset, target });
  const parts = { targetTransform: transform };
  return withRanges(
    new PipelineModel(dataset.columns, last ? [...stages, last] : stages, undefined, parts),
    dataset,
  );
}

/** Fits transforms in turn, and gives the rows as they leave the last. */
export function* planTransforms(dataset: Dataset, steps: readonly StepSpec[]) {
  const stages: Stage[] = [];
  let frame: Frame = dataset;
  for (const step of steps) {
    const stage = yield* planStage(step, frame, { groups: dataset.groups });
    if (!stage) continue;
    stages.push(stage);
    frame = advance(frame, stage);
  }
  return { stages, frame };
}

/** A pipeline that predicts, with the ranges of its training rows. */
export function withRanges(pipeline: PipelineModel, { numbers }: Frame): PipelineModel {
  return pipeline.model ? pipeline.with({ ranges: rangesOf(numbers, pipeline.isComposition) }) : pipeline;
}

/** The target that a model is fitted to, and the stage that made it if there is one. */
export function transformTarget(target: Target | undefined, step: StepSpec | undefined) {
  if (!step) return { target, transform: undefined };
  if (!(target instanceof Float64Array) || !traitsOf(step.step).inverseGraph) {
    throw optionError('targetTransform', 'a kdi or standardize step, in a regression', step.step);
  }
  const frame = { numbers: new Table([target], ['target']), text: new Map() };
  const transform = runPlan(planStage(step, frame)) as Stage;
  return { target: advance(frame, transform).numbers.columns[0], transform };
}
