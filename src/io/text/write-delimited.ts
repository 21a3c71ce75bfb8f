import { looksNumeric } from '../../core/numerals.ts';
import { writeRows } from '../../numeric/simd/generated/write-rows.ts';
import { f64s, i32s, u8s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { createCells, type Spans } from '../../schema/cells.ts';
import { cellText, type Field } from '../../schema/field.ts';
import type { Batches } from '../../schema/sheet.ts';
import { fastMark } from '../../schema/spelling.ts';
import { encodeTexts, spansOfTexts } from '../../schema/texts.ts';
import { loadCells } from '../typed/load.ts';
import { powersOfTen } from './powers.ts';

const CELLS_AT_ONCE = 65_536;
/** Each run of a column has a cost of its own, so even a wide table is written this many rows at once. */
const LEAST_ROWS = 32;
/** The most bytes that a number and its delimiter take, and that writing one may spoil. */
export const NUMBER_BYTES = 26;
export const SPOILT_BYTES = 64;

/** Some of a column's cells, as the routine takes them. */
export type Run = Float64Array | Spans;

/** Writes batches as CSV or TSV. */
export async function* writeDelimited(batches: Batches, delimiter: string): AsyncGenerator<Uint8Array> {
  let started = false;
  for await (const { fields: given, rowCount } of batches) {
    if (!started) {
      const headings = given.map(({ heading, made }) =>
        made === 'cells and heading' ? defuse(heading) : heading,
      );
      const { bytes, bounds } = spansOf(headings);
      yield encodeRows(
        headings.map((_, j) => ({ bytes, bounds: bounds.subarray(2 * j) })),
        1,
        delimiter,
      );
      started = true;
    }
    await loadCells(given);
    const fields = given.map(withOwnMark);
    const most = Math.max(LEAST_ROWS, Math.ceil(CELLS_AT_ONCE / fields.length));
    const doubles = fields.map((field) => (field.storage === 'float32' ? undefined : field.cells.doubles));
    for (let start = 0; start < rowCount; ) {
      let end = Math.min(start + most, rowCount);
      const runs = fields.map((field, j) => {
        const whole = doubles[j];
        const run = whole ? (start > 0 ? whole.subarray(start) : whole) : spansFrom(field, start, end);
        if ('bounds' in run) end = Math.min(end, start + run.bounds.length / 2);
        return run;
      });
      yield encodeRows(runs, end - start, delimiter);
      start = end;
    }
  }
}

/**
 * A column that takes its decimal comma from the rest of its file would be misread beside the points written here.
 * Its cells are respelt so that they need no such help: 3,500 as 3,5000, and 3.500 as 3500.
 */
function withOwnMark(field: Field): Field {
  const { cells } = field;
  if (fastMark(cells.spelling) !== 'comma' || field.type !== 'number') return field;
  if (field.tally.shownMarks) return field;
  const respelt = (row: number) => {
    const cell = cells.at(row);
    if (typeof cell !== 'string' || !looksNumeric(cell.trim())) return cell;
    return cell.replace(/\.(?=\d{3})/, '').replace(/,\d{3}(?!\d)/, '$&0');
  };
  return field.with({ cells: createCells(cells.length, respelt, cells.spelling) });
}

/** A column's cells as typed, from one row to about another. */
function spansFrom({ cells, made, storage }: Field, start: number, end: number): Spans {
  const textOf = (row: number) => {
    const cell = cells.at(row);
    if (typeof cell !== 'string')
      return cellText(storage === 'float32' ? shortestSingle(cell as number) : cell);
    return made ? defuse(cell) : cell;
  };
  return cells.spans?.(start) ?? spansOf(Array.from({ length: end - start }, (_, i) => textOf(start + i)));
}

/** The number with the fewest digits that rounds to this single-precision one. */
function shortestSingle(value: number | null): number | null {
  for (let digits = 6; Number.isFinite(value) && value && digits < 10; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}

function spansOf(texts: readonly string[]): Spans {
  return spansOfTexts(
    encodeTexts(texts.map((text) => (text[0] === '"' ? `"${text.replaceAll('"', '""')}"` : text))),
  );
}

/** The slots that hold runs for a writing routine, how to fill them, and how many bytes their cells of text have. */
export function placeRuns(runs: readonly Run[], rows: number) {
  // Cells of one block share its bytes, of which only the stretch with these rows is copied.
  const stretches = new Map<Uint8Array, { start: number; end: number; offset: number }>();
  let [textBytes, size] = [0, 0];
  for (const run of runs) {
    if (!('bounds' in run)) continue;
    const stretch = stretches.get(run.bytes) ?? { start: run.bytes.length, end: 0, offset: 0 };
    stretches.set(run.bytes, stretch);
    textBytes += measureSpans(run.bounds, rows, stretch);
  }
  for (const stretch of stretches.values()) {
    stretch.offset = size - stretch.start;
    size += Math.max(0, stretch.end - stretch.start);
  }
  const sources = runs.map((run) =>
    'bounds' in run ? (stretches.get(run.bytes)?.offset as number) : NO_TEXT,
  );
  const slots = {
    cells: f64s(runs.length * rows, 'unfilled'),
    sources: i32s(runs.length, sources),
    texts: u8s(size, 'unfilled'),
    powers: powersOfTen(),
  };
  function fill({ cells, texts }: { cells: Float64Array; texts: Uint8Array }): void {
    const pairs = new Int32Array(cells.buffer, cells.byteOffset, 2 * cells.length);
    for (const [j, run] of runs.entries()) {
      if ('bounds' in run) pairs.set(run.bounds.subarray(0, 2 * rows), 2 * j * rows);
      else cells.set(run.length > rows ? run.subarray(0, rows) : run, j * rows);
    }
    for (const [bytes, { start, end, offset }] of stretches)
      if (start < end) texts.set(bytes.subarray(start, end), start + offset);
  }
  return { slots, textBytes, fill };
}

/** The source of a column of numbers. */
const NO_TEXT = -(2 ** 31);

/** The bytes in some cells. The stretch is widened to hold them. */
function measureSpans(bounds: Int32Array, rows: number, stretch: { start: number; end: number }): number {
  let { start, end } = stretch;
  let size = 0;
  for (let i = 0; i < 2 * rows; i += 2) {
    if (bounds[i] === bounds[i + 1]) continue;
    size += bounds[i + 1] - bounds[i];
    if (bounds[i] < start) start = bounds[i];
    if (bounds[i + 1] > end) end = bounds[i + 1];
  }
  Object.assign(stretch, { start, end });
  return size;
}

function encodeRows(runs: readonly Run[], rows: number, delimiter: string): Uint8Array {
  const { slots, textBytes, fill } = placeRuns(runs, rows);
  const output = u8s(NUMBER_BYTES * runs.length * rows + 2 * textBytes + SPOILT_BYTES, 'unfilled');
  return withWorkspace({ ...slots, output }, (arrays) => {
    const { cells, sources, texts, powers, output } = arrays;
    fill(arrays);
    return output.slice(
      0,
      writeRows(cells, runs.length, rows, sources, texts, delimiter.charCodeAt(0), powers, output),
    );
  });
}

/** Puts an apostrophe before text that a spreadsheet would run as a formula. */
function defuse(text: string): string {
  return /^\s*[=+\-@]/.test(text) && !/^[-+]+$/.test(text) && !looksNumeric(text) ? `'${text}` : text;
}
