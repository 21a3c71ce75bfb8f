import { createRandom, mix, type Random } from '../../core/random.ts';
import type { Table } from '../../core/table.ts';
import { median } from '../../numeric/quantile.ts';
import { sampleRows } from '../../numeric/sample-rows.ts';
import { argsort } from '../../numeric/sort.ts';

/** Thinning leaves at least this many rows. */
const FEWEST_ROWS = 200;
/** A column with fewer values than this is a flag or a category, and not a rounded measurement. */
const FEWEST_STEPS = 4;
/** The share of a step that such a column's ties are spread over. */
const SLIVER = 0.01;

/** Some of `rows`, thinned until the typical row stands once: copies of everything are no sign of clusters. */
export function thinRepeats(table: Table, rows: Int32Array, seed: number): Int32Array {
  const copies = new Float64Array(rows.length);
  const firsts = new Map<number, number>();
  const keys = new Int32Array(2 * rows.length);
  const cell = new Float64Array(1);
  const words = new Int32Array(cell.buffer);
  for (const column of table.columns) {
    for (let i = 0; i < rows.length; i++) {
      cell[0] = column[rows[i]] + 0;
      keys[2 * i] = mix(mix(keys[2 * i] ^ words[0]) ^ words[1]);
      keys[2 * i + 1] = mix(mix(keys[2 * i + 1] + words[1]) + words[0]);
    }
  }
  for (let i = 0; i < rows.length; i++) {
    const key = keys[2 * i] * 2 ** 20 + (keys[2 * i + 1] >>> 12);
    if (!firsts.has(key)) firsts.set(key, i);
    copies[firsts.get(key) as number]++;
  }
  const size = Math.max(FEWEST_ROWS, Math.round(rows.length / median(copies.filter(Boolean))));
  return size >= rows.length ? rows : sampleRows(rows.length, size, seed, copies).map((i) => rows[i]);
}

/**
 * Spreads each tied value over the step that it was rounded to, so that a lattice is not taken for clusters.
 * A column without ties is given back as it is.
 */
export function spreadTies(table: Table, seed: number): Float64Array[] {
  return table.columns.map((column, j) => spreadColumn(column, createRandom(seed, j + 1)));
}

function spreadColumn(column: Float64Array, random: Random): Float64Array {
  const { values, order } = argsort(column);
  const starts = [0];
  for (let i = 1; i < values.length; i++) if (values[i] > values[i - 1]) starts.push(i);
  if (starts.length === values.length) return column;
  const gaps = starts.slice(1).map((start) => values[start] - values[start - 1]);
  const share = starts.length < FEWEST_STEPS ? SLIVER : 1;
  // Values are taken about the median, where a small shift is not lost to an offset.
  const spread = column.map((value) => value - values[values.length >> 1]);
  for (const [step, start] of starts.entries()) {
    const end = starts[step + 1] ?? values.length;
    if (end - start < 2 || gaps.length === 0) continue;
    const below = Math.max(0, Math.min(step - 1, gaps.length - 2));
    const width = share * Math.min(gaps[below], gaps[below + 1] ?? Infinity);
    for (let i = start; i < end; i++) spread[order[i]] += width * (random.uniform() - 0.5);
  }
  return spread;
}
