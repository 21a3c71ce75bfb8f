import { looksNumeric } from '../../core/numerals.ts';
import { cellText } from '../../core/read-cells.ts';
import { createCells, type Spans } from '../../schema/cells.ts';
import type { Field } from '../../schema/field.ts';
import type { Batches } from '../../schema/sheet.ts';
import { fastMark } from '../../schema/spelling.ts';
import { loadCells } from '../typed/cells.ts';
import { encodeTexts, spansFrom } from '../typed/texts.ts';
import { type BlockWorkers, resultsOf } from '../workers.ts';
import { delimitedTask } from './encode.ts';
import { CELLS_AT_ONCE, rowsOf } from './runs.ts';

/** Each run of a column has a cost of its own, so even a wide table is written this many rows at once. */
const LEAST_ROWS = 32;

/** Writes batches as CSV or TSV. */
export function writeDelimited(
  batches: Batches,
  delimiter: string,
  workers?: BlockWorkers,
): AsyncGenerator<Uint8Array> {
  return resultsOf(blocksOf(batches, delimiter.charCodeAt(0)), delimitedTask, workers);
}

async function* blocksOf(batches: Batches, delimiter: number) {
  let started = false;
  for await (const { fields: given, rowCount } of batches) {
    if (!started) {
      const headings = given.map(({ heading, made }) =>
        made === 'cells and heading' ? defuse(heading) : heading,
      );
      const spans = spansOf(headings);
      const cells = headings.map((_, j) => spansFrom(spans, j));
      yield { rows: rowsOf(cells, 1), delimiter };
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
        const run = whole ? (start > 0 ? whole.subarray(start) : whole) : typedSpans(field, start, end);
        if ('offsets' in run) end = Math.min(end, start + run.offsets.length - 1);
        return run;
      });
      yield { rows: rowsOf(runs, end - start), delimiter };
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
function typedSpans({ cells, made, storage }: Field, start: number, end: number): Spans {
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
  return encodeTexts(texts.map((text) => (text[0] === '"' ? `"${text.replaceAll('"', '""')}"` : text)));
}

/** Puts an apostrophe before text that a spreadsheet would run as a formula. */
function defuse(text: string): string {
  return /^\s*[=+\-@]/.test(text) && !/^[-+]+$/.test(text) && !looksNumeric(text) ? `'${text}` : text;
}
