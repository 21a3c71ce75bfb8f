import * as v from 'valibot';
import { flag, parseOptions, type Settings } from '../../core/options.ts';
import { Table } from '../../core/table.ts';
import { cellsOf } from '../../schema/cells.ts';
import { Field } from '../../schema/field.ts';
import { Sheet } from '../../schema/sheet.ts';
import type { ReadOptions } from '../options.ts';
import { readSheet } from '../read.ts';
import { BiomSheet, samplePlace } from './biom.ts';
import { countsOf } from './features.ts';
import { deepSamples, type FilterOptions, filterOptions, prevalentFeatures } from './filters.ts';
import { besideEachOther, joinMetadata, takeCells } from './metadata.ts';
import { type Level, levelOption } from './taxa.ts';

export interface FeatureTableOptions extends FilterOptions {
  /** A sheet with a row for each sample, which is joined by identifier. Default: none. */
  metadata?: Sheet;
  /** Leave out the samples that the metadata lack, instead of refusing them. Default `false`. */
  dropUnmatched?: boolean;
  /** A sheet with each feature's lineage. Default: the table's own, if it has any. */
  taxonomy?: Sheet;
  /** The rank that features are added up to. Default: none; for a MetaPhlAn table, `'species'`. */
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
  /** Sentences about what was chosen, left out or unmatched. */
  notes: string[];
}

export const featureTableOptions = {
  metadata: v.optional(v.instance(Sheet)),
  dropUnmatched: v.optional(flag, false),
  taxonomy: v.optional(v.instance(Sheet)),
  level: levelOption,
  ...filterOptions,
};

/**
 * Reads a table that has a row for each feature: BIOM 1 or 2, a QIIME 2 artifact, BIOM's text form, or
 * merged MetaPhlAn profiles.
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
  const table = countsOf(sheet, settings.level, settings.taxonomy);
  const place = samplePlace(table.samples, sheet.source);
  const ids = new Field({ name: 'sample_id', cells: cellsOf(table.samples), place, storage: 'string' });
  const embedded = sheet instanceof BiomSheet ? sheet.sampleFields : [];
  return narrow({ ...table, metadata: besideEachOther([ids, ...embedded], sheet.source) }, settings);
}

/** Leaves out shallow samples, joins the metadata, and then leaves out rare features. */
export function narrow(table: FeatureTable, settings: Settings<typeof featureTableOptions>): FeatureTable {
  const deep = deepSamples(table.counts, table.samples, settings);
  const named = deep.kept.map((row) => table.samples[row]);
  const join =
    settings.metadata && joinMetadata(named, settings.metadata, { ...settings, known: table.samples });
  const rows = join ? join.kept.map((k) => deep.kept[k]) : deep.kept;
  const samples = rows.map((row) => table.samples[row]);
  const whole = rows.length === table.samples.length;
  const counts = whole ? table.counts : table.counts.take(rows);
  const { kept, notes } = prevalentFeatures(counts, samples, settings);
  const own = table.metadata.fields.map((field) => (whole ? field : takeCells(field, rows)));
  // A file of metadata is likely to be newer than what the table holds.
  const fields = own.map(
    (field, j) => (j > 0 && join?.fields.find(({ name }) => name === field.name)) || field,
  );
  return {
    counts: new Table(
      kept.map((j) => counts.columns[j]),
      kept.map((j) => counts.names[j]),
    ),
    samples,
    taxa: kept.map((j) => table.taxa[j]),
    metadata: besideEachOther([...fields, ...(join?.fields ?? [])], table.metadata.source),
    notes: [...table.notes, ...deep.notes, ...(join?.notes ?? []), ...notes],
  };
}
