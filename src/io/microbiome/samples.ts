// Any table of samples, in either orientation, as one sheet with its metadata.
import { distanceColumns } from '../../analysis/geometry/distances.ts';
import { partsAmong, sampleNames } from '../../analysis/geometry.ts';
import { featureColumn, isFeatureTable } from '../../composition/features.ts';
import { bestKey, identifiersIn, indexIdentifiers } from '../../composition/identifiers.ts';
import {
  type Abundances,
  Counts,
  columnAbundances,
  declaredAbundances,
  SampleSheet,
} from '../../composition/samples.ts';
import { depthOf, isLineage, isStacked } from '../../composition/taxa.ts';
import { KernelkitError, show, showAll } from '../../core/errors.ts';
import { parseOptions, type Settings } from '../../core/options.ts';
import type { SelectOptions } from '../../schema/choose.ts';
import type { Sheet } from '../../schema/sheet.ts';
import {
  describeSamples,
  type FeatureTableOptions,
  featureTableOptions,
  filterAbundances,
  toFeatureTable,
} from './feature-table.ts';

export interface SamplesOptions
  extends FeatureTableOptions,
    Pick<SelectOptions, 'columns' | 'exclude' | 'roles'> {
  /** Whether a table with samples in rows holds compositions. Default: if an option for compositions is given. */
  compositional?: boolean;
}

export interface Samples {
  /** A row for each sample, with its metadata. */
  sheet: Sheet;
  /** The columns that are known to be parts of a composition. In any other table an analysis finds them. */
  parts: string[] | undefined;
  /** A short name for each of those. */
  taxa: string[] | undefined;
  /** Whether the file had a row for each feature. */
  transposed: boolean;
  notes: string[];
}

/** Turns a feature table, an ordinary table or a distance matrix into a sheet of samples, with metadata and filters. */
export function toSamples(
  sheet: Sheet,
  { compositional, columns, exclude, roles, ...options }: SamplesOptions = {},
): Samples {
  const settings = parseOptions(featureTableOptions, options);
  const { metadata, where, level, taxonomy, minDepth, minPrevalence } = settings;
  const transposed = isFeatureTable(sheet, metadata);
  const declared = declaredAbundances(sheet, settings, metadata);
  if (declared || compositional || level || taxonomy || minDepth || minPrevalence) {
    const table = filterAbundances(
      declared ?? abundancesAmong(sheet, { columns, exclude, roles }, settings),
      settings,
    );
    requireColumns(
      table.metadata,
      roles?.filter((name) => !table.counts.names.includes(name as string)),
      metadata,
    );
    return {
      sheet: table.sheet,
      parts: [...table.counts.names],
      taxa: table.taxa,
      transposed,
      notes: table.notes,
    };
  }
  const plain = { parts: undefined, taxa: undefined, transposed };
  if (!metadata && where.length === 0) return { ...plain, sheet, notes: [] };
  const all = [...Array(sheet.rowCount).keys()];
  const {
    rows,
    sheet: joined,
    notes,
  } = describeSamples(sheet, identifiersOf(sheet, metadata), all, settings);
  // A sample that leaves a distance matrix takes its column with it.
  const kept = new Set(rows);
  const gone = distanceColumns(sheet, roles)?.filter((_, row) => !kept.has(row)) ?? [];
  return { ...plain, sheet: joined.drop(gone), notes };
}

function abundancesAmong(
  sheet: Sheet,
  { columns, exclude, roles }: SelectOptions,
  settings: Settings<typeof featureTableOptions>,
): Abundances {
  const key = settings.metadata && keyOf(sheet, settings.metadata).name;
  const { fields, notes: unused } = partsAmong(sheet, { columns, exclude }, [...(roles ?? []), key]);
  const { counts, notes } = columnAbundances(fields, settings, sheet.source);
  const metadata = sheet.drop(fields.map(({ name }) => name));
  return { counts, samples: identifiersOf(sheet, settings.metadata), metadata, notes: [...unused, ...notes] };
}

/** The column that holds the identifiers that the metadata know. */
const keyOf = (sheet: Sheet, metadata: Sheet) => bestKey(sheet.fields, identifiersIn(metadata.fields[0])).key;

function identifiersOf(sheet: Sheet, metadata: Sheet | undefined): string[] {
  if (!metadata) return sampleNames(sheet, Array(sheet.rowCount).keys());
  const key = keyOf(sheet, metadata);
  indexIdentifiers(key, 'Sample');
  return identifiersIn(key);
}

function requireColumns(sheet: Sheet, roles: SelectOptions['roles'], metadata: Sheet | undefined): void {
  const column = roles?.find((name): name is string => typeof name === 'string' && !sheet.find(name));
  if (column === undefined) return;
  const remedy =
    metadata || sheet.fields.length > 1
      ? `They have ${showAll(sheet.names, 20)}.`
      : 'Join some with option metadata.';
  throw new KernelkitError(
    'column-mismatch',
    `The samples' metadata have no column ${show(column)}. ${remedy}`,
    { column },
  );
}

/**
 * A feature table as a sheet of the features that a model was fitted on, at the rank that their names show.
 * One that the table lacks was counted 0 times.
 */
export function toModelSamples(
  sheet: Sheet,
  names: readonly string[],
  taxonomy?: Sheet,
): Pick<Samples, 'sheet' | 'notes'> {
  const depths = new Set(names.map((name) => depthOf(name)));
  const [depth] = depths;
  const ids = isFeatureTable(sheet) ? identifiersIn(featureColumn(sheet)) : sheet.names;
  const wanted = new Set(names);
  const byRank =
    depths.size === 1 && names.some(isLineage) && (isStacked(ids) || !ids.some((id) => wanted.has(id)));
  const table = toFeatureTable(sheet, { taxonomy, level: byRank ? depth : undefined });
  const present = new Map(table.counts.names.map((name, j) => [name, table.counts.columns[j]]));
  const shared = names.filter((name) => present.has(name)).length;
  if (shared === 0) {
    throw new KernelkitError(
      'column-mismatch',
      `${sheet.source} has none of the model's features, such as ${show(names[0])}.`,
    );
  }
  const zeros = new Float64Array(table.samples.length);
  const counts = new Counts(
    names.map((name) => present.get(name) ?? zeros),
    names,
    names,
  );
  const notes = [
    shared < names.length &&
      `${sheet.source} lacks ${names.length - shared} of the model's ${names.length} features, which count as 0.`,
    shared < present.size &&
      `Ignored ${present.size - shared} features of ${sheet.source} that the model does not use.`,
  ];
  return { sheet: new SampleSheet(counts, table.metadata), notes: notes.filter((note) => note !== false) };
}
