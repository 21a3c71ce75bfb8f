import { type Cells, cellsOf } from '../schema/cells.ts';
import type { Field } from '../schema/field.ts';
import { storedCells } from '../schema/storage.ts';
import { allNumeric } from '../schema/survey.ts';
import { copyTexts, encodeTexts } from '../schema/texts.ts';

/** Roughly the bytes of a string or a big integer, with its place in an array. */
const BOXED_BYTES = 48;

/**
 * A column's cells in a form that holds on to nothing else of their batch, and roughly the bytes that they take.
 * If they will not be written `asTyped`, numbers lose their text.
 */
export function compactCells(field: Field, asTyped: boolean): { cells: Cells; bytes: number } {
  const { cells, storage } = field;
  const { length, spelling } = cells;
  const survey =
    field.mayBeNumber && allNumeric(field.tally) && allNumeric(cells.tally()) ? cells.survey() : undefined;
  const surveyed = survey && { survey: () => survey, tally: () => survey.tally };
  if (survey && !asTyped) return { cells: { ...cellsOf(survey.numbers), ...surveyed }, bytes: 8 * length };
  if (cells.stored)
    return {
      cells,
      bytes: cells.stored.reduce((sum, part) => sum + part.byteLength, survey ? 8 * length : 0),
    };
  if (storage && storage !== 'string') return { cells, bytes: (survey ? 16 : BOXED_BYTES) * length };
  const page = toTextPage(cells);
  if (!page) return { cells, bytes: (survey ? 24 : BOXED_BYTES) * length };
  return {
    cells: {
      ...storedCells({ length, page: () => page, type: { storage: 'string' } }, spelling),
      ...surveyed,
    },
    bytes: page.values.bytes.length + (survey ? 13 : 5) * length,
  };
}

/** The cells as bytes, if each is text or `null`. */
function toTextPage(cells: Cells) {
  const nulls = new Uint8Array(cells.length);
  let texts = copyTexts(cells);
  const strings: string[] = [];
  for (let row = 0; row < cells.length; row++) {
    if (texts && texts.offsets[row] < texts.offsets[row + 1]) continue;
    const cell = cells.at(row);
    if (cell !== null && typeof cell !== 'string') return undefined;
    nulls[row] = Number(cell === null);
    if (!texts) strings.push(cell ?? '');
  }
  texts ??= encodeTexts(strings);
  return { values: texts, isNull: (row: number) => nulls[row] === 1 };
}
