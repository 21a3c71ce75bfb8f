import { showAll } from '../../core/errors.ts';
import type { Table } from '../../core/table.ts';
import type { KdiModel } from '../../scaling/kdi-model.ts';
import type { ScaleOptions } from './options.ts';

/** The rows that are watched: fewer if the columns are many. */
const WATCHED = { most: 200, least: 40, cells: 100_000 };
/** A column is squeezed if its middle four fifths take less of the range from 0 to 1 than this. */
const SQUEEZED = 0.05;

/** Looks at a sample of the scaled rows as they pass, and then names the columns that far values have squeezed. */
export function watchSqueeze(
  rowCount: number,
  { columns: { names } }: KdiModel,
  { alpha, spread, distribution }: ScaleOptions,
) {
  const width = names.length;
  const step = Math.ceil(rowCount / Math.max(WATCHED.least, Math.min(WATCHED.most, WATCHED.cells / width)));
  // In under ten rows, the middle four fifths are all of them.
  const watched = (alpha ?? spread ?? distribution) === undefined && rowCount >= 10;
  let samples: number[][] | undefined;
  let next = 0;
  return {
    add({ columns, rowCount: rows }: Table): void {
      if (!watched) return;
      samples ??= columns.map(() => []);
      for (const [j, column] of columns.entries()) {
        for (let row = next; row < rows; row += step) if (column[row] >= 0) samples[j].push(column[row]);
      }
      next = (((next - rows) % step) + step) % step;
    },
    warnings(): string[] {
      const squeezed = names.filter((_, j) => samples && isSqueezed(samples[j]));
      if (squeezed.length === 0) return [];
      return [
        `A few far values squeeze most of the others together in ${showAll(squeezed)}. To spread them out, pass spread: 'robust'.`,
      ];
    },
  };
}

function isSqueezed(levels: number[]): boolean {
  const mean = levels.reduce((sum, level) => sum + level, 0) / levels.length;
  // Most columns are plainly spread out, and need no sorting.
  if (levels.filter((level) => Math.abs(level - mean) > 4 * SQUEEZED).length > levels.length / 2)
    return false;
  const sorted = Float64Array.from(levels).sort();
  const at = (share: number) => sorted[Math.floor(share * sorted.length)];
  // With equal quartiles, a robust spread would be no different.
  return at(0.75) > at(0.25) && at(0.9) - at(0.1) < SQUEEZED;
}
