import { optionError } from '../core/options.ts';
import { type Columns, type Sheet, toSheet } from './sheet.ts';
import { concatBytes } from './source.ts';
import { writeDelimited } from './text/write-delimited.ts';

export type Batches = AsyncIterable<Sheet> | Iterable<Sheet>;

const writers = {
  csv: (batches: Batches) => writeDelimited(batches, ','),
  tsv: (batches: Batches) => writeDelimited(batches, '\t'),
};

/** A format that tables can be written in. */
export type OutputFormat = keyof typeof writers;

export const OUTPUT_FORMATS = Object.keys(writers) as OutputFormat[];

/** Writes batches with the same columns as the chunks of one file, taking each only when it is needed. */
export function writeBatches(batches: Batches, format: OutputFormat = 'csv'): AsyncGenerator<Uint8Array> {
  if (!OUTPUT_FORMATS.includes(format)) throw optionError('format', OUTPUT_FORMATS.join(' or '), format);
  return writers[format](batches);
}

/**
 * The contents of a file that holds this table.
 *
 * @example await writeSheet(sheet.replace(model.transform(data)), 'parquet')
 */
export async function writeSheet(table: Sheet | Columns, format: OutputFormat = 'csv'): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of writeBatches([toSheet(table)], format)) chunks.push(chunk);
  return concatBytes(chunks);
}

/** The format that a file's name asks for. An unknown ending gives CSV. */
export function formatOfName(name: string): OutputFormat {
  return /\.(tsv|tab)$/i.test(name) ? 'tsv' : 'csv';
}
