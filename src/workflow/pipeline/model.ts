import type { ColumnSpec, Data } from '../../core/columns.ts';
import { KernelkitError } from '../../core/errors.ts';
import { matchTable, specOf, withoutSchema } from '../../core/input.ts';
import type { Label } from '../../core/labels.ts';
import type { Model } from '../../core/model.ts';
import { parseOptions } from '../../core/options.ts';
import { readOnly } from '../../core/read-only.ts';
import { Table, tableLike } from '../../core/table.ts';
import type { Kernel } from '../../machines/kernels.ts';
import { intervalOptions } from '../../numeric/error-distribution.ts';
import { defined } from '../../schema/infer.ts';
import { type Stage, stateOf } from '../steps/stage.ts';
import type { HeldOut } from '../validated.ts';
import { advance, type Frame, isEncoder, matchFrame, rowCountOf } from './frame.ts';
import { type Intervals, levelsOf, type PredictionInterval, quantilesAt } from './intervals.ts';
import { firstOutside, type Ranges } from './ranges.ts';
import { decide, type Threshold } from './threshold.ts';

/** Numbers from a regression, labels from a classifier, or cluster numbers. */
export type Predictions = Float64Array | Int32Array | Label[];

/** What a pipeline has learnt beside its steps. */
interface PipelineParts {
  targetTransform?: Stage;
  ranges?: Ranges;
  intervals?: Intervals;
  threshold?: Threshold;
  coordinates?: readonly string[];
}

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
  /** Of two classes, `positive` is predicted where its probability is at least `value`. */
  readonly threshold: { positive: Label; value: number } | undefined;
  /** The fitted transform of a regression's target, which `predict` undoes. */
  readonly targetTransform: Stage | undefined;
  /** Those of its columns that say where a row lies. A regression gives `NaN` for a row that lacks one. */
  readonly coordinates: readonly string[] | undefined;
  readonly warnings: readonly string[];
  readonly #categorical: ReadonlySet<string>;
  readonly #transforms: readonly Stage[];
  readonly #parts: PipelineParts;

  /** @internal */
  constructor(
    columns: ColumnSpec,
    steps: readonly Stage[],
    warnings?: readonly string[],
    parts: PipelineParts = {},
  ) {
    const { targetTransform, threshold, coordinates } = parts;
    this.columns = specOf(columns);
    this.#categorical = new Set(steps.find(isEncoder)?.columns.map(({ name }) => name));
    this.categorical = new Set(this.#categorical);
    this.steps = Object.freeze([...steps]);
    this.model = steps.at(-1)?.predict ? steps.at(-1) : undefined;
    this.#transforms = steps.slice(0, this.model && -1);
    this.#parts = parts;
    this.classes = this.model?.classes;
    this.threshold = readOnly(
      threshold && { ...threshold, positive: this.classes?.[threshold.positive] as Label },
    );
    this.targetTransform = targetTransform;
    this.coordinates = readOnly(coordinates);
    this.warnings = readOnly(
      warnings ?? [...steps, targetTransform].flatMap((stage) => stage?.warnings ?? []),
    );
    Object.freeze(this);
  }

  /** The columns after every step but the final model: what that model sees. */
  transform(data: Data): Table {
    return this.prepare(this.read(data));
  }

  /** Undoes `transform`, if each step can be undone. Filled-in values stay filled. */
  inverseTransform(data: Data): Table {
    const output = this.transform(emptyTable(this.columns));
    return this.#transforms.reduceRight(
      (table, stage) => {
        if (stage.kind === 'impute' && !('marked' in stage)) return table;
        return stage.inverseTransform?.(table) ?? refuse(`its ${stage.kind} step cannot be undone`);
      },
      matchTable(data, withoutSchema(output)),
    );
  }

  /**
   * A prediction for each row.
   *
   * @example pipeline.predict({ sex: 'F', length: 0.53 })[0]
   */
  predict(data: Data): Predictions {
    if (this.threshold) return this.labelsOf(this.predictProba(data).columns);
    const frame = this.read(data);
    const rows = this.prepare(frame);
    const predictions = this.model?.predict?.(rows) ?? refuse('it ends in no model; use transform');
    if (!(predictions instanceof Float64Array)) return predictions;
    const { intervals } = this.#parts;
    const own = restoreTarget(predictions, this.targetTransform);
    const [moved] = intervals?.quantile
      ? quantilesAt(intervals, [own, ...rows.columns], [intervals.quantile])
      : [own];
    return this.#maskUnlocated(moved, frame);
  }

  /** A column of probabilities for each class. */
  predictProba(data: Data): Table {
    return this.model?.predictProba?.(this.transform(data)) ?? refuse('it does not end in a classifier');
  }

  /**
   * A regression's predictions, and bounds that hold the actual value with probability `level` (default 0.9).
   *
   * @example const { predicted, lower, upper } = regress(houses, 'price').model.predictInterval(house)
   */
  predictInterval(data: Data, options?: { level?: number }): PredictionInterval {
    const { level } = parseOptions(intervalOptions, options);
    const frame = this.read(data);
    const [predicted, lower, upper] = this.#bounds(this.prepare(frame), level).map((each) =>
      this.#maskUnlocated(each, frame),
    );
    return { predicted, lower, upper };
  }

  /** 1 for each row with a number that lies beyond its training range by over half the width of that range. */
  outside(data: Data): Uint8Array {
    const found = this.firstOutside(this.read(data)) ?? refuse('it was saved without its training ranges');
    return Uint8Array.from(found, (column) => +(column >= 0));
  }

  /** Whether its rows are compositions, whose totals mean nothing. */
  get isComposition(): boolean {
    return this.steps.some(
      (stage) => stage.kind === 'composition' || (stage as { kernel?: Kernel }).kernel?.power,
    );
  }

  /** @internal */
  read(data: Data): Frame {
    return matchFrame(data, this.columns, this.#categorical);
  }

  /** @internal */
  prepare(frame: Frame): Table {
    return this.#transforms.reduce(advance, frame).numbers;
  }

  /**
   * The model's own answers for prepared rows. Any of `classes` that it never saw gets probability 0.
   * @internal
   */
  answer(rows: Table, classes: readonly Label[]): HeldOut {
    const model = this.model as Required<Stage>;
    if (classes.length === 0)
      return [restoreTarget(model.predict(rows) as Float64Array, this.targetTransform)];
    const { columns } = model.predictProba(rows);
    return classes.map((label) => columns[model.classes.indexOf(label)] ?? new Float64Array(rows.rowCount));
  }

  /** @internal */
  labelsOf(probabilities: readonly Float64Array[]): Label[] {
    return Array.from(decide(probabilities, this.#parts.threshold), (code) => this.classes?.[code] as Label);
  }

  /** @internal */
  firstOutside(frame: Frame): Int32Array | undefined {
    const { ranges } = this.#parts;
    return ranges && firstOutside(frame.numbers, rowCountOf(frame), ranges, this.isComposition);
  }

  /** @internal */
  with(parts: PipelineParts): PipelineModel {
    return new PipelineModel(this.columns, this.steps, this.warnings, { ...this.#parts, ...parts });
  }

  /** @internal */
  toState() {
    const { targetTransform, ranges, intervals, threshold, coordinates } = this.#parts;
    return {
      columns: this.columns,
      steps: this.steps.map(stateOf),
      ...(targetTransform && { targetTransform: stateOf(targetTransform) }),
      ...defined({ ranges, intervals, threshold, coordinates }),
      warnings: this.warnings,
    };
  }

  #bounds(rows: Table, level: number): Float64Array[] {
    const { intervals } = this.#parts;
    if (!intervals) {
      const { predicted, lower, upper } =
        this.model?.predictInterval?.(rows, { level }) ??
        refuse(
          'it has no intervals. They come with a model from regress, or a pipeline fitted with calibrate: true',
        );
      return [predicted, lower, upper].map((each) => restoreTarget(each, this.targetTransform));
    }
    const [own] = this.answer(rows, []);
    const [moved, lower, upper] = quantilesAt(intervals, [own, ...rows.columns], levelsOf(intervals, level));
    return [intervals.quantile ? moved : own, lower, upper];
  }

  /** Sets the rows that lack a coordinate to `NaN`. */
  #maskUnlocated(values: Float64Array, { numbers }: Frame): Float64Array {
    for (const name of this.coordinates ?? []) {
      const column = numbers.column(name);
      for (let row = 0; row < values.length; row++) if (Number.isNaN(column[row])) values[row] = Number.NaN;
    }
    return values;
  }
}

/** Predictions in the target's own units. */
export function restoreTarget(values: Float64Array, transform: Stage | undefined): Float64Array {
  return transform?.inverseTransform?.(new Table([values])).columns[0] ?? values;
}

export function refuse(cause: string): never {
  throw new KernelkitError('invalid-model', `This pipeline cannot do that: ${cause}.`);
}

export function emptyTable(columns: ColumnSpec): Table {
  return tableLike(
    columns,
    columns.names.map(() => new Float64Array(0)),
  );
}
