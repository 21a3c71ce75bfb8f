import { concatenate } from '../../core/arrays.ts';
import type { Spans } from '../../schema/cells.ts';

const QUOTE = 34;

/** Cells of UTF-8 text end to end, as Arrow holds them. They pass from file to file without becoming strings. */
export interface Texts {
  length: number;
  bytes: Uint8Array;
  /** Where each cell starts, and where the last one ends. */
  offsets: Int32Array;
}

const encoder = new TextEncoder();

export function encodeTexts(cells: readonly string[]): Texts {
  const joined = cells.join('');
  let bytes = encoder.encode(joined);
  const ascii = bytes.length === joined.length;
  // Halves of a character at the ends of two cells must not be taken for one.
  if (!ascii && !cells.every((cell) => cell.isWellFormed()))
    bytes = encoder.encode(cells.map((cell) => cell.toWellFormed()).join(''));
  const offsets = new Int32Array(cells.length + 1);
  for (let i = 0, offset = 0; i < cells.length; i++) {
    if (ascii) offset += cells[i].length;
    // A character's first byte tells its length. One of four bytes is two units of a string.
    for (let units = ascii ? 0 : cells[i].length; units > 0; units--) {
      const lead = bytes[offset];
      offset += lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
      if (lead >= 0xf0) units--;
    }
    offsets[i + 1] = offset;
  }
  return { length: cells.length, bytes, offsets };
}

/** Runs of cells that each start at their first byte, end to end. */
export function joinTexts(parts: readonly Texts[]): Texts {
  if (parts.length === 1) return parts[0];
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const offsets = new Int32Array(length + 1);
  let row = 0;
  for (const part of parts)
    for (let i = 1, start = offsets[row]; i <= part.length; i++) offsets[++row] = start + part.offsets[i];
  const pieces = parts.map((part) => part.bytes.subarray(0, part.offsets[part.length]));
  return { length, bytes: concatenate(pieces, Uint8Array), offsets };
}

/** The cells from a row on. */
export const spansFrom = ({ bytes, offsets }: Spans, row: number): Spans => ({
  bytes,
  offsets: offsets.subarray(row),
});

/** Whether a cell starts with a quote, which in spans would mean that it is in quotes. */
export function startsQuoted({ length, bytes, offsets }: Texts): boolean {
  for (let row = 0; row < length; row++) if (bytes[offsets[row]] === QUOTE) return true;
  return false;
}
