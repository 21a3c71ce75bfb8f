import { type Sheet, stackSheets } from '../schema/sheet.ts';
import { badFile, LIMITS, overLimit } from './limits.ts';
import { type ReadOptions, type ReadSettings, toReadSettings } from './options.ts';
import { fullChunks, type Source, sourceOfBytes } from './source.ts';
import { readDelimited } from './text/delimited.ts';
import { transcode } from './text/lines.ts';

type Reader = (source: Source, settings: ReadSettings) => AsyncGenerator<Sheet>;

/** Formats by their first bytes. A reader is loaded only when a file needs it. */
const BINARY: [RegExp, () => Promise<Reader>][] = [
  [/^PAR1/, async () => (await import('./formats/read-parquet.ts')).readParquet],
  [/^(?:ARROW1|\xff{4})/, async () => (await import('./formats/read-arrow.ts')).readArrow],
  [/^\x89HDF/, async () => (await import('./microbiome/biom-hdf5.ts')).readBiomHdf5],
  // Every entry of a QIIME 2 artifact lies in a folder named by a UUID.
  [/^PK\cC\cD.{26}[\da-f]{8}-[\da-f-]{27}\//s, async () => (await import('./microbiome/qza.ts')).readQza],
  [/^PK\cC\cD/, async () => (await import('./formats/read-xlsx.ts')).readXlsx],
];

const JSON_START = /^(?:\xef\xbb\xbf)?\s*(?:\[\s*(?:[[{"\]]|[-\d.e+]+\s*,|null\b)|\{\s*["}])/;

const UNREADABLE: [RegExp, string][] = [
  [/^\xd0\xcf/, 'an old or encrypted Excel workbook. Save it as xlsx or CSV'],
  [/^(?:BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd)/, 'compressed by something other than gzip. Decompress it first'],
  [/^(?:\x89PNG|\xff\xd8\xff|%PDF)/, 'a picture or a document, not a table'],
];

/** Reads a table a batch of rows at a time. There is always at least one batch, and all have the same columns. */
export async function* readBatches(given: Source, options: ReadOptions = {}): AsyncGenerator<Sheet> {
  const settings = toReadSettings(options);
  const { name, encoding } = settings;
  let { source, head } = await peek(given);
  if (head.startsWith('\x1f\x8b')) {
    const { gunzip } = await import('./formats/gzip.ts');
    const packed = source;
    ({ source, head } = await peek({ chunks: () => gunzip(packed, name) }));
  }
  const unreadable = UNREADABLE.find(([start]) => start.test(head));
  if (unreadable) throw badFile(`${name} is ${unreadable[1]}.`);
  const load = BINARY.find(([start]) => start.test(head))?.[1];
  if (load) return yield* (await load())(source, settings);
  if (encoding !== undefined) {
    const encoded = source;
    ({ source, head } = await peek({ chunks: () => transcode(encoded.chunks(), encoding) }));
  }
  yield* (JSON_START.test(head) ? (await import('./formats/read-json.ts')).readJson : readDelimited)(
    source,
    settings,
  );
}

/** The first bytes of a source, as characters, and the source still unread. */
async function peek(source: Source): Promise<{ source: Source; head: string }> {
  const rest = fullChunks(source.chunks());
  const { value: first = new Uint8Array() } = await rest.next();
  async function* chunks() {
    try {
      yield first;
      yield* rest;
    } finally {
      await rest.return(undefined);
    }
  }
  return { source: { ...source, chunks }, head: String.fromCharCode(...first.subarray(0, 200)) };
}

/**
 * Reads a whole table from the contents of a file. The format is told from the contents.
 *
 * @example const sheet = await readSheet(await file.bytes(), { name: file.name })
 */
export function readSheet(contents: Uint8Array | string, options: ReadOptions = {}): Promise<Sheet> {
  const bytes = typeof contents === 'string' ? new TextEncoder().encode(contents) : contents;
  return collectBatches(readBatches(sourceOfBytes(bytes), options));
}

/** Holds all the batches of a table in memory, as one sheet. */
export async function collectBatches(batches: AsyncIterable<Sheet>): Promise<Sheet> {
  const sheets: Sheet[] = [];
  let cells = 0;
  for await (const sheet of batches) {
    sheets.push(sheet);
    cells += sheet.rowCount * sheet.fields.length;
    if (cells > LIMITS.cells)
      throw overLimit(
        `${sheet.source} has too many cells to hold in memory`,
        LIMITS.cells,
        'Use fewer rows.',
      );
  }
  return stackSheets(sheets);
}
