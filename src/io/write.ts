import { optionError } from '../core/options.ts';
import { type Batches, type Columns, type Sheet, toSheet } from '../schema/sheet.ts';
import { badFile } from './limits.ts';
import { owned } from './recycle.ts';
import { concatBytes } from './source.ts';
import { writeDelimited } from './text/write-delimited.ts';
import type { BlockWorkers } from './workers.ts';

const writers = {
  csv: (batches: Batches, workers?: BlockWorkers) => writeDelimited(batches, ',', workers),
  tsv: (batches: Batches, workers?: BlockWorkers) => writeDelimited(batches, '\t', workers),
  async *json(batches: Batches, workers?: BlockWorkers) {
    yield* (await import('./json/write.ts')).writeJson(batches, false, workers);
  },
  async *jsonl(batches: Batches, workers?: BlockWorkers) {
    yield* (await import('./json/write.ts')).writeJson(batches, true, workers);
  },
  async *arrow(batches: Batches) {
    yield* (await import('./arrow/write.ts')).writeArrow(batches);
  },
  async *parquet(batches: Batches) {
    yield* (await import('./parquet/write.ts')).writeParquet(batches);
  },
};

/** A format that tables can be written in. */
export type OutputFormat = keyof typeof writers;

export const OUTPUT_FORMATS = Object.keys(writers) as OutputFormat[];

/** Writes batches with the same columns as the chunks of one file, taking each only when it is needed. */
export function writeBatches(batches: Batches, format: OutputFormat = 'csv'): AsyncGenerator<Uint8Array> {
  return ownedChunks(encodeBatches(batches, format));
}

async function* ownedChunks(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) yield owned(chunk);
}

/** As {@link writeBatches}, with the help of any workers. The chunks may be recycled. */
export function encodeBatches(
  batches: Batches,
  format: OutputFormat,
  workers?: BlockWorkers,
): AsyncGenerator<Uint8Array> {
  if (!OUTPUT_FORMATS.includes(format)) throw optionError('format', OUTPUT_FORMATS.join(' or '), format);
  return writers[format](batches, workers);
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

const OTHER_ENDINGS = new Map<string, OutputFormat>([
  ['tab', 'tsv'],
  ['ndjson', 'jsonl'],
  ['feather', 'arrow'],
  ['ipc', 'arrow'],
  ['pq', 'parquet'],
]);

/** The format for a path, which may end in `.gz`, unless one is given. */
export const formatFor = (path: string, given?: OutputFormat) =>
  given ?? formatOfName(path.replace(/\.gz$/i, ''));

/** The format that a file's name asks for. An unknown ending gives CSV. */
export function formatOfName(name: string): OutputFormat {
  const ending = name.slice(name.lastIndexOf('.') + 1).toLowerCase();
  if (/\.(?:xlsx?|ods|zip|bz2|xz|zst|h5|edf|bdf|wav|tiff?)$/i.test(name)) {
    throw badFile(
      `Cannot write ${name}: tables are written as ${OUTPUT_FORMATS.join(', ')}, with or without .gz.`,
    );
  }
  return OUTPUT_FORMATS.find((format) => format === ending) ?? OTHER_ENDINGS.get(ending) ?? 'csv';
}
