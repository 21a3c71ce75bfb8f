// From a sheet with a row for each feature to counts with a row for each sample.
import { show, showAll } from '../../core/errors.ts';
import { optionError } from '../../core/options.ts';
import { Table } from '../../core/table.ts';
import type { Field } from '../../schema/field.ts';
import type { Sheet } from '../../schema/sheet.ts';
import { badFile } from '../limits.ts';
import { bestKey, identifiersIn, indexIdentifiers } from './metadata.ts';
import { isLineage, isStacked, lineageAt, ranksOf, TAXONOMIC_RANKS, taxonName } from './taxa.ts';

const FEATURE_HEADING = /^(?:#?(?:otu|asv)[ _]?id|#feature[ _-]?id|#otu|#?clade[ _]name)$/i;
const LINEAGE_HEADING = /^(?:taxonomy|taxon|(?:consensus ?)?lineage)$/i;
const ANNOTATION_HEADING = /^(?:(?:ncbi|clade)_tax_?id|confidence|sequence)$/i;

/** Whether a sheet has features in its rows and samples in its columns, as BIOM and MetaPhlAn tables do. */
export function isFeatureTable(sheet: Sheet, metadata?: Sheet): boolean {
  const [first] = sheet.fields;
  if (FEATURE_HEADING.test(featureColumn(sheet).heading)) return true;
  if (sheet.rowCount > 0 && /^[kd]__/.test(String(first.cell(sheet.rowCount >> 1)))) return true;
  if (!metadata) return false;
  const across = bestKey(metadata.fields, sheet.names.slice(1)).matches;
  return across > 1 && across > bestKey(metadata.fields, identifiersIn(first)).matches;
}

/** The column that names the features: the first, unless another has BIOM's own heading. */
export function featureColumn({ fields }: Sheet): Field {
  return fields.find(({ heading }) => /^#otu id$/i.test(heading)) ?? fields[0];
}

/** The columns that features are added into. */
interface Grouping {
  names: string[];
  taxa: string[];
  /** The column of each row of the sheet, or −1 if it is left out. */
  targets: number[];
  notes: string[];
}

/** Transposes a feature table, adding its features up to the taxonomic `depth` if one is given. */
export function countsOf(sheet: Sheet, depth?: number, taxonomy?: Sheet) {
  const first = featureColumn(sheet);
  const rest = sheet.fields.filter((field) => field !== first);
  const lineage = rest.find(({ name }) => LINEAGE_HEADING.test(name));
  const fields = rest.filter((field) => field !== lineage && !ANNOTATION_HEADING.test(field.name));
  // A stray word or a row of labels is refused by its line. A column of words describes the features.
  const [words, samples] = [true, false].map((wordy) =>
    fields.filter(({ tally }) => tally.texts > tally.numbers + 1 === wordy),
  );
  if (samples.length === 0 || sheet.rowCount === 0)
    throw badFile(`${sheet.source} has no samples or no features.`);
  indexIdentifiers(first, 'Feature');
  const ids = identifiersIn(first);
  const { names, taxa, targets, notes } = isStacked(ids)
    ? oneRank(ids, depth, sheet.source)
    : collapse(ids, taxonomy ? lookUp(ids, taxonomy) : lineagesOf(ids, lineage), depth);
  if (words.length > 0)
    notes.push(`Took these columns for annotations, not samples: ${showAll(words.map(({ name }) => name))}.`);
  const columns = names.map(() => new Float64Array(samples.length));
  for (const [sample, field] of samples.entries()) addSample(columns, targets, field, sample, ids);
  return { counts: new Table(columns, names), samples: samples.map(({ name }) => name), taxa, notes };
}

function addSample(
  columns: Float64Array[],
  targets: number[],
  field: Field,
  sample: number,
  ids: string[],
): void {
  const { numbers } = field.cells.survey();
  for (let row = 0; row < targets.length; row++) {
    if (numbers[row] === 0 || targets[row] < 0) continue;
    if (!(numbers[row] > 0 && numbers[row] < Infinity)) {
      const value = Number.isNaN(field.numbers()[row]) ? 'no value' : numbers[row];
      throw badFile(
        `Sample ${show(field.name)} has ${value} for ${show(ids[row])}, on ${field.place(row)}. A count is zero or a positive number.`,
      );
    }
    columns[targets[row]][sample] += numbers[row];
  }
}

function lineagesOf(ids: string[], column: Field | undefined): string[] | undefined {
  return column ? identifiersIn(column) : ids.some(isLineage) ? ids : undefined;
}

/** Each feature's lineage, from a table such as QIIME's taxonomy.tsv or one with a column for each rank. */
function lookUp(ids: string[], taxonomy: Sheet): string[] {
  const [key, ...rest] = taxonomy.fields;
  const single = rest.find(({ name }) => LINEAGE_HEADING.test(name));
  const columns = (single ? [single] : rest.filter(({ type }) => type !== 'number')).map((field) =>
    field.texts(),
  );
  const rows = indexIdentifiers(key, 'Feature');
  return ids.map((id) => {
    const row = rows.get(id);
    if (row === undefined) throw badFile(`${taxonomy.source} has no lineage for feature ${show(id)}.`);
    return columns.map((ranks) => ranks[row] ?? '').join(';');
  });
}

function collapse(ids: string[], lineages: string[] | undefined, depth: number | undefined): Grouping {
  if (depth === undefined) {
    const label = (id: string, row: number) => {
      if (!lineages) return id;
      return lineages === ids ? taxonName(id) : `${taxonName(lineages[row])} (${id.slice(0, 8)})`;
    };
    const targets = [...ids.keys()];
    return {
      names: ids.map((id, row) => id || `feature ${row + 1}`),
      taxa: ids.map(label),
      targets,
      notes: [],
    };
  }
  if (!lineages)
    throw optionError(
      'level',
      'given with option taxonomy, since the table has no lineages',
      rankName(depth),
    );
  const columns = new Map<string, number>();
  const targets = lineages.map((lineage) => {
    const name = lineageAt(lineage, depth);
    if (!columns.has(name)) columns.set(name, columns.size);
    return columns.get(name) as number;
  });
  const names = [...columns.keys()];
  const taxa = names.map((name) =>
    name.endsWith(';__') ? `unclassified ${taxonName(name)}` : taxonName(name),
  );
  return {
    names,
    taxa,
    targets,
    notes: [`Added ${ids.length} features up to ${names.length} taxa of rank ${rankName(depth)}.`],
  };
}

/** A table that stacks every rank gives just one: by default the species, or else the lowest that it has. */
function oneRank(ids: string[], given: number | undefined, source: string): Grouping {
  const depths = ids.map((id) => (isLineage(id) ? ranksOf(id).length : 0));
  const lowest = depths.reduce((a, b) => Math.max(a, b));
  const depth = given ?? Math.min(lowest, 1 + TAXONOMIC_RANKS.indexOf('species'));
  if (!depths.includes(depth)) throw badFile(`${source} has no rows of rank ${rankName(depth)}.`);
  const names: string[] = [];
  const targets = ids.map((id, row) => (depths[row] === depth ? names.push(id) - 1 : -1));
  const note = `Took the ${names.length} rows of rank ${rankName(depth)} from ${source}, which stacks every rank. Choose another with option level.`;
  return { names, taxa: names.map(taxonName), targets, notes: [note] };
}

const rankName = (depth: number) => TAXONOMIC_RANKS[depth - 1] ?? depth;
