import { brief } from '../../src/cli/framework/messages.ts';
import { cellText } from '../../src/core/read-cells.ts';
import type { Field } from '../../src/schema/field.ts';
import type { Sheet } from '../../src/schema/sheet.ts';

/** The first cells of a table, as text. */
export interface Excerpt {
  names: string[];
  numeric: boolean[];
  rows: string[][];
  rowCount: number;
  columnCount: number;
}

/** A few screens' width. */
const MOST_COLUMNS = 40;

/** Six digits, or more if the whole part has more, so that a code or a date keeps every one. */
export const shownNumber = (value: number) =>
  brief(value, Math.min(17, Math.max(6, Math.floor(Math.log10(Math.abs(value))) + 1)));

/** The first `rows` of a table, with the columns that are named in `leading` before the others. */
export function excerptOf(
  batches: readonly Sheet[],
  { rows = 6, leading = [] }: { rows?: number; leading?: readonly unknown[] } = {},
): Excerpt {
  const [first] = batches;
  const front = leading.flatMap((name) => first.fields.filter((field) => field.name === name));
  const fields = ends([...new Set([...front, ...first.fields])], MOST_COLUMNS);
  const shown = (field: Field, row: number) => {
    const cell = field.cell(row);
    return typeof cell === 'number' && cell % 1 ? shownNumber(cell) : cellText(cell).slice(0, 80);
  };
  return {
    names: fields.map(({ name }) => name),
    numeric: fields.map(({ type }) => type === 'number'),
    rows: Array.from({ length: Math.min(rows, first.rowCount) }, (_, row) =>
      fields.map((field) => shown(field, row)),
    ),
    rowCount: batches.reduce((sum, { rowCount }) => sum + rowCount, 0),
    columnCount: first.fields.length,
  };
}

/** Labels and results stand last, so a long list keeps its end as well as its start. */
export function ends<Item>(items: readonly Item[], most: number): readonly Item[] {
  return items.length <= most ? items : [...items.slice(0, 0.75 * most), ...items.slice(-0.25 * most)];
}
