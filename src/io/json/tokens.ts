import { type Cell, type Cells, createCells, type Known, type Spans } from '../../schema/cells.ts';
import { looksLikeCode, type Spelling } from '../../schema/spelling.ts';
import type { Stored } from '../../schema/storage.ts';
import { badFile } from '../limits.ts';
import { ownSpans, type SpannedText, withText } from '../text/spans.ts';
import { spansFrom } from '../typed/texts.ts';

/** A column's values as their file spells them. A null is empty. */
export type StoredJson = Stored & Spans;

/** The cells of a column's values. It is `escaped` if any string has a backslash. */
export function tokenCells(
  column: { source: string; spelling: Spelling; escaped: boolean },
  tokens: SpannedText,
  known?: Known,
): Cells {
  const { source, spelling, escaped } = column;
  const { bytes, offsets, text } = tokens;
  const length = offsets.length - 1;
  const stored: StoredJson = {
    format: 'json',
    rowCount: length,
    byteLength: bytes.length + offsets.byteLength,
    signature: '',
    writable: true,
    alone: () => tokenCells(column, withText(ownSpans(tokens), false, source)),
    bytes,
    offsets,
  };
  return createCells(length, (row) => toCell(text(offsets[row], offsets[row + 1]), source), spelling, {
    ...known,
    // A string without a backslash is spelt as a quoted cell of CSV is.
    spans: escaped ? undefined : (row) => spansFrom(tokens, row),
    stored: [stored],
  });
}

/** A list or a record stays JSON text, and a whole number that no double holds keeps its digits. */
export function toCell(token: string, source: string): Cell {
  if (token[0] === '"')
    return token.includes('\\') ? (parseJson(token, source) as string) : token.slice(1, -1);
  if (token === '' || token === 'true' || token === 'false') return token ? token === 'true' : null;
  return /^[[{]/.test(token) || looksLikeCode(token.replace('-', '')) ? token : Number(token);
}

export function parseJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw badFile(`${source} is not valid JSON, or is cut short (${(error as Error).message.slice(0, 80)}).`);
  }
}
