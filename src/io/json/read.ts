import type { Sheet } from '../../schema/sheet.ts';
import type { ReadSettings } from '../options.ts';
import { fullChunks, type Source, sourceOfBytes, wholeBytes } from '../source.ts';
import { decodeText, withoutByteOrderMark } from '../text/lines.ts';
import { recordBatches } from './records.ts';
import { findKeys, NO_KEYS } from './scan-records.ts';

/** Reads JSON Lines a batch at a time, and holds any other JSON whole. */
export async function* readJson(source: Source, settings: ReadSettings, head: string): AsyncGenerator<Sheet> {
  const { name } = settings;
  const rest = fullChunks(source.chunks());
  let first = withoutByteOrderMark((await rest.next()).value as Uint8Array);
  async function* chunks() {
    yield first;
    yield* rest;
  }
  const { keys, rows, used } = findKeys(first, NO_KEYS);
  if (rows > 1 || (rows === 1 && used < first.length))
    return yield* recordBatches(chunks(), keys, rows / used, '', settings, source.workers);
  first = await wholeBytes({ ...source, chunks }, name);
  const listed = /^[^[{]*\[\s*\{/.test(head);
  const records = listed ? first.subarray(first.indexOf('['.charCodeAt(0)) + 1) : first;
  const all = findKeys(records, NO_KEYS);
  if (listed || all.rows > 1)
    return yield* recordBatches(
      sourceOfBytes(records).chunks(),
      all.keys,
      all.rows / (all.used + 1),
      listed ? ']' : '',
      settings,
    );
  yield await (await import('./document.ts')).readDocument(decodeText(first, name), settings);
}
