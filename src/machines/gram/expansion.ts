import * as v from 'valibot';
import type { ColumnSpec, Data } from '../../core/columns.ts';
import { matchTable, specOf } from '../../core/input.ts';
import { savedColumns, savedNumbers } from '../../core/model.ts';
import { positive } from '../../core/options.ts';
import type { Table } from '../../core/table.ts';
import { multiplyPanels } from '../../numeric/simd/generated/panels.ts';
import { f64s, i32s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { KERNEL_NAMES, type Kernel, PARAMETERS } from '../kernels.ts';
import { Evaluator, evaluatorSlots, type PanelVisitor } from './evaluator.ts';
import {
  countRows,
  fitsWidth,
  joinRows,
  LANES,
  type SparseRow,
  type SparseRows,
  savedRows,
  takeSparseRows,
} from './panels.ts';
import { checkRows, mappedBlocks, type Space } from './space.ts';

/** Some functions fₖ(x) = offsets[k] + Σᵢ weights[k, i] K(basis[i], x): what every kernel machine learns. */
export interface Expansion extends Space {
  columns: ColumnSpec;
  /** Mapped rows, less `centres`. A precomputed kernel has none, and weighs the columns of the data. */
  basis: SparseRows;
  weights: SparseRows;
  offsets: Float64Array;
}

/** A function of an {@link Expansion}, with indices that count the rows it was fitted on. */
export interface KernelFunction extends SparseRow {
  offset: number;
}

/** Joins some functions, and keeps only the rows that they use. */
export function toExpansion(
  columns: ColumnSpec,
  { kernel, centres, rows }: Space & { rows?: SparseRows },
  functions: readonly KernelFunction[],
): Expansion {
  const weights = joinRows(functions);
  const offsets = Float64Array.from(functions, ({ offset }) => offset);
  // The names that `gram` gives its columns say nothing of which training row each one is.
  const common = { columns: specOf(rows ? columns : { ...columns, named: false }), kernel, centres };
  if (!rows) return { ...common, basis: joinRows([]), weights, offsets };
  const places = new Int32Array(countRows(rows));
  for (const row of weights.indices) places[row] = 1;
  const used: number[] = [];
  for (let row = 0; row < places.length; row++) if (places[row]) places[row] = used.push(row) - 1;
  if (used.length === places.length) return { ...common, basis: rows, weights, offsets };
  const indices = weights.indices.map((row) => places[row]);
  return { ...common, basis: takeSparseRows(rows, used), weights: { ...weights, indices }, offsets };
}

/** Evaluates sums without their offsets, or with no `weights` the kernel itself, on checked rows. */
export function visitPanels(
  table: Table,
  { kernel, centres, basis, weights }: Space & { basis: SparseRows; weights?: SparseRows },
  visit: PanelVisitor,
): void {
  const { starts, indices, values } = weights ?? joinRows([]);
  const layout = {
    ...evaluatorSlots(basis, centres.length, table.rowCount),
    weightStarts: i32s(starts.length, starts),
    weightIndices: i32s(indices.length, indices),
    weightValues: f64s(values.length, values),
    sums: f64s((starts.length - 1) * LANES, 'unfilled'),
  };
  withWorkspace(layout, (arrays) => {
    const { sums, weightStarts, weightIndices, weightValues } = arrays;
    const evaluator = new Evaluator(kernel, arrays);
    for (const [rows, start] of mappedBlocks(table, { kernel, centres })) {
      const weigh: PanelVisitor = (strip, first, lanes) => {
        if (weights)
          multiplyPanels(sums, 0, strip, 0, 1, weightStarts, weightIndices, weightValues, countRows(weights));
        visit(weights ? sums : strip, start + first, lanes);
      };
      for (let end = 0; end < countRows(rows); ) {
        end = evaluator.load(rows, end);
        evaluator.visit(evaluator.evaluate(countRows(basis)), weigh);
      }
    }
  });
}

/** A visitor that writes each function's values, plus its offset, into a column. */
export function intoColumns(columns: readonly Float64Array[], offsets?: Float64Array): PanelVisitor {
  return (values, first, lanes) => {
    for (let k = 0; k < columns.length; k++) {
      const column = columns[k];
      const offset = offsets ? offsets[k] : 0;
      for (let lane = 0; lane < lanes; lane++) column[first + lane] = values[k * LANES + lane] + offset;
    }
  };
}

/** New rows for an expansion: matched to its columns, and checked. */
export function matchRows(data: Data, { columns, kernel }: Expansion): Table {
  const table = matchTable(data, columns);
  checkRows(table, kernel);
  return table;
}

/** A column of values for each function. */
export function evaluate(expansion: Expansion, data: Data): Float64Array[] {
  const table = matchRows(data, expansion);
  const columns = Array.from(expansion.offsets, () => new Float64Array(table.rowCount));
  visitPanels(table, expansion, intoColumns(columns, expansion.offsets));
  return columns;
}

const savedKernel = v.pipe(
  v.variant(
    'type',
    KERNEL_NAMES.map((type) => {
      const required = Object.entries(PARAMETERS[type]).map(([name, schema]) => [name, schema.wrapped]);
      return v.object({
        type: v.literal(type),
        ...Object.fromEntries(required),
        power: v.optional(positive),
      });
    }),
  ),
  v.transform((kernel) => Object.freeze(kernel as unknown as Kernel)),
);

export const savedExpansion = v.pipe(
  v.object({
    columns: v.pipe(savedColumns, v.transform(specOf)),
    kernel: savedKernel,
    centres: savedNumbers,
    basis: savedRows,
    weights: savedRows,
    offsets: savedNumbers,
  }),
  v.check(
    ({ columns, kernel, centres, basis, weights, offsets }) =>
      centres.length > 0 &&
      centres.length === columns.names.length &&
      fitsWidth(basis, centres.length) &&
      fitsWidth(weights, kernel.type === 'precomputed' ? centres.length : countRows(basis)) &&
      offsets.length === countRows(weights),
    'The parts of the kernel expansion disagree',
  ),
);
