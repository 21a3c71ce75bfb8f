import { looksNumeric } from '../../core/numerals.ts';
import { cellText } from '../../core/read-cells.ts';
import { writeRows } from '../../numeric/simd/generated/write-rows.ts';
import { u8s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { createCells, type Spans } from '../../schema/cells.ts';
import type { Field } from '../../schema/field.ts';
import type { Batches } from '../../schema/sheet.ts';
import { fastMark } from '../../schema/spelling.ts';
import { loadCells } from '../typed/cells.ts';
import { encodeTexts, spansOfTexts } from '../typed/texts.ts';
import { CELLS_AT_ONCE, NUMBER_BYTES, placeRuns, type Run, SPOILT_BYTES } from './runs.ts';

/** Each run of a column has a cost of its own, so even a wide table is written this many rows at once. */
const LEAST_ROWS = 32;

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
