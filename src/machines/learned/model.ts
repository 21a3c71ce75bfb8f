import * as v from 'valibot';
import { completeTable } from '../../core/checks.ts';
import type { ColumnSpec, Data } from '../../core/columns.ts';
import { matchTable, specOf } from '../../core/input.ts';
import type { Label } from '../../core/labels.ts';
import {
  defineLoader,
  type Model,
  savedColumns,
  savedFinite,
  savedLabels,
  savedNumbers,
} from '../../core/model.ts';
import { readOnly } from '../../core/read-only.ts';
import type { Table } from '../../core/table.ts';
import { affine } from '../../numeric/standardize.ts';
import { type KdiModel, savedKdi } from '../../scaling/kdi-model.ts';
import { outputsFor, predictionsOf, probabilityTable, type Scores } from './response.ts';
import { kernelFits, kernelScores, type StretchedKernel, savedStretchedKernel } from './stretched-kernel.ts';

/** The scores are `offsets` plus `multiplier` times the fit's: a prediction, or logits. */
interface LearnedKernelState {
  columns: ColumnSpec;
  classes?: Label[];
  scaling?: KdiModel;
  fit: StretchedKernel;
  multiplier: number;
  offsets: Float64Array;
}

/** Kernel ridge with a learned metric. It holds training rows, scaled: all of them, or its landmarks. */
export class LearnedKernelModel implements Model {
  readonly kind = 'learned-kernel';
  readonly warnings: readonly string[] = Object.freeze([]);
  readonly columns: ColumnSpec;
  /** A classifier's classes, in the order of the columns of `predictProba`. */
  readonly classes: readonly Label[] | undefined;
  /** The metric: what each scaled column is multiplied by. It is larger for the columns that the fit uses. */
  readonly stretches: Float64Array;
  readonly #state: LearnedKernelState;

  /** @internal */
  constructor(state: LearnedKernelState) {
    this.#state = state;
    this.columns = specOf(state.columns);
    this.classes = readOnly(state.classes);
    this.stretches = readOnly(state.fit.stretches);
    Object.freeze(this);
  }

  /** A number, or the most probable class, for each row. */
  predict(data: Data): Float64Array | Label[] {
    return predictionsOf(this.#scores(data), this.classes);
  }

  /** A column of calibrated probabilities for each class. */
  predictProba(data: Data): Table {
    return probabilityTable(this.#scores(data), this.classes);
  }

  #scores(data: Data): Scores {
    const { scaling, fit, multiplier, offsets } = this.#state;
    const table = completeTable(matchTable(data, this.columns));
    return kernelScores(fit, scaling?.transform(table) ?? table).map((column, k) =>
      affine(column, 0, multiplier, offsets[k]),
    );
  }

  /** @internal */
  toState() {
    const { classes, scaling, fit, multiplier, offsets } = this.#state;
    return {
      columns: this.columns,
      ...(classes && { classes }),
      ...(scaling && { scaling: scaling.toState() }),
      fit,
      multiplier,
      offsets,
    };
  }
}

export const loadLearnedKernel = defineLoader(
  v.pipe(
    v.object({
      columns: savedColumns,
      classes: v.optional(v.pipe(savedLabels, v.minLength(2))),
      scaling: v.optional(savedKdi),
      fit: savedStretchedKernel,
      multiplier: savedFinite,
      offsets: savedNumbers,
    }),
    v.check(
      ({ columns: { names }, classes, scaling, fit, offsets }) =>
        offsets.length === outputsFor(classes) &&
        (scaling?.columns.names ?? names).length === names.length &&
        kernelFits(fit, names.length, offsets.length),
      'The parts of the learned kernel disagree',
    ),
  ),
  (state) => new LearnedKernelModel(state),
);
