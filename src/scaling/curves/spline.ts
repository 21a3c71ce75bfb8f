import { loadBlock } from '../../numeric/simd/blocks.ts';
import { findPieces, levelsAt, pointsAt } from '../../numeric/simd/generated/spline.ts';
import { copyOf, f64s, i32s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { type Curve, LONG_BLOCK, type Mapped } from './curve.ts';
import { TERMS } from './polynomials.ts';

// A table of pieces has a record for each: its left edge, one over its width, its level at each end, and its coefficients.
const EDGE = 0;
const SCALE = 1;
const LEVEL = 2;
const TOP = 3;
export const COEFFICIENTS = 4;
export const RECORD = 12;

/** So many slices that a value seldom shares its slice with an edge, and needs no search. */
const SLICES_PER_PIECE = 64;
/** The first value in a slice needs a search, so a batch has two slices a piece, and one more for this many values. */
const VALUES_PER_SLICE = 16;
/** Each tail with less than this share of the values is one slice, so that far values cannot make slices wide. */
const UNINDEXED = 1 / 1024;

/** Of each power, from 0 to 1. */
const INTEGRALS = /* @__PURE__ */ Array.from({ length: TERMS }, (_, k) => 1 / (k + 1));

const bits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** A table with these edges. The last edge has a record of its own, with no rise. */
export function tableOf(edges: ArrayLike<number>, coefficients: ArrayLike<number> = []): Float64Array {
  const table = new Float64Array(RECORD * edges.length);
  for (let piece = 0; piece < edges.length; piece++) table[RECORD * piece] = edges[piece];
  for (let k = 0; k < coefficients.length; k++)
    table[k + COEFFICIENTS * (1 + Math.floor(k / TERMS))] = coefficients[k];
  return table;
}

/** A piecewise polynomial curve. A piece adds c₁u + … + c₈u⁸ to the level at its edge, for u from 0 to 1. */
export class Spline implements Curve {
  readonly min: number;
  readonly max: number;
  readonly #table: Float64Array;

  /** Takes a table from {@link tableOf}, and fills in its levels. */
  constructor(table: Float64Array) {
    const last = table.length - RECORD;
    for (let at = 0; at < last; at += RECORD) {
      table[at + SCALE] = Math.min(1 / (table[at + RECORD] - table[at]), Number.MAX_VALUE);
      table[at + TOP] = table[at + RECORD + LEVEL] = Math.min(1, table[at + LEVEL] + riseOf(table, at));
    }
    // The rises add up to 1 but for rounding, unless a saved curve is damaged.
    if (table[last + LEVEL] > 1 - 1e-9) table.fill(1, last + LEVEL, last + COEFFICIENTS);
    this.min = table[0];
    this.max = table[last];
    this.#table = table;
    Object.freeze(this);
  }

  /** The level at each edge. */
  get levels(): Float64Array {
    return this.#table.filter((_, at) => at % RECORD === LEVEL);
  }

  /** As `levelsAt`, operation for operation, since a call of that routine costs more than one value does. */
  at(x: number): number {
    const table = this.#table;
    const at = find(table, EDGE, x);
    bits.setFloat64(0, (x - table[at]) * table[at + SCALE]);
    bits.setUint8(7, bits.getUint8(7) & 128);
    const u = bits.getFloat64(0);
    const first = at + COEFFICIENTS;
    const rise = u * (u * everyOther(table, first + 1, u * u) + everyOther(table, first, u * u));
    return Math.min(table[at + LEVEL] + rise, table[at + TOP]);
  }

  /** Only the one piece is copied, and not the whole spline. */
  invert(level: number): number {
    const at = find(this.#table, LEVEL, level);
    return inBlocks(this.#table.subarray(at, at + 2 * RECORD), LEVEL, Float64Array.of(level)).result[0];
  }

  atEach(values: Float64Array): Mapped | undefined {
    return this.#ifMany(EDGE, values);
  }

  invertEach(levels: Float64Array): Mapped | undefined {
    return this.#ifMany(LEVEL, levels);
  }

  toState() {
    return {
      edges: this.#table.filter((_, at) => at % RECORD === EDGE),
      coefficients: this.#table.subarray(0, -RECORD).filter((_, at) => at % RECORD >= COEFFICIENTS),
    };
  }

  /** A few values do not repay a copy of the table. */
  #ifMany(field: number, values: Float64Array): Mapped | undefined {
    return values.length < 16 + this.#table.length / RECORD / 16
      ? undefined
      : inBlocks(this.#table, field, values);
  }
}

/** The record of the last piece whose edge, or level, is at most `value`. */
function find(table: Float64Array, field: number, value: number): number {
  let at = 0;
  for (let rest = table.length / RECORD - 1; rest > 0; rest >>= 1) {
    const probe = at + ((rest + 1) >> 1) * RECORD;
    if (table[probe + field] <= value) at = probe;
  }
  return at;
}

/** The levels at some values of the `EDGE` field, or the points at some of the `LEVEL` field. */
function inBlocks(records: Float64Array, field: number, values: Float64Array): Mapped {
  const pieces = records.length / RECORD - 1;
  const low = find(records, LEVEL, UNINDEXED);
  const high = Math.min(find(records, LEVEL, 1 - UNINDEXED) + RECORD, pieces * RECORD);
  const from = records[low + field];
  const to = records[high + field];
  // The width of a slice is a power of two, so that the edges of cells fall between slices.
  // Past 2⁴⁸, their numbers would not turn into addresses exactly.
  const indexed = (high - low) / RECORD + 1;
  const wanted =
    Math.min(SLICES_PER_PIECE * indexed, 2 * indexed + values.length / VALUES_PER_SLICE) / (to - from);
  const scale = 2 ** Math.floor(Math.log2(Math.min(wanted, 2 ** 48 / Math.max(-from, to, 1e-290))));
  const first = Math.floor(from * scale) - 1;
  const last = Math.floor(to * scale);
  const size = Math.min(LONG_BLOCK, (values.length + 3) & ~3);
  const layout = {
    block: f64s(size, 'unfilled'),
    places: i32s(3 * size, 'unfilled'),
    spare: f64s(size, 'unfilled'),
    table: copyOf(records),
    grid: copyOf([scale, first, last, 0]),
    known: i32s(last - first + 1),
  };
  return withWorkspace(layout, ({ block, places, spare, table, grid, known }) => {
    const keys = table.subarray(field);
    const result = new Float64Array(values.length);
    const left: number[] = [];
    for (let start = 0; start < values.length; start += size) {
      const count = loadBlock(block, values, start);
      const outsiders = findPieces(block, count, keys, pieces, grid, known, places);
      for (let i = 0; i < outsiders; i++) left.push(start + places[2 * count + i]);
      (field === EDGE ? levelsAt : pointsAt)(block, count, places, spare);
      result.set(block.subarray(0, values.length - start), start);
    }
    return { result, left };
  });
}

/**
 * Turns a table of a density's pieces, with `TERMS` coefficients each of Σ w K, into its integral. That is scaled to
 * end at 1, by dividing by `mass`.
 */
export function integrate(table: Float64Array, bandwidth: number) {
  const last = table.length - RECORD;
  let mass = 0;
  for (let at = 0; at < last; at += RECORD) {
    // The width of a gap, in bandwidths, may be more than a number can hold.
    const width = Math.min((table[at + RECORD] - table[at]) / bandwidth, Number.MAX_VALUE);
    for (let k = 0; k < TERMS; k++) table[at + COEFFICIENTS + k] *= width * INTEGRALS[k];
    mass += riseOf(table, at);
  }
  const scale = 1 / mass;
  for (let at = 0; at < last; at += RECORD)
    for (let k = COEFFICIENTS; k < RECORD; k++) table[at + k] *= scale;
  return { spline: new Spline(table), mass };
}

function riseOf(table: Float64Array, at: number): number {
  let rise = 0;
  for (let k = RECORD - 1; k >= COEFFICIENTS; k--) rise += table[at + k];
  return rise;
}

/** The polynomial in u² of every other coefficient from `k` on. */
function everyOther(c: Float64Array, k: number, square: number): number {
  return ((c[k + 6] * square + c[k + 4]) * square + c[k + 2]) * square + c[k];
}
