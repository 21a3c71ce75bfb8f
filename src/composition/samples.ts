// Tables that declare which of their columns are the parts of a composition.
import { KernelkitError, show, showAll } from '../core/errors.ts';
import { Table } from '../core/table.ts';
import { addScaled } from '../numeric/vectors.ts';
import { cellsOf } from '../schema/cells.ts';
import { Field } from '../schema/field.ts';
import { Sheet } from '../schema/sheet.ts';
import { BiomSheet, countsOf, isFeatureTable, samplePlace } from './features.ts';
import { groupFeatures, type Taxonomy } from './grouping.ts';
import { identifiersIn } from './identifiers.ts';

/** Why a column that describes the samples is used only if it is asked for. */
export const METADATA = 'from the metadata';

/** A feature table's counts. The analyses take its rows for compositions, whatever they look like. */
export class Counts extends Table {
  /** A short name for each column. */
  readonly taxa: readonly string[];

  /** @internal */
  constructor(columns: readonly Float64Array[], names: readonly string[], taxa: readonly string[]) {
    super(columns, names);
    this.taxa = taxa;
  }
}

/** A row for each sample: what is known of it, and then its counts. */
export class SampleSheet extends Sheet {
  /** The short name of each column that is a part. */
  readonly taxa: ReadonlyMap<string, string>;

  /** @internal */
  constructor(counts: Counts, about: Sheet) {
    const taxa = new Map(counts.names.map((name, j) => [name, counts.taxa[j]]));
    const clash = about.names.find((name) => taxa.has(name));
    if (clash !== undefined) {
      throw new KernelkitError(
        'invalid-file',
        `${show(clash)} names both a feature and a column of metadata. Rename one.`,
      );
    }
    const place = about.fields[0]?.place;
    const parts = counts.columns.map(
      (values, j) => new Field({ name: counts.names[j], cells: cellsOf(values), place, declared: 'number' }),
    );
    super([...about.fields.map((field) => field.with({ aside: METADATA })), ...parts], {
      source: about.source,
    });
    this.taxa = taxa;
  }
}

/** Counts, with their samples' identifiers and whatever else is known of those. */
export interface Abundances {
  counts: Counts;
  samples: string[];
  metadata: Sheet;
  notes: string[];
}

/** Whether a sheet is a shared file of mothur's. */
export const isShared = ({ names }: Sheet) => names.slice(0, 3).join() === 'label,Group,numOtus';

/** The abundances in a sheet whose format says that it holds some: a feature table, or mothur's shared file. */
export function declaredAbundances(
  sheet: Sheet,
  taxonomy: Taxonomy = {},
  metadata?: Sheet,
): Abundances | undefined {
  if (isShared(sheet)) return sharedAbundances(sheet, taxonomy);
  return isFeatureTable(sheet, metadata) ? transposedAbundances(sheet, taxonomy) : undefined;
}

export function transposedAbundances(sheet: Sheet, taxonomy: Taxonomy): Abundances {
  const { counts, samples, taxa, notes } = countsOf(sheet, taxonomy);
  const place = samplePlace(samples, sheet.source);
  const ids = new Field({
    name: 'sample_id',
    cells: cellsOf(samples),
    place,
    storage: 'string',
    declared: 'identifier',
  });
  const embedded = sheet instanceof BiomSheet ? sheet.sampleFields : [];
  const metadata = mergeFields([ids, ...embedded], sheet.source);
  return { counts: new Counts(counts.columns, counts.names, taxa), samples, metadata, notes };
}

function sharedAbundances(sheet: Sheet, taxonomy: Taxonomy): Abundances {
  const [label, group, , ...parts] = sheet.fields;
  const labels = [...new Set(identifiersIn(label))];
  if (labels.length > 1) {
    const message = `${sheet.source} holds a table for each of the labels ${showAll(labels)}. Keep the lines of one.`;
    throw new KernelkitError('invalid-file', message);
  }
  const metadata = new Sheet([group.with({ declared: 'identifier' })], { source: sheet.source });
  return { ...columnAbundances(parts, taxonomy, sheet.source), samples: identifiersIn(group), metadata };
}

/** Some columns as counts, added up to a rank if one is given. */
export function columnAbundances(parts: readonly Field[], taxonomy: Taxonomy, source: string) {
  const { names, taxa, targets, notes } = groupFeatures(
    parts.map(({ name }) => name),
    taxonomy,
    source,
  );
  const columns = names.map(() => new Float64Array(parts[0].cells.length));
  for (const [j, field] of parts.entries())
    if (targets[j] >= 0) addScaled(columns[targets[j]], 1, field.numbers());
  return { counts: new Counts(columns, names, taxa), notes };
}

/** Columns side by side, but for any whose name an earlier one has. */
export function mergeFields(fields: readonly Field[], source: string): Sheet {
  const names = new Set<string>();
  const distinct = fields.filter(({ name }) => !names.has(name) && names.add(name));
  return new Sheet(distinct, { source });
}
