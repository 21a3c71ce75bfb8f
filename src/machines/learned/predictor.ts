// What a learned kernel and a blend share: each scores its columns, for a number or for classes.
import * as v from 'valibot';
import { completeTable } from '../../core/checks.ts';
import type { ColumnSpec, Data } from '../../core/columns.ts';
import { KernelkitError } from '../../core/errors.ts';
import { matchTable, specOf } from '../../core/input.ts';
import type { Label } from '../../core/labels.ts';
import { savedColumns, savedLabels, savedNumbers } from '../../core/model.ts';
import { readOnly } from '../../core/read-only.ts';
import { Table } from '../../core/table.ts';
import { mostProbable } from '../../numeric/class-scores.ts';
import { type KdiModel, savedKdi } from '../../scaling/kdi-model.ts';
import { probabilitiesOf, type Scores } from './response.ts';

export interface PredictorState {
  columns: ColumnSpec;
  classes?: Label[];
  scaling?: KdiModel;
  /** Added to the scores. */
  offsets: Float64Array;
}

export abstract class Predictor {
  readonly warnings: readonly string[] = Object.freeze([]);
  readonly columns: ColumnSpec;
  /** A classifier's classes, in the order of the columns of `predictProba`. */
  readonly classes: readonly Label[] | undefined;
  readonly #state: PredictorState;

  /** @internal */
  constructor(state: PredictorState) {
    this.#state = state;
    this.columns = specOf(state.columns);
    this.classes = readOnly(state.classes);
  }

  /** A number, or the most probable class, for each row. */
  predict(data: Data): Float64Array | Label[] {
    return this.classes
      ? mostProbable(this.predictProba(data).columns, this.classes)
      : this.#scoresOf(data)[0];
  }

  /** A column of calibrated probabilities for each class. */
  predictProba(data: Data): Table {
    if (this.classes) return new Table(probabilitiesOf(this.#scoresOf(data)), this.classes.map(String));
    throw new KernelkitError(
      'invalid-model',
      'This model predicts numbers, so it has no probabilities. Use predict.',
    );
  }

  #scoresOf(data: Data): Scores {
    const table = completeTable(matchTable(data, this.columns));
    return this.scores(this.#state.scaling?.transform(table) ?? table, table);
  }

  /**
   * A prediction, or logits, from the columns after their scaling and before it.
   * @internal
   */
  protected abstract scores(scaled: Table, raw: Table): Scores;

  /** @internal */
  protected sharedState() {
    const { classes, scaling, offsets } = this.#state;
    return {
      columns: this.columns,
      ...(classes && { classes }),
      ...(scaling && { scaling: scaling.toState() }),
      offsets,
    };
  }
}

export const savedPredictor = {
  columns: savedColumns,
  classes: v.optional(v.pipe(savedLabels, v.minLength(2))),
  scaling: v.optional(savedKdi),
  offsets: savedNumbers,
};

/** Whether the saved parts agree on the numbers of columns and of scores. */
export function predictorFits({ columns: { names }, classes, scaling, offsets }: PredictorState): boolean {
  const outputs = classes && classes.length > 2 ? classes.length : 1;
  return offsets.length === outputs && (scaling?.columns.names ?? names).length === names.length;
}
