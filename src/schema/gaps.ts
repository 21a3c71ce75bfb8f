// Which rows, or else which columns, missing values rule out.
import { sequence } from '../core/random.ts';
import type { Field } from './field.ts';

/** The rows that have a value in each of the `required` columns, unless all do, and the names of those that lack some. */
export function completeRows(rowCount: number, required: Map<Field, ArrayLike<unknown>>) {
  const incomplete = new Uint8Array(required.size && rowCount);
  const gappy = [...required].filter(([, cells]) => {
    let found = false;
    for (let row = 0; row < rowCount; row++) {
      if (cells[row] !== null && !Number.isNaN(cells[row])) continue;
      incomplete[row] = 1;
      found = true;
    }
    return found;
  });
  return {
    rows: gappy.length ? sequence(rowCount).filter((row) => !incomplete[row]) : undefined,
    gappy: gappy.map(([field]) => field.name),
  };
}

/** The columns that must go, from the emptiest on, to keep half the rows that the fullest column has. */
export function emptiest(fields: readonly Field[]): Field[] {
  const gappy = fields.filter((field) => field.type !== 'category' && field.missingCount > 0);
  gappy.sort((a, b) => a.missingCount - b.missingCount);
  const lost = new Uint8Array(fields[0].cells.length);
  let left = lost.length;
  const enough = (left - (gappy.length === fields.length ? gappy[0].missingCount : 0)) / 2;
  for (const [k, field] of gappy.entries()) {
    for (const [row, value] of field.numbers().entries()) {
      if (!Number.isNaN(value) || lost[row]) continue;
      lost[row] = 1;
      left--;
    }
    if (left < enough) return gappy.slice(k);
  }
  return [];
}
