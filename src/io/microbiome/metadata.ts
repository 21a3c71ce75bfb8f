import { bestKey, indexIdentifiers } from '../../composition/identifiers.ts';
import { METADATA } from '../../composition/samples.ts';
import { KernelkitError, showAll } from '../../core/errors.ts';
import { createCells } from '../../schema/cells.ts';
import type { Field } from '../../schema/field.ts';
import type { Sheet } from '../../schema/sheet.ts';

/** Some rows of a column, each still traced to its place in the file. */
export function takeCells(field: Field, rows: ArrayLike<number>, spelling = field.cells.spelling): Field {
  const cells = createCells(rows.length, (row) => field.cell(rows[row]), spelling);
  return field.with({ cells, place: (row) => field.place(rows[row]) });
}

/** The INSDC's terms for a value that a sample lacks, which Qiita and the sequence archives use. */
const MISSING_TERM = /^(?:missing(?::.*)?|not (?:applicable|collected|provided)|restricted access)$/i;

function metadataField(field: Field, rows: number[]): Field {
  const { spelling } = field.cells;
  const cells = new Set(rows.map((row) => String(field.cell(row)).trim()));
  const terms = [...cells].filter((cell) => MISSING_TERM.test(cell));
  const missing = terms.length > 0 ? [...(spelling.missing ?? []), ...terms] : spelling.missing;
  return takeCells(field, rows, { ...spelling, missing }).with({ aside: METADATA });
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
    fields: metadata.fields.filter((field) => field !== key).map((field) => metadataField(field, order)),
    notes: notes.filter((note) => note !== false),
  };
}
