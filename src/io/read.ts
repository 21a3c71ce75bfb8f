import { LIMITS, overLimit } from './limits.ts';
import { type ReadOptions, toReadSettings } from './options.ts';
import { type Sheet, stackSheets } from './sheet.ts';
import { fullChunks, type Source, sourceOfBytes } from './source.ts';
import { readDelimited } from './text/delimited.ts';

/** Reads a table a batch of rows at a time. There is always at least one batch, and all have the same columns. */
export function readBatches(source: Source, options: ReadOptions = {}): AsyncGenerator<Sheet> {
  return readDelimited(fullChunks(source.chunks()), toReadSettings(options));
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
