import { KernelkitError, show } from '../core/errors.ts';
import { cellText } from '../core/read-cells.ts';
import type { Field } from '../schema/field.ts';

/** A column's cells as identifiers. "NA" and "007" are as good as any other. */
export function identifiersIn(field: Field): string[] {
  return Array.from({ length: field.cells.length }, (_, row) => cellText(field.cell(row)).trim().normalize());
}

/** The row of each identifier in a column. One that stands twice is refused; empty cells are passed over. */
export function indexIdentifiers(field: Field, noun: string): Map<string, number> {
  const rows = new Map<string, number>();
  for (const [row, id] of identifiersIn(field).entries()) {
    const earlier = rows.get(id);
    if (earlier !== undefined) {
      throw new KernelkitError(
        'invalid-file',
        `${noun} ${show(id)} stands twice: on ${field.place(earlier)} and on ${field.place(row)}. Remove or rename one.`,
      );
    }
    if (id !== '') rows.set(id, row);
  }
  return rows;
}

/** The column of a sheet that holds the most of these identifiers, and how many. Ties go to the first. */
export function bestKey(fields: readonly Field[], ids: readonly string[]): { key: Field; matches: number } {
  let best = { key: fields[0], matches: 0 };
  for (const [j, key] of fields.entries()) {
    // Measurements can match numbered samples by chance.
    if (j > 0 && key.type === 'number') continue;
    const present = new Set(identifiersIn(key));
    const matches = ids.filter((id) => id !== '' && present.has(id)).length;
    if (matches > best.matches) best = { key, matches };
    if (matches === ids.length) break;
  }
  return best;
}
