import { KernelkitError, show, showAll } from '../../core/errors.ts';
import { createCells } from '../../schema/cells.ts';
import { cellText, type Field } from '../../schema/field.ts';
import { Sheet } from '../../schema/sheet.ts';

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

/** Some rows of a column, each still traced to its place in the file. */
export function takeCells(field: Field, rows: ArrayLike<number>): Field {
  const { spelling } = field.cells;
  // QIIME's mapping files write None for a missing value, where other tables mean a category by it.
  const at = (row: number) => (field.cell(row) === 'None' && !spelling.missing ? null : field.cell(row));
  const cells = createCells(rows.length, (row) => at(rows[row]), spelling);
  return field.with({ cells, place: (row) => field.place(rows[row]) });
}

/** The metadata of some samples. */
export interface Join {
  /** The zero-based samples that the metadata describe. */
  kept: number[];
  /** The metadata's columns, but for the identifier, with a cell for each of those samples. */
  fields: Field[];
  notes: string[];
}

/** Finds each sample's row of metadata by its identifier. `known` also has the samples that were filtered out. */
export function joinMetadata(
  samples: readonly string[],
  metadata: Sheet,
  { dropUnmatched = false, known = samples }: { dropUnmatched?: boolean; known?: readonly string[] },
): Join {
  const { key, matches } = bestKey(metadata.fields, samples);
  const rows = indexIdentifiers(key, 'Sample');
  const unmatched = samples.filter((id) => !rows.has(id));
  if (unmatched.length > 0 && !(dropUnmatched && matches > 0)) {
    const remedy = matches
      ? 'Add them, or pass dropUnmatched: true.'
      : `Its own are ${showAll([...rows.keys()], 3)}.`;
    throw new KernelkitError(
      'invalid-file',
      `${metadata.source} has no row for ${unmatched.length} of the ${samples.length} samples: ${showAll(unmatched, 5)}. ${remedy}`,
    );
  }
  const inTable = new Set(known);
  const extra = [...rows.keys()].filter((id) => !inTable.has(id) && !id.startsWith('#'));
  const kept = [...samples.keys()].filter((sample) => rows.has(samples[sample]));
  const order = kept.map((sample) => rows.get(samples[sample]) as number);
  const notes = [
    unmatched.length > 0 && `Left out these samples, which ${metadata.source} lacks: ${showAll(unmatched)}.`,
    extra.length > 0 &&
      `${metadata.source} also has these samples, which the table lacks: ${showAll(extra)}.`,
  ];
  return {
    kept,
    fields: metadata.fields.filter((field) => field !== key).map((field) => takeCells(field, order)),
    notes: notes.filter((note) => note !== false),
  };
}

/** Columns side by side, but for any whose name an earlier one has. */
export function besideEachOther(fields: readonly Field[], source: string): Sheet {
  const names = new Set<string>();
  const distinct = fields.filter(({ name }) => !names.has(name) && names.add(name));
  return new Sheet(distinct, { source });
}
