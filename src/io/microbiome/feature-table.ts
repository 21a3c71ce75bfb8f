import * as v from 'valibot';
import {
  type Abundances,
  Counts,
  declaredAbundances,
  mergeFields,
  SampleSheet,
  transposedAbundances,
} from '../../composition/samples.ts';
import { type Level, levelOption } from '../../composition/taxa.ts';
import { described, flag, parseOptions, type Settings } from '../../core/options.ts';
import type { Table } from '../../core/table.ts';
import { Sheet } from '../../schema/sheet.ts';
import type { ReadOptions } from '../options.ts';
import { readSheet } from '../read.ts';
import { deepSamples, type FilterOptions, filterOptions, prevalentFeatures } from './filters.ts';
import { joinMetadata, takeCells } from './metadata.ts';
import { rowsWhere } from './where.ts';

export interface FeatureTableOptions extends FilterOptions {
  /** A sheet with a row for each sample, which is joined by identifier. Default: none. */
  metadata?: Sheet;
  /** Leave out the samples that the metadata lack, instead of refusing them. Default `false`. */
  dropUnmatched?: boolean;
  /** Conditions that a sample must meet, such as `'site=gut,tongue'`, `'site!=skin'` or `'month<=6'`. Default: none. */
  where?: string | readonly string[];
  /** A sheet with each feature's lineage. Default: the table's own, if it has any. */
  taxonomy?: Sheet;
  /** The rank that features are added up to. Default: none; for a table that stacks every rank, `'species'`. */
  level?: Level;
}

/** Counts with a row for each sample, and what is known of the samples and the features. */
export interface FeatureTable {
  /** A named column for each feature that occurs. Every row is a composition. */
  counts: Table;
  /** The identifier of each row. */
  samples: string[];
  /** A short name for each column, from its lineage if it has one. */
  taxa: string[];
  /** The identifiers and any metadata, with a row for each sample. */
  metadata: Sheet;
  /** The metadata and the counts side by side, for an analysis that is given its columns by name. */
  sheet: Sheet;
  /** Sentences about what was chosen, left out or unmatched. */
  notes: string[];
}

export const featureTableOptions = {
  metadata: v.optional(v.instance(Sheet)),
  dropUnmatched: v.optional(flag, false),
  where: v.optional(
    described(v.union([v.string(), v.array(v.string())]), 'conditions such as "site=gut"'),
    [],
  ),
  taxonomy: v.optional(v.instance(Sheet)),
  level: levelOption,
  ...filterOptions,
};

type FeatureSettings = Settings<typeof featureTableOptions>;

/**
 * Reads a table of features: BIOM 1 or 2, a QIIME 2 artifact, BIOM's text form, mothur's shared file, or merged
 * profiles from MetaPhlAn, Kraken, Bracken or HUMAnN.
 *
 * @example const { counts, metadata } = await readFeatureTable(bytes, { metadata: await readSheet(text) })
 */
export async function readFeatureTable(
  contents: Uint8Array | string,
  { name, ...options }: FeatureTableOptions & Pick<ReadOptions, 'name'> = {},
): Promise<FeatureTable> {
  return toFeatureTable(await readSheet(contents, { name }), options);
}

/** As {@link readFeatureTable}, for a sheet that has been read. */
export function toFeatureTable(sheet: Sheet, options: FeatureTableOptions = {}): FeatureTable {
  const settings = parseOptions(featureTableOptions, options);
  return filterAbundances(
    declaredAbundances(sheet, settings) ?? transposedAbundances(sheet, settings),
    settings,
  );
}

/** Leaves out shallow samples, joins the metadata, keeps the samples that are asked for, and leaves out rare features. */
export function filterAbundances(table: Abundances, settings: FeatureSettings): FeatureTable {
  const deep = deepSamples(table.counts, table.samples, settings);
  const {
    rows,
    sheet: metadata,
    notes,
  } = describeSamples(table.metadata, table.samples, deep.kept, settings);
  const samples = rows.map((row) => table.samples[row]);
  const taken = rows.length === table.samples.length ? table.counts : table.counts.take(rows);
  const prevalent = prevalentFeatures(taken, samples, settings);
  const kept = <Item>(items: readonly Item[]) => prevalent.kept.map((j) => items[j]);
  const taxa = kept(table.counts.taxa);
  const counts = new Counts(kept(taken.columns), kept(taken.names), taxa);
  return {
    counts,
    samples,
    taxa,
    metadata,
    get sheet() {
      return new SampleSheet(counts, metadata);
    },
    notes: [...table.notes, ...deep.notes, ...notes, ...prevalent.notes],
  };
}

/** Some rows of a sheet with these identifiers, beside their metadata, and less those that fail a condition. */
export function describeSamples(
  own: Sheet,
  ids: readonly string[],
  given: number[],
  settings: FeatureSettings,
) {
  const { metadata, dropUnmatched, where } = settings;
  const join =
    metadata &&
    joinMetadata(
      given.map((row) => ids[row]),
      metadata,
      { dropUnmatched, known: ids },
    );
  const joined = join ? join.kept.map((k) => given[k]) : given;
  // A file of metadata is likely to be newer than what the table holds.
  const fields = takeRows(own, joined).fields.map(
    (field, j) =>
      (j > 0 && join?.fields.find(({ name }) => name === field.name)?.with({ aside: field.aside })) || field,
  );
  const all = mergeFields([...fields, ...(join?.fields ?? [])], own.source);
  if (where.length === 0) return { rows: joined, sheet: all, notes: join?.notes ?? [] };
  const { kept, notes } = rowsWhere(all, [where].flat());
  return {
    rows: kept.map((k) => joined[k]),
    sheet: takeRows(all, kept),
    notes: [...(join?.notes ?? []), ...notes],
  };
}

function takeRows(sheet: Sheet, rows: number[]): Sheet {
  return rows.length === sheet.rowCount
    ? sheet
    : new Sheet(
        sheet.fields.map((field) => takeCells(field, rows)),
        sheet,
      );
}
