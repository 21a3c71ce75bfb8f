import { writeRows } from '../../numeric/simd/generated/write-rows.ts';
import { f64s, i32s, u8s, withWorkspace } from '../../numeric/simd/workspace.ts';
import type { Spans } from '../../schema/cells.ts';
import { cellText, type Field } from '../../schema/field.ts';
import type { Batches } from '../../schema/sheet.ts';
import { fastMark, looksNumeric, toPlainNumber } from '../../schema/spelling.ts';
import { encodeTexts, spansOfTexts } from '../../schema/texts.ts';
import { powersOfTen } from './powers.ts';

const CELLS_AT_ONCE = 65_536;
/** Each run of a column has a cost of its own, so even a wide table is written this many rows at once. */
const LEAST_ROWS = 32;
/** The most bytes that a number and its delimiter take, and that writing one may spoil. */
export const NUMBER_BYTES = 26;
export const SPOILT_BYTES = 64;

/** Some of a column's cells, as the routine takes them. */
type Run = Float64Array | Spans;

/** Writes batches as CSV or TSV. */
export async function* writeDelimited(batches: Batches, delimiter: string): AsyncGenerator<Uint8Array> {
  let started = false;
  for await (const { fields, rowCount } of batches) {
    if (!started) {
      const headings = fields.map(({ heading, made }) =>
        made === 'cells and heading' ? defuse(heading) : heading,
      );
      yield encodeRows(
        headings.map((heading) => spansOf([heading])),
        1,
        delimiter,
      );
      started = true;
    }
    const most = Math.max(LEAST_ROWS, Math.ceil(CELLS_AT_ONCE / fields.length));
    const readers = fields.map(runReader);
    for (let start = 0; start < rowCount; ) {
      let end = Math.min(start + most, rowCount);
      const runs = readers.map((read) => {
        const run = read(start, end);
        if ('bounds' in run) end = Math.min(end, start + run.bounds.length / 2);
        return run;
      });
      yield encodeRows(runs, end - start, delimiter);
      start = end;
    }
  }
}

/** Gives runs of a column's cells: as typed, except that a decimal comma becomes the point that we write. */
function runReader(field: Field): (start: number, end: number) => Run {
  const { cells, made, storage } = field;
  const exact = storage === 'int64' && cells.survey().numbers.every((value) => !(Math.abs(value) >= 2 ** 53));
  if (storage === 'float64' || storage === 'int32' || exact)
    return (start, end) => cells.survey().numbers.subarray(start, end);
  const respelt =
    fastMark(cells.spelling) !== 'point' && field.type === 'number' && field.reading.decimal === 'comma';
  const textOf = (row: number) => {
    const cell = cells.at(row);
    if (typeof cell !== 'string')
      return cellText(storage === 'float32' ? shortestSingle(cell as number) : cell);
    return made ? defuse(cell) : (respelt && toPlainNumber(cell.trim(), 'comma')) || cell;
  };
  return (start, end) =>
    (!respelt && cells.spans?.(start)) ||
    spansOf(Array.from({ length: end - start }, (_, i) => textOf(start + i)));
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
  const offsets = new Map<Uint8Array, number>();
  let textBytes = 0;
  let mostBytes = NUMBER_BYTES * runs.length * rows + SPOILT_BYTES;
  for (const run of runs) {
    if (!('bounds' in run)) continue;
    for (let row = 0; row < rows; row++) mostBytes += 2 * (run.bounds[2 * row + 1] - run.bounds[2 * row]);
    if (offsets.has(run.bytes)) continue;
    offsets.set(run.bytes, textBytes);
    textBytes += run.bytes.length;
  }
  const slots = {
    cells: f64s(runs.length * rows, 'unfilled'),
    sources: i32s(
      runs.length,
      runs.map((run) => ('bounds' in run ? (offsets.get(run.bytes) as number) : -1)),
    ),
    texts: u8s(textBytes, 'unfilled'),
    powers: powersOfTen(),
    output: u8s(mostBytes, 'unfilled'),
  };
  return withWorkspace(slots, ({ cells, sources, texts, powers, output }) => {
    const pairs = new Int32Array(cells.buffer, cells.byteOffset, 2 * cells.length);
    for (const [j, run] of runs.entries()) {
      if ('bounds' in run) pairs.set(run.bounds.subarray(0, 2 * rows), 2 * j * rows);
      else cells.set(run.subarray(0, rows), j * rows);
    }
    for (const [bytes, offset] of offsets) texts.set(bytes, offset);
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
