// What scale, discretize and correlate say about their columns.
import type { Table } from '../../core/table.ts';
import { extentOf } from '../../numeric/moments.ts';
import type { Selection } from '../../schema/select.ts';
import type { Context } from '../framework/context.ts';
import { listed } from '../framework/messages.ts';

/** Reports the columns that were not used, each with the reason. */
export function reportUnused(context: Context, rows: Selection, verb = 'Passed through'): void {
  const unused = rows.sheet.drop(rows.names).fields.map(({ name, type }) => ({
    name,
    reason: name === rows.target ? 'target' : type === 'number' ? 'not chosen' : type,
  }));
  const line = `${verb}: ${listed(unused.map(({ name, reason }) => `${name} (${reason})`))}.`;
  context.report({ passedThrough: unused }, ...(unused.length > 0 ? [line] : []));
}

/** The rows that are watched: fewer if the columns are many. */
const WATCHED = { most: 200, least: 40, cells: 100_000 };
/** A column is squeezed if its middle four fifths take less of the range from 0 to 1 than this. */
const SQUEEZED = 0.05;

/** Looks at a sample of the scaled rows as they pass, and then names the columns that far values have squeezed. */
export function squeezeWatch(rowCount: number, width: number) {
  const step = Math.ceil(rowCount / Math.max(WATCHED.least, Math.min(WATCHED.most, WATCHED.cells / width)));
  let samples: number[][] | undefined;
  let next = 0;
  return {
    add({ columns, rowCount: rows }: Table): void {
      samples ??= columns.map(() => []);
      for (const [j, column] of columns.entries()) {
        for (let row = next; row < rows; row += step) if (column[row] >= 0) samples[j].push(column[row]);
      }
      next = (((next - rows) % step) + step) % step;
    },
    squeezed: (names: readonly string[]) => names.filter((_, j) => isSqueezed(samples?.[j] ?? [])),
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

/** Two columns that share fewer rows than this have a correlation that is mostly chance. */
const FEW_SHARED = 10;

/** The pairs of columns that have too few rows in common, though each has enough of its own. */
export function thinPairs({ columns, names, rowCount }: Table): string[] {
  const filled = columns.map((column) => extentOf(column).count);
  const pairs: string[] = [];
  for (let j = 0; j < columns.length; j++) {
    for (let k = 0; k < j; k++) {
      if (filled[j] + filled[k] - rowCount >= FEW_SHARED || Math.min(filled[j], filled[k]) < FEW_SHARED)
        continue;
      let shared = 0;
      for (let row = 0; row < rowCount && shared < FEW_SHARED; row++)
        shared += Number(!Number.isNaN(columns[j][row] + columns[k][row]));
      if (shared < FEW_SHARED) pairs.push(`${names[k]} with ${names[j]}`);
    }
  }
  return pairs;
}

/** The few pairs whose correlations are the furthest from zero. */
export function strongestPairs({ columns, names }: Table, most = 3): string[] {
  let best: { pair: string; value: number }[] = [];
  for (let j = 0; j < columns.length; j++) {
    for (let k = 0; k < j; k++) {
      const value = columns[j][k];
      if (!(Math.abs(value) > Math.abs(best[most - 1]?.value ?? 0))) continue;
      best.push({ pair: `${names[k]} with ${names[j]}`, value });
      best = best.sort((a, b) => Math.abs(b.value) - Math.abs(a.value)).slice(0, most);
    }
  }
  return best.map(({ pair, value }) => `${pair} (${value.toFixed(2)})`);
}
