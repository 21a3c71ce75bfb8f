import { showAll } from '../../core/errors.ts';
import { looksNumeric } from '../../core/numerals.ts';
import { cellText } from '../../core/read-cells.ts';
import type { Spans } from '../../schema/cells.ts';
import type { Field } from '../../schema/field.ts';
import type { Batches, Sheet } from '../../schema/sheet.ts';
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
  for await (const { fields, rowCount } of batches) {
    if (!started) {
      const headings = fields.map(({ heading, made }) =>
        made === 'cells and heading' ? defuse(heading) : heading,
      );
      const spans = spansOf(headings);
      const cells = headings.map((_, j) => spansFrom(spans, j));
      yield { rows: rowsOf(cells, 1), delimiter };
      started = true;
    }
    await loadCells(fields);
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
 * A sentence about the columns whose cells, such as 3,500, are decimals only by the commas elsewhere in their file.
 * They are written as typed, as all text is, so beside the points written here they would be read as thousands.
 */
export function decimalCommaWarnings({ fields }: Sheet): string[] {
  const names = fields.filter(borrowsComma).map(({ name }) => name);
  if (names.length === 0) return [];
  return [
    `The numbers in ${showAll(names)} have decimal commas, and are written as typed. Beside decimal points, 3,500 reads as 3500. To read those columns back, pass decimal: 'comma'.`,
  ];
}

function borrowsComma(field: Field): boolean {
  if (fastMark(field.cells.spelling) !== 'comma' || field.type !== 'number') return false;
  const { shownMarks, fractional, unclear } = field.tally;
  return !shownMarks && (fractional || unclear > 0);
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
