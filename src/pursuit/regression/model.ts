import * as v from 'valibot';
import { completeTable } from '../../core/checks.ts';
import type { ColumnSpec, Data } from '../../core/columns.ts';
import { matchTable, specOf } from '../../core/input.ts';
import { defineLoader, type Model, savedFinite, savedNumbers } from '../../core/model.ts';
import { readOnly } from '../../core/read-only.ts';
import { numberedNames, Table } from '../../core/table.ts';
import { clamp } from '../../numeric/fences.ts';
import { addValues } from '../../numeric/simd/generated/pursuit.ts';
import { copyOf, f64s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { addScaled } from '../../numeric/vectors.ts';
import { binnedLayout, place, STEPS_PER_BANDWIDTH } from '../binned.ts';
import { allOfLength, consistent, savedCurve, savedFit, savedInputs } from '../saved.ts';
import { projectInputs } from '../standardise.ts';
import type { Ridge } from './backfit.ts';
import { LOSSES, type LossName } from './losses.ts';

const savedRegression = v.pipe(
  v.object({
    ...savedFit,
    loss: v.picklist(LOSSES),
    inputs: savedInputs,
    intercept: savedFinite,
    terms: v.array(
      v.object({ direction: savedNumbers, range: v.tuple([savedFinite, savedFinite]), curve: savedCurve }),
    ),
    validation: savedNumbers,
  }),
  consistent(
    ({ columns, inputs, terms }) =>
      allOfLength([...Object.values(inputs), ...terms.map((term) => term.direction)], columns.names.length) &&
      terms.length > 0 &&
      terms.every(({ curve }) => curve.values.length >= 3),
  ),
);

type RegressionState = v.InferOutput<typeof savedRegression>;

/** One term of a pursuit regression: a curve along a direction. */
export interface PursuitTerm {
  /** Weights on the standardised columns, scaled so that the projection has variance 1. */
  readonly direction: readonly number[];
  /** What the term adds to the prediction (`y`, in the target's units) across the training projections (`x`). */
  readonly curve: { readonly x: Float64Array; readonly y: Float64Array };
  /** In standard deviations of the projection. */
  readonly bandwidth: number;
}

const CURVE_POINTS = 201;

/** A prediction is the intercept plus, for each term, a curve's value at a projection of the row. */
export class PursuitRegressionModel implements Model {
  readonly kind = 'pursuit-regression';
  readonly columns: ColumnSpec;
  readonly loss: LossName;
  readonly intercept: number;
  /** The term that varies most comes first. */
  readonly terms: readonly PursuitTerm[];
  /**
   * With `terms: 'auto'`, the share of a constant's loss that 1, 2, … terms removed from left-out rows:
   * R² for the squared loss. Otherwise empty.
   */
  readonly validation: readonly number[];
  readonly converged: boolean;
  readonly warnings: readonly string[];
  readonly #state: RegressionState;

  /** @internal */
  constructor(state: RegressionState) {
    this.#state = state;
    this.columns = specOf(state.columns);
    this.loss = state.loss;
    this.intercept = state.intercept;
    this.terms = state.terms.map((ridge) => {
      const [low, high] = ridge.range;
      const x = new Float64Array(CURVE_POINTS).map((_, i) => low + ((high - low) * i) / (CURVE_POINTS - 1));
      const bandwidth = STEPS_PER_BANDWIDTH / ridge.curve.scale;
      return { direction: [...ridge.direction], curve: { x, y: ridgeValues(ridge, x) }, bandwidth };
    });
    this.validation = [...state.validation];
    this.converged = state.converged;
    this.warnings = readOnly(state.warnings);
    Object.freeze(this);
  }

  /** Beyond the training range, each column and each curve is held at its last value; see {@link outside}. */
  predict(data: Data): Float64Array {
    const { columns, rowCount } = this.contributions(data);
    return columns.reduce(
      (sum, column) => addScaled(sum, 1, column),
      new Float64Array(rowCount).fill(this.intercept),
    );
  }

  /** Each term's projection of the rows, as `term1`, `term2`, … */
  transform(data: Data): Table {
    const { inputs, terms } = this.#state;
    const table = completeTable(matchTable(data, this.columns));
    const projections = projectInputs(
      table,
      inputs,
      terms.map((term) => term.direction),
    );
    return new Table(projections, numberedNames('term', terms.length));
  }

  /** What each term adds to each row's prediction. */
  contributions(data: Data): Table {
    const projections = this.transform(data);
    return projections.withColumns(
      this.#state.terms.map((ridge, k) => ridgeValues(ridge, projections.columns[k])),
    );
  }

  /** 1 for each row that has a column or a projection beyond the training range, and otherwise 0. */
  outside(data: Data): Uint8Array {
    const { inputs, terms } = this.#state;
    const table = matchTable(data, this.columns);
    const flags = new Uint8Array(table.rowCount);
    const flag = (values: Float64Array, low: number, high: number) => {
      for (let row = 0; row < values.length; row++)
        if (values[row] < low || values[row] > high) flags[row] = 1;
    };
    for (const [k, projection] of this.transform(table).columns.entries())
      flag(projection, ...terms[k].range);
    for (const [j, column] of table.columns.entries()) flag(column, inputs.lows[j], inputs.highs[j]);
    return flags;
  }

  /** @internal */
  toState() {
    return this.#state;
  }
}

/** A term's curve at some projections. */
export function ridgeValues({ range, curve }: Ridge, projections: Float64Array): Float64Array {
  const rows = projections.length;
  const layout = {
    ...binnedLayout(rows, 0),
    grid: copyOf(curve.values),
    held: copyOf(clamp(projections, ...range)),
    result: f64s(rows),
  };
  return withWorkspace(layout, (arrays) => {
    place(arrays, arrays.held, { ...curve, size: curve.values.length });
    addValues(arrays.nodes, arrays.fractions, rows, arrays.grid, 1, 1, arrays.result);
    return arrays.result.slice();
  });
}

export const loadPursuitRegression = /* @__PURE__ */ defineLoader(
  savedRegression,
  (state) => new PursuitRegressionModel(state),
);
