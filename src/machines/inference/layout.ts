// The level at which a variable varies, within blocks or between them, and so which units a test exchanges.

import { KernelkitError, show } from '../../core/errors.ts';
import type { Label } from '../../core/labels.ts';
import { optionError } from '../../core/options.ts';
import { groupCodes, membersOf, varies } from '../../numeric/groups.ts';

/**
 * How values were rearranged: among all rows, `'within'` blocks or strata, between `'whole'` blocks, or `'both'`, where
 * only a few blocks hold several values. Serially dependent rows move in `'runs'`, or change `'signs'` by the block.
 */
export type Scheme = 'free' | 'within' | 'whole' | 'both' | 'runs' | 'signs';

/** Each row's block and stratum. */
export interface Nesting {
  blocks?: ArrayLike<Label>;
  strata?: ArrayLike<Label>;
  permute?: 'within' | 'whole';
}

export interface Layout {
  scheme: Scheme;
  /** The rows of each unit, if some units are the means of blocks. Otherwise each row is a unit. */
  units?: number[][];
  /** For each unit, the cell that it is exchanged in, from 0. */
  cells: Int32Array;
  /** Each row's block, where blocks of several values move as wholes. */
  moving?: Int32Array;
  /** Whether the strata cut across the cells, so that their effects have to be fitted. */
  crossed: boolean;
}

/** Whether most rows lie in cells that hold several values, so that exchanges within cells test them. */
function mostlyVaries(codes: Int32Array, cells: Int32Array): boolean {
  const tested = membersOf(cells).reduce((sum, rows) => sum + (varies(codes, rows) ? rows.length : 0), 0);
  return 2 * tested >= codes.length;
}

/** The units and cells for a variable with these value `codes`. */
export function layoutOf(codes: Int32Array, nesting: Nesting): Layout {
  const { permute } = nesting;
  const strata = nesting.strata ? groupCodes(nesting.strata) : new Int32Array(codes.length);
  if (!nesting.blocks) {
    if (permute) throw optionError('permute', 'given along with blocks', permute);
    return { scheme: nesting.strata ? 'within' : 'free', cells: strata, crossed: false };
  }
  const blocks = groupCodes(nesting.blocks);
  const members = membersOf(blocks);
  const crossed = members.some((rows) => varies(strata, rows));
  if (permute ? permute === 'within' : mostlyVaries(codes, blocks)) {
    const finer = groupCodes(blocks, strata);
    return mostlyVaries(codes, finer)
      ? { scheme: 'within', cells: finer, crossed: false }
      : { scheme: 'within', cells: blocks, crossed };
  }
  const outer = crossed ? new Int32Array(codes.length) : strata;
  const mixed = members.map((rows) => varies(codes, rows));
  if (permute && mixed.includes(true)) {
    requireEqualLengths(members, nesting.blocks);
    return { scheme: 'whole', cells: outer, moving: blocks, crossed };
  }
  // A block of one value is one unit. A block of several is a cell of its own.
  const units = members.flatMap((rows, block) => (mixed[block] ? rows.map((row) => [row]) : [rows]));
  const cells = groupCodes(units.map(([row]) => (mixed[blocks[row]] ? ~blocks[row] : outer[row])));
  return { scheme: mixed.includes(true) ? 'both' : 'whole', units, cells, crossed };
}

function requireEqualLengths(members: number[][], blocks: ArrayLike<Label>): void {
  const uneven = members.find((rows) => rows.length !== members[0].length);
  if (!uneven) return;
  const [a, b] = [members[0], uneven].map((rows) => `${show(blocks[rows[0]])} has ${rows.length}`);
  throw new KernelkitError(
    'invalid-data',
    `Whole blocks that hold several values can be exchanged only if they have equally many rows, but ${a} and ${b}.`,
  );
}

/** Each unit's mean of some rows' values. */
export function unitMeans({ units }: Layout, values: Float64Array): Float64Array {
  if (!units) return values;
  const means = new Float64Array(units.length);
  for (const [unit, rows] of units.entries()) {
    for (const row of rows) means[unit] += values[row];
    means[unit] /= rows.length;
  }
  return means;
}

/** Each unit's code, which all its rows share. */
export function unitCodes({ units }: Layout, codes: Int32Array): Int32Array {
  return units ? Int32Array.from(units, ([row]) => codes[row]) : codes;
}
