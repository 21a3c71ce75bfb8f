import type { ColumnSpec, Data } from './columns.ts';
import { show } from './errors.ts';
import { matchColumns } from './input.ts';

/** A category that a model was not fitted on, and the number of rows that have it. */
export interface UnseenCategory {
  column: string;
  value: string;
  rows: number;
}

/**
 * The categories of new rows that are none of a model's, added to those of `earlier` batches.
 *
 * @example unseenCategories({ island: 'Anvers' }, model.columns) // [{ column: 'island', value: 'Anvers', rows: 1 }]
 */
export function unseenCategories(
  data: Data,
  fitted: ColumnSpec,
  earlier: readonly UnseenCategory[] = [],
): UnseenCategory[] {
  if (!fitted.schema?.some(({ levels }) => levels)) return [];
  const { names, columns } = matchColumns(data, fitted);
  return fitted.schema.flatMap(({ levels }, j) => {
    if (!levels) return [];
    const known = new Set<unknown>([null, ...levels]);
    const counts = new Map(
      earlier.filter(({ column }) => column === names[j]).map(({ value, rows }) => [value, rows]),
    );
    for (const value of columns[j] as string[])
      if (!known.has(value)) counts.set(value, (counts.get(value) ?? 0) + 1);
    return Array.from(counts, ([value, rows]) => ({ column: names[j], value, rows }));
  });
}

/** A sentence for each column that has unseen categories, which names the commonest. */
export function describeUnseen(unseen: readonly UnseenCategory[], most = 8): string[] {
  return [...new Set(unseen.map(({ column }) => column))].map((name) => {
    const own = unseen.filter(({ column }) => column === name).sort((a, b) => b.rows - a.rows);
    const shown = own
      .slice(0, most)
      .map(({ value, rows }) => `${show(value)} (${rows} ${rows === 1 ? 'row' : 'rows'})`);
    const more = own.length > most ? ` and ${own.length - most} more` : '';
    return `Column ${show(name)} has categories that the model was not fitted on: ${shown.join(', ')}${more}.`;
  });
}
