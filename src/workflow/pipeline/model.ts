import * as v from 'valibot';
import type { ColumnSpec, Data } from '../../core/columns.ts';
import { KernelkitError, show } from '../../core/errors.ts';
import { matchTable, specOf } from '../../core/input.ts';
import type { Label } from '../../core/labels.ts';
import { defineLoader, type Model, savedColumns, savedText } from '../../core/model.ts';
import { Table, tableLike } from '../../core/table.ts';
import { estimatorOf } from '../estimators.ts';
import { encoder } from '../steps/one-hot.ts';
import type { Stage } from '../steps/stage.ts';
import { advance, type Frame, isEncoder, matchFrame } from './frame.ts';

/** Numbers from a regression, labels from a classifier, or cluster numbers. */
export type Predictions = Float64Array | Int32Array | Label[];

/** Fitted steps that are applied, saved and loaded as one. */
export class PipelineModel implements Model {
  readonly kind = 'pipeline';
  /** The columns that the pipeline takes. */
  readonly columns: ColumnSpec;
  /** The columns that it reads as categories. */
  readonly categorical: ReadonlySet<string>;
  /** The fitted steps, in order. Each shows what it chose. */
  readonly steps: readonly Stage[];
  /** The last step, if it is one that predicts. */
  readonly model: Stage | undefined;
  /** A classifier's classes, in the order of the columns of `predictProba`. */
  readonly classes: readonly Label[] | undefined;
  /** The fitted transform of a regression's target, which `predict` undoes. */
  readonly targetTransform: Stage | undefined;
  readonly warnings: readonly string[];
  private readonly transforms: readonly Stage[];

  /** @internal */
  constructor(columns: ColumnSpec, steps: Stage[], warnings?: readonly string[], targetTransform?: Stage) {
    this.columns = specOf(columns);
    this.categorical = new Set(steps.find(isEncoder)?.columns.map(({ name }) => name));
    this.steps = Object.freeze(steps);
    this.model = steps.at(-1)?.predict ? steps.at(-1) : undefined;
    this.transforms = steps.slice(0, this.model && -1);
    this.classes = this.model?.classes;
    this.targetTransform = targetTransform;
    this.warnings = Object.freeze(
      warnings ?? [...steps, targetTransform].flatMap((stage) => stage?.warnings ?? []),
    );
    Object.freeze(this);
  }

  /** The columns after every step but the final model: what that model sees. */
  transform(data: Data): Table {
    let frame = matchFrame(data, this.columns, this.categorical);
    for (const stage of this.transforms) frame = advance(frame, stage);
    return frame.numbers;
  }

  /** Undoes `transform`, if each step can be undone. Filled-in values stay filled. */
  inverseTransform(data: Data): Table {
    const output = this.transform(emptyTable(this.columns));
    return this.transforms.reduceRight(
      (table, stage) => {
        if (stage.kind === 'impute') return table;
        return stage.inverseTransform?.(table) ?? refuse(`its ${stage.kind} step cannot be undone`);
      },
      matchTable(data, output),
    );
  }

  /**
   * A prediction for each row.
   *
   * @example pipeline.predict({ sex: 'F', length: 0.53 })[0]
   */
  predict(data: Data): Predictions {
    const predictions = this.model?.predict?.(this.transform(data));
    return restoreTarget(predictions ?? refuse('it ends in no model; use transform'), this.targetTransform);
  }

  /** A column of probabilities for each class. */
  predictProba(data: Data): Table {
    return this.model?.predictProba?.(this.transform(data)) ?? refuse('it does not end in a classifier');
  }

  /** @internal */
  toState() {
    const flatten = (stage: Stage) => ({ kind: stage.kind, ...stage.toState() });
    return {
      columns: this.columns,
      steps: this.steps.map(flatten),
      ...(this.targetTransform && { targetTransform: flatten(this.targetTransform) }),
      warnings: this.warnings,
    };
  }
}

/** Predictions in the target's own units. */
export function restoreTarget(predictions: Predictions, transform: Stage | undefined): Predictions {
  return transform?.inverseTransform?.(new Table([predictions as Float64Array])).columns[0] ?? predictions;
}

function refuse(cause: string): never {
  throw new KernelkitError('invalid-model', `This pipeline cannot do that: ${cause}.`);
}

function emptyTable(columns: ColumnSpec): Table {
  return tableLike(
    columns,
    columns.names.map(() => new Float64Array(0)),
  );
}

const savedStage = v.looseObject({ kind: v.string() });

/** No rows are passed through the steps as they load, which shows that each takes what the last gave. */
export const loadPipeline = defineLoader(
  v.object({
    columns: savedColumns,
    steps: v.array(savedStage),
    targetTransform: v.optional(savedStage),
    warnings: savedText,
  }),
  (state, load) => {
    const restore = (saved: { kind: string }, width: number): Stage =>
      (saved.kind === encoder.kind ? encoder.loader : estimatorOf(saved.kind)?.loadStep)?.(width)(
        saved,
        load,
      ) ?? load(saved);
    const savedEncoder = state.steps.find(({ kind }) => kind === 'one-hot');
    const text = savedEncoder && (restore(savedEncoder, 0) as ReturnType<typeof encoder.create>).columns;
    const categorical = new Set(text?.map(({ name }) => name));
    try {
      let frame: Frame = matchFrame(emptyTable(state.columns), state.columns, categorical);
      if (frame.text.size !== categorical.size) refuse('it one-hots a column that it does not take');
      const steps = state.steps.map((saved, index) => {
        const stage = restore(saved, saved === savedEncoder ? 0 : frame.numbers.columns.length);
        if (stage.predict && index === state.steps.length - 1) stage.predict(frame.numbers);
        else if (stage.transform || isEncoder(stage)) frame = advance(frame, stage);
        else refuse(`a ${show(stage.kind)} cannot be step ${index + 1}`);
        return stage;
      });
      const target = state.targetTransform && restore(state.targetTransform, 1);
      if (target && !target.inverseTransform) refuse('the transform of its target cannot be undone');
      return new PipelineModel(state.columns, steps, state.warnings, target);
    } catch (error) {
      if (!(error instanceof KernelkitError) || error.code === 'invalid-model') throw error;
      return refuse(`its steps do not fit each other. ${error.message.slice(0, -1)}`);
    }
  },
);
