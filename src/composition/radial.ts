import * as v from 'valibot';
import type { Data } from '../core/columns.ts';
import { toTable } from '../core/input.ts';
import { parseOptions, positive } from '../core/options.ts';
import type { Table } from '../core/table.ts';
import { checkParts, mapCells, rowSums } from './parts.ts';

export interface RadialOptions {
  /**
   * Each part is raised to this power first. 1, the default, is the plain map and 0.5 is Hellinger's.
   * Smaller powers give rare parts more weight.
   */
  power?: number;
}

/**
 * Maps each row of counts or shares to the unit sphere: x ↦ xᵖ / ‖xᵖ‖. Zeros stay zeros, and a row's
 * total does not matter.
 *
 * @example radial([[3, 0, 4]]).toRows() // [[0.6, 0, 0.8]]
 * @see Park, Yoon, Park and Ahn, ICML 2022
 */
export function radial(data: Data, options: RadialOptions = {}): Table {
  const { power } = parseOptions({ power: v.optional(positive, 1) }, options);
  const table = toTable(data);
  const largest = checkParts(table);
  const norms = new Float64Array(table.rowCount);
  const columns = table.columns.map((parts) => raise(parts, largest, power, norms));
  for (let row = 0; row < norms.length; row++) norms[row] = Math.sqrt(norms[row]);
  for (const column of columns) divide(column, norms);
  return table.withColumns(columns);
}

/** Divides each row by its total, so that its parts add up to 1. */
export function closure(data: Data): Table {
  const table = toTable(data);
  checkParts(table);
  const totals = rowSums(table.columns);
  return table.withColumns(mapCells(table.columns, (part, row) => part / totals[row]));
}

/** The shares, adding up to 1, that {@link radial} maps to each row. */
export function inverseRadial(data: Data, options: RadialOptions = {}): Table {
  const { power } = parseOptions({ power: v.optional(positive, 1) }, options);
  return closure(radial(data, { power: 1 / power }));
}

/** Powers of the parts relative to their row's largest, which cannot overflow. Adds up their squares. */
function raise(parts: Float64Array, largest: Float64Array, power: number, squares: Float64Array) {
  const raised = new Float64Array(parts.length);
  for (let row = 0; row < parts.length; row++) {
    const value = raiseShare(parts[row] / largest[row], power);
    raised[row] = value;
    squares[row] += value * value;
  }
  return raised;
}

/** share to the power. The usual powers are taken by square roots, which are several times faster. */
export function raiseShare(share: number, power: number): number {
  if (power === 1 || share === 0) return share;
  if (power === 0.5) return Math.sqrt(share);
  if (power === 0.25) return Math.sqrt(Math.sqrt(share));
  return power === 0.125 ? Math.sqrt(Math.sqrt(Math.sqrt(share))) : share ** power;
}

function divide(values: Float64Array, by: Float64Array): void {
  for (let row = 0; row < values.length; row++) values[row] /= by[row];
}
