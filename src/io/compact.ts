import { type Cells, cellsOf } from '../schema/cells.ts';
import type { Field } from '../schema/field.ts';
import { allNumeric } from '../schema/survey.ts';
import { ownSpans, spanCells, withText } from './text/spans.ts';

/** Roughly the bytes of a string or a big integer, with its place in an array. */
const BOXED_BYTES = 48;

/**
 * A column's cells in a form that holds on to nothing else of their batch, and roughly the bytes that they take.
 * If they will not be written `asTyped`, numbers lose their text.
 */
export function compactCells(field: Field, asTyped: boolean): { cells: Cells; bytes: number } {
  const { cells } = field;
  const { length, spelling } = cells;
  const survey =
    field.mayBeNumber && allNumeric(field.tally) && allNumeric(cells.tally()) ? cells.survey() : undefined;
  const surveyed = survey && { survey: () => survey, tally: () => survey.tally };
  if (survey && !asTyped) return { cells: { ...cellsOf(survey.numbers), ...surveyed }, bytes: 8 * length };
  if (cells.stored) {
    const own = (cells.stored.length === 1 && cells.stored[0].alone?.()) || cells;
    const bytes = (own.stored ?? []).reduce((sum, part) => sum + part.byteLength, survey ? 8 * length : 0);
    return { cells: own === cells ? own : Object.assign(own, surveyed), bytes };
  }
  const spans = cells.spans?.(0);
  if (spans?.offsets.length !== length + 1) return { cells, bytes: (survey ? 24 : BOXED_BYTES) * length };
  const values = ownSpans(spans);
  const texts = spanCells(withText(values, false, field.name), 0, length, spelling);
  return {
    cells: Object.assign(texts, surveyed),
    bytes: values.bytes.length + (survey ? 12 : 4) * length,
  };
}
