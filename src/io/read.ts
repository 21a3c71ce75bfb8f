import { type Sheet, stackSheets } from '../schema/sheet.ts';
import { badFile, LIMITS, overLimit } from './limits.ts';
import { type ReadOptions, type ReadSettings, toReadSettings } from './options.ts';
import { fullChunks, type Source, sourceOfBytes } from './source.ts';
import { readDelimited } from './text/delimited.ts';
import { transcode } from './text/lines.ts';
import { loadCells } from './typed/cells.ts';

/** `head` is the file's first bytes, as characters. */
type Reader = (source: Source, settings: ReadSettings, head: string) => AsyncGenerator<Sheet>;

/** Formats by their first bytes. A reader is loaded only when a file needs it. */
const BINARY: [RegExp, () => Promise<Reader>][] = [
  [/^PAR1/, async () => (await import('./parquet/read.ts')).readParquet],
  [/^(?:ARROW1|\xff{4})/, async () => (await import('./arrow/read.ts')).readArrow],
  [/^\x89HDF/, async () => (await import('./microbiome/biom-hdf5.ts')).readBiomHdf5],
  [
    /^(?:RIFF....WAVE|\xffBIOSEMI|0 {7}.{160}\d\d\D\d\d\D)/s,
    async () => (await import('./recording/sheet.ts')).readRecordingSheet,
  ],
  [/^(?:II[*+]\0|MM\0[*+])/, async () => (await import('./raster/stack.ts')).readRasterSheet],
  // Every entry of a QIIME 2 artifact lies in a folder named by a UUID.
  [/^PK\cC\cD.{26}[\da-f]{8}-[\da-f-]{27}\//s, async () => (await import('./microbiome/qza.ts')).readQza],
  [/^PK\cC\cD/, async () => (await import('./workbook/read.ts')).readXlsx],
];

const JSON_START = /^(?:\xef\xbb\xbf)?\s*(?:\[\s*(?:[[{"\]]|[-\d.e+]+\s*,|null\b)|\{\s*["}])/;

const UNREADABLE: [RegExp, string][] = [
  [/^\xd0\xcf/, 'an old or encrypted Excel workbook. Save it as xlsx or CSV'],
  [/^PARE/, 'an encrypted Parquet file. Decrypt it first'],
  [/^(?:BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd)/, 'compressed by something other than gzip. Decompress it first'],
  [/^(?:\x89PNG|\xff\xd8\xff|%PDF)/, 'a picture or a document, not a table'],
];

/** Text has at most a stray control character, except in UTF-16: after a byte-order mark, or as every second byte. */
const isBinary = (head: string) =>
  head.split(/[^\t-\r -\xff]/).length > 2 &&
  !/^(?:\xff\xfe|\xfe\xff|\0?(?:[^\0]\0){3})/.test(head) &&
  head.includes('\0');

/** Reads a table a batch of rows at a time. There is always at least one batch, and all have the same columns. */
export async function* readBatches(given: Source, options: ReadOptions = {}): AsyncGenerator<Sheet> {
  const settings = toReadSettings(options);
  const { name, encoding } = settings;
  const { workers } = given;
  let { source, head } = await peek(given);
  if (head.startsWith('\x1f\x8b')) {
    const { gunzip } = await import('./gzip.ts');
    const packed = source;
    ({ source, head } = await peek({ chunks: () => gunzip(packed, name), workers }));
  }
  const unreadable = UNREADABLE.find(([start]) => start.test(head));
  if (unreadable) throw badFile(`${name} is ${unreadable[1]}.`);
  const load = BINARY.find(([start]) => start.test(head))?.[1];
  if (load) return yield* (await load())(source, settings, head);
  if (encoding !== undefined) {
    const encoded = source;
    ({ source, head } = await peek({ chunks: () => transcode(encoded.chunks(), encoding), workers }));
  }
  if (isBinary(head))
    throw badFile(`${name} is a binary file of no known format. Save its table as CSV or Parquet.`);
  const read = JSON_START.test(head) ? (await import('./json/read.ts')).readJson : readDelimited;
  yield* read(source, settings, head);
}

/**
 * The names of the sheets in the contents of an xlsx workbook, or none for any other file.
 *
 * @example const [first] = await listSheets(bytes); await readSheet(bytes, { sheet: first })
 */
export async function listSheets(contents: Uint8Array, name = 'the file'): Promise<string[]> {
  if (BINARY.find(([start]) => start.test(headOf(contents))) !== BINARY.at(-1)) return [];
  return (await import('./workbook/read.ts')).sheetNames(contents, name);
}

const headOf = (bytes: Uint8Array) => String.fromCharCode(...bytes.subarray(0, 200));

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
  return { source: { ...source, chunks }, head: headOf(first) };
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
    await loadCells(sheet.fields);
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
