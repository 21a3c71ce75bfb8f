import { cellText, type Field } from '../field.ts';
import type { Sheet } from '../sheet.ts';
import { looksNumeric, toPlainNumber } from '../spelling.ts';

const encoder = new TextEncoder();

/** Writes batches as CSV or TSV. */
export async function* writeDelimited(
  batches: AsyncIterable<Sheet> | Iterable<Sheet>,
  delimiter: string,
): AsyncGenerator<Uint8Array> {
  const special = new RegExp(`["\r\n${delimiter}]`);
  const quote = (text: string) => (special.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  let started = false;
  for await (const { fields, rowCount } of batches) {
    const headings = fields.map(({ heading, made }) =>
      made === 'cells and heading' ? defuse(heading) : heading,
    );
    if (!started) yield encoder.encode(`${headings.map(quote).join(delimiter)}\n`);
    started = true;
    const writers = fields.map(textWriter);
    for (let start = 0; start < rowCount; start += 1000) {
      let text = '';
      for (let row = start; row < Math.min(start + 1000, rowCount); row++) {
        const line = writers.map((write) => quote(write(row))).join(delimiter);
        text += `${line.length < fields.length ? 'NA' : ''}${line}\n`;
      }
      yield encoder.encode(text);
    }
  }
}

/** Gives a column's cells as text: as typed, except that a decimal comma becomes the point that we write. */
function textWriter(field: Field): (row: number) => string {
  const typed = (row: number) => cellText(field.cell(row));
  if (field.made) return (row) => defuse(typed(row));
  if (field.cells.spelling.decimal !== 'comma' || field.type !== 'number') return typed;
  return (row) => toPlainNumber(typed(row).trim(), 'comma') ?? typed(row);
}

/** Puts an apostrophe before text that a spreadsheet would run as a formula. */
function defuse(text: string): string {
  return /^\s*[=+\-@]/.test(text) && !/^[-+]+$/.test(text) && !looksNumeric(text) ? `'${text}` : text;
}
