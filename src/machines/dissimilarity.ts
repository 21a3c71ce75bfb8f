// Dissimilarities as a kernel: c − ½ d², whose kernel principal components are Gower's principal coordinates.
import * as v from 'valibot';
import { checkParts, mapCells, rowSums } from '../composition/parts.ts';
import { closure } from '../composition/radial.ts';
import { completeTable, requireRows } from '../core/checks.ts';
import type { ColumnSpec, Data } from '../core/columns.ts';
import { defineEstimator } from '../core/estimator.ts';
import { matchTable, specOf, toTable } from '../core/input.ts';
import { defineLoader, type Model, savedColumns, savedNumbers } from '../core/model.ts';
import { parseOptions, positive } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { Table } from '../core/table.ts';
import { planGram } from './gram/gram.ts';
import { laplacian, linear } from './kernels.ts';
import { DISAGREE } from './saved.ts';

/** Bray and Curtis's, of shares; Jaccard's, of which parts are present; or `'distances'` that the data hold already. */
export const DISSIMILARITIES = ['bray-curtis', 'jaccard', 'distances'] as const;

export type Dissimilarity = (typeof DISSIMILARITIES)[number];

const dissimilarityOptions = { metric: v.optional(v.picklist(DISSIMILARITIES), 'bray-curtis') };

/** The kernel between some rows and `others`, by default themselves. `offset` is c. */
export function* planDissimilarityKernel(
  metric: Dissimilarity,
  rows: Table,
  offset: number,
  others?: Table,
): Plan<Table> {
  const toKernel = (table: Table, distance: (value: number, row: number, column: number) => number) => {
    for (const [j, values] of table.columns.entries()) {
      for (let row = 0; row < values.length; row++)
        values[row] = offset - 0.5 * distance(values[row], row, j) ** 2;
    }
    return new Table(table.columns);
  };
  if (metric === 'distances')
    return toKernel(new Table(completeTable(rows).columns.map((column) => column.slice())), Number);
  if (metric === 'bray-curtis') {
    // Between shares it is half the L1 distance, which the Laplacian kernel has in its exponent.
    const options = { kernel: laplacian({ gamma: 0.5 }), against: others && closure(others) };
    return toKernel(yield* planGram(closure(rows), options), Math.log);
  }
  checkParts(rows);
  const [own, other = own] = (others ? [rows, others] : [rows]).map(
    ({ columns }) => new Table(mapCells(columns, Math.sign)),
  );
  const [ownCounts, otherCounts] = [rowSums(own.columns), rowSums(other.columns)];
  const shared = yield* planGram(own, { kernel: linear(), against: others && other });
  return toKernel(shared, (both, row, j) => 1 - both / (ownCounts[row] + otherCounts[j] - both));
}

/** Centring removes c. It is the largest d², so that the matrix's diagonal shows its scale. */
export function offsetOf(metric: Dissimilarity, { columns }: Table): number {
  if (metric !== 'distances') return 1;
  return columns.reduce((most, column) => column.reduce((a, b) => Math.max(a, b), most), 0) ** 2 || 1;
}

interface DissimilarityState {
  columns: ColumnSpec;
  metric: Dissimilarity;
  offset: number;
  /** The columns of the training rows, unless the data are distances. */
  training: readonly Float64Array[];
}

/** The step before a precomputed kernel that gives each row's kernel value with every training row. */
export class DissimilarityModel implements Model {
  readonly kind = 'dissimilarity';
  readonly warnings: readonly string[] = Object.freeze([]);
  readonly columns: ColumnSpec;
  readonly metric: Dissimilarity;
  readonly #state: DissimilarityState;

  /** @internal */
  constructor(state: DissimilarityState) {
    this.columns = specOf(state.columns);
    this.metric = state.metric;
    this.#state = { ...state, columns: this.columns };
    Object.freeze(this);
  }

  transform(data: Data): Table {
    const { metric, offset, training } = this.#state;
    const rows = matchTable(data, this.columns);
    return runPlan(planDissimilarityKernel(metric, rows, offset, training[0] && rows.withColumns(training)));
  }

  /** @internal */
  toState() {
    return this.#state;
  }
}

export const dissimilarity = /* @__PURE__ */ defineEstimator({
  name: 'dissimilarity',
  role: 'transformer',
  options: dissimilarityOptions,
  fit(data, _, options: { metric?: Dissimilarity }) {
    const { metric } = parseOptions(dissimilarityOptions, options);
    const table = toTable(data);
    requireRows(table);
    if (metric !== 'distances') checkParts(table);
    const training = metric === 'distances' ? [] : table.columns.map((column) => column.slice());
    return new DissimilarityModel({ columns: table, metric, offset: offsetOf(metric, table), training });
  },
  load: defineLoader(
    v.pipe(
      v.object({
        columns: savedColumns,
        metric: v.picklist(DISSIMILARITIES),
        offset: positive,
        training: v.array(savedNumbers),
      }),
      v.check(
        ({ columns, metric, training }) =>
          training.length === (metric === 'distances' ? 0 : columns.names.length) &&
          training.every(({ length }) => length === training[0].length),
        DISAGREE,
      ),
    ),
    (state) => new DissimilarityModel(state),
  ),
});
