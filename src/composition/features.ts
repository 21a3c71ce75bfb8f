// From a sheet with a row for each feature to counts with a row for each sample.
import { KernelkitError, show, showAll } from '../core/errors.ts';
import { Table } from '../core/table.ts';
import type { Field, Locator } from '../schema/field.ts';
import { Sheet } from '../schema/sheet.ts';
import { groupFeatures, LINEAGE_HEADING, type Taxonomy, unstratified } from './grouping.ts';
import { bestKey, identifiersIn, indexIdentifiers } from './identifiers.ts';

/** The first headings that BIOM, QIIME, MetaPhlAn and Kraken's tools write. */
const FEATURE_HEADING = /^(?:#?(?:otu|asv)[ _]?id|#feature[ _-]?id|#otu|#?clade[ _]name|#classification)$/i;
const HUMANN_HEADING = /^(?:(?:# ?)?gene family|# ?pathway)\b/i;
const ANNOTATION_HEADING = /^(?:(?:ncbi|clade)_tax_?id|confidence|sequence)$/i;

/** A BIOM table, with whatever the file says about its samples. */
export class BiomSheet extends Sheet {
  sampleFields: Field[] = [];
}

export function samplePlace(samples: readonly string[], source: string): Locator {
  return (row) => `sample ${show(samples[row])} of ${source}`;
}

/** Bracken's combined output has each sample's reads under `NAME_num`, and its shares under `NAME_frac`. */
const isBracken = ({ names }: Sheet) => names.slice(0, 3).join() === 'name,taxonomy_id,taxonomy_lvl';

/** Whether a sheet has features in its rows and samples in its columns, as BIOM and MetaPhlAn tables do. */
export function isFeatureTable(sheet: Sheet, metadata?: Sheet): boolean {
  const [first] = sheet.fields;
  if (!first) return false;
  const { heading } = featureColumn(sheet);
  if (FEATURE_HEADING.test(heading) || HUMANN_HEADING.test(heading) || isBracken(sheet)) return true;
  if (sheet.rowCount > 0 && /^[kd]__/.test(String(first.cell(sheet.rowCount >> 1)))) return true;
  if (!metadata) return false;
  const across = bestKey(metadata.fields, sheet.names.slice(1)).matches;
  return across > 1 && across > bestKey(metadata.fields, identifiersIn(first)).matches;
}

/** The column that names the features: the first, unless another has BIOM's own heading. */
export function featureColumn({ fields }: Sheet): Field {
  return fields.find(({ heading }) => /^#otu id$/i.test(heading)) ?? fields[0];
}

/** Transposes a feature table, adding its features up to a rank if one is given. */
export function countsOf(sheet: Sheet, taxonomy: Taxonomy) {
  const first = featureColumn(sheet);
  const isHumann = HUMANN_HEADING.test(first.heading);
  const rest = sheet.fields.filter(
    (field) => field !== first && (!isBracken(sheet) || field.name.endsWith('_num')),
  );
  const lineage = rest.find(({ name }) => LINEAGE_HEADING.test(name));
  const fields = rest.filter((field) => field !== lineage && !ANNOTATION_HEADING.test(field.name));
  // A stray word or a row of labels is refused by its line. A column of words describes the features.
  const [words, samples] = [true, false].map((wordy) =>
    fields.filter(({ tally }) => tally.texts > tally.numbers + 1 === wordy),
  );
  if (samples.length === 0 || sheet.rowCount === 0) {
    throw new KernelkitError('invalid-file', `${sheet.source} has no samples or no features.`);
  }
  indexIdentifiers(first, 'Feature');
  const ids = identifiersIn(first);
  const { names, taxa, targets, notes } =
    isHumann && !taxonomy.level
      ? unstratified(ids, sheet.source)
      : groupFeatures(ids, taxonomy, sheet.source, lineage && identifiersIn(lineage));
  if (words.length > 0) {
    notes.push(`Took these columns for annotations, not samples: ${showAll(words.map(({ name }) => name))}.`);
  }
  const columns = names.map(() => new Float64Array(samples.length));
  for (const [sample, field] of samples.entries()) addSample(columns, targets, field, sample, ids);
  const suffix = isHumann ? /_Abundance(?:-\w+)?$/ : isBracken(sheet) ? /(?:\.bracken)?_num$/ : '';
  return {
    counts: new Table(columns, names),
    samples: samples.map(({ name }) => name.replace(suffix, '')),
    taxa,
    notes,
  };
}

function addSample(
  columns: Float64Array[],
  targets: number[],
  field: Field,
  sample: number,
  ids: string[],
): void {
  // A word is refused only in a row that is used: old MetaPhlAn tables have a row of them.
  const numbers = field.tally.texts > 0 ? field.cells.survey().numbers : field.numbers();
  for (let row = 0; row < targets.length; row++) {
    if (numbers[row] === 0 || targets[row] < 0) continue;
    if (!(numbers[row] > 0 && numbers[row] < Infinity)) {
      const value = Number.isNaN(field.numbers()[row]) ? 'no value' : numbers[row];
      throw new KernelkitError(
        'invalid-file',
        `Sample ${show(field.name)} has ${value} for ${show(ids[row])}, on ${field.place(row)}. A count is zero or a positive number.`,
      );
    }
    columns[targets[row]][sample] += numbers[row];
  }
}
