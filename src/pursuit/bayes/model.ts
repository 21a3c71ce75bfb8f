import * as v from 'valibot';
import { completeTable } from '../../core/checks.ts';
import type { ColumnSpec, Data } from '../../core/columns.ts';
import { matchTable, specOf } from '../../core/input.ts';
import type { Label } from '../../core/labels.ts';
import { defineLoader, type Model, savedFinite, savedLabels, savedNumbers } from '../../core/model.ts';
import { readOnly } from '../../core/read-only.ts';
import { numberedNames, Table } from '../../core/table.ts';
import { mostProbable } from '../../numeric/class-scores.ts';
import { posteriors } from '../../numeric/simd/generated/pursuit-classes.ts';
import { f64s, i32s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { place } from '../binned.ts';
import { allOfLength, type Curve, consistent, savedCurve, savedFit, savedInputs } from '../saved.ts';
import { projectInputs } from '../standardise.ts';
import { blockRows, channelsFor } from './likelihood.ts';

const savedBayes = v.pipe(
  v.object({
    ...savedFit,
    classes: savedLabels,
    priors: savedNumbers,
    penalty: savedFinite,
    inputs: savedInputs,
    /** None for plain naive Bayes, which has densities for each column instead. */
    directions: v.array(savedNumbers),
    /** At each node, a value for each class, and a spare one if that makes their number even. */
    densities: v.array(savedCurve),
  }),
  consistent(({ columns, classes, priors, inputs, directions, densities }) => {
    const channels = channelsFor(classes.length);
    return (
      allOfLength([...Object.values(inputs), ...directions], columns.names.length) &&
      allOfLength([priors], classes.length) &&
      priors.every((prior) => prior > 0) &&
      densities.length === (directions.length || columns.names.length) &&
      densities.every(
        ({ values }) =>
          values.length % channels === 0 &&
          values.length >= 3 * channels &&
          values.every((value) => value > 0),
      )
    );
  }),
);

type BayesState = v.InferOutput<typeof savedBayes>;

/** A classifier whose class densities are products of kernel estimates along learnt directions. */
export class ProjectedBayesModel<L extends Label = Label> implements Model {
  readonly kind = 'projected-bayes';
  readonly columns: ColumnSpec;
  /** In sorted order, which is that of the columns of {@link predictProba}. */
  readonly classes: readonly L[];
  readonly priors: readonly number[];
  /**
   * Each projection's weights on the standardised columns, the most useful first. The bandwidth along
   * each is 1, so a longer direction smooths less. Empty with `project: false`.
   */
  readonly directions: readonly (readonly number[])[];
  /** The penalty that was used. */
  readonly penalty: number;
  readonly converged: boolean;
  readonly warnings: readonly string[];
  readonly #state: BayesState;

  /** @internal */
  constructor(state: BayesState) {
    this.#state = state;
    this.columns = specOf(state.columns);
    this.classes = readOnly(state.classes) as L[];
    this.priors = [...state.priors];
    this.directions = state.directions.map((direction) => [...direction]);
    this.penalty = state.penalty;
    this.converged = state.converged;
    this.warnings = readOnly(state.warnings);
    Object.freeze(this);
  }

  /** The projections `projection1`, `projection2`, …, in bandwidths. Plot the first two. */
  transform(data: Data): Table {
    const { inputs, directions } = this.#state;
    const projections = projectInputs(completeTable(matchTable(data, this.columns)), inputs, directions);
    return new Table(projections, numberedNames('projection', projections.length));
  }

  /** The probability of each class, as a column named for it. */
  predictProba(data: Data): Table {
    const { priors, densities } = this.#state;
    return new Table(posteriorsOf(this.transform(data).columns, priors, densities), this.classes.map(String));
  }

  /** The most probable class of each row. */
  predict(data: Data): L[] {
    return mostProbable(this.predictProba(data).columns, this.classes);
  }

  /** @internal */
  toState() {
    const { columns, classes, priors, inputs, penalty, directions, densities, converged, warnings } =
      this.#state;
    return { columns, classes, priors, inputs, penalty, directions, densities, converged, warnings };
  }
}

/** Each class's probabilities, from the rows' projections and the densities along those. */
export function posteriorsOf(
  projections: readonly Float64Array[],
  priors: Float64Array,
  densities: readonly Curve[],
): Float64Array[] {
  const [rowCount, factors, channels] = [projections[0].length, densities.length, channelsFor(priors.length)];
  const results = Array.from(priors, () => new Float64Array(rowCount));
  const block = Math.min(rowCount, Math.max(64, blockRows(channels, factors)));
  const layout = {
    grid: f64s(
      densities.reduce((length, { values }) => length + values.length, 0),
      'unfilled',
    ),
    nodes: i32s(block * factors, 'unfilled'),
    fractions: f64s(block * factors, 'unfilled'),
    projected: f64s(block, 'unfilled'),
    products: f64s(block * channels, 'unfilled'),
    shares: f64s(channels),
    nothing: f64s(channels),
  };
  withWorkspace(layout, ({ grid, nodes, fractions, projected, products, shares, nothing }) => {
    shares.set(priors);
    let end = 0;
    const parts = densities.map(({ first, scale, values }, k) => {
      const offset = end / channels;
      grid.set(values, end);
      end += values.length;
      const places = { nodes: nodes.subarray(k * block), fractions: fractions.subarray(k * block) };
      return { places, offset, cells: { first, scale, size: values.length / channels } };
    });
    for (let start = 0; start < rowCount; start += block) {
      const count = Math.min(block, rowCount - start);
      for (const [k, { places, cells, offset }] of parts.entries()) {
        projected.set(projections[k].subarray(start, start + count));
        place(places, projected, cells, offset);
      }
      posteriors(nodes, fractions, count, block, factors, grid, channels, nothing, shares, products);
      for (const [c, result] of results.entries()) {
        for (let i = 0; i < count; i++) result[start + i] = products[i * channels + c];
      }
    }
  });
  return results;
}

export const loadProjectedBayes = /* @__PURE__ */ defineLoader(
  savedBayes,
  (state) => new ProjectedBayesModel(state),
);
