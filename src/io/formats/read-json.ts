import { show, showAll } from '../../core/errors.ts';
import { isRecord } from '../../core/rows.ts';
import { numberedNames } from '../../core/table.ts';
import { Sheet } from '../../schema/sheet.ts';
import { looksLikeCode } from '../../schema/spelling.ts';
import { badFile } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { CHUNK_BYTES, fullChunks, type Source, wholeBytes } from '../source.ts';
import { decodeText, lineBlocks } from '../text/lines.ts';
import { type TypedColumn, toBatches } from './typed-input.ts';

type JsonRecord = Record<string, unknown>;

/** Reads JSON Lines a batch at a time, or one JSON document whole. */
export async function* readJson(source: Source, settings: ReadSettings): AsyncGenerator<Sheet> {
  const { name } = settings;
  const rest = fullChunks(source.chunks());
  const first = (await rest.next()).value as Uint8Array;
  async function* chunks() {
    yield first;
    yield* rest;
  }
  // Outside JSON Lines, a brace that ends a line is never followed directly by one that opens the next.
  if (/^\s*\{.*\}\s*\n\s*\{/.test(new TextDecoder().decode(first)))
    return yield* readLines(chunks(), settings);
  const text = decodeText(await wholeBytes({ ...source, chunks }, name), name).trim();
  const document = parse(text, ODD_NUMBER.test(text), () => name);
  if (isRecord(document) && 'matrix_type' in document && 'shape' in document)
    return yield (await import('../microbiome/biom-json.ts')).readBiomJson(document, name);
  const { columns, named } = columnsOf(document, name);
  for (const batch of toBatches(inOrderOf(text, columns), settings, (row) => `record ${row + 1}`))
    yield new Sheet(batch.fields, { ...batch, named });
}

async function* readLines(chunks: AsyncIterable<Uint8Array>, settings: ReadSettings): AsyncGenerator<Sheet> {
  let keys: Set<string> | undefined;
  let line = 0;
  for await (const { bytes } of lineBlocks(chunks, settings.name)) {
    const [records, lines]: [JsonRecord[], number[]] = [[], []];
    const block = decodeText(bytes, settings.name);
    const odd = ODD_NUMBER.test(block);
    const place = () => `Line ${line} of ${settings.name}`;
    for (const text of block.split('\n').slice(0, -1)) {
      line++;
      if (text.trim() === '') continue;
      const record = parse(text, odd, place);
      if (!isRecord(record)) throw badFile(`${place()} is ${show(record)}, not a record.`);
      for (const key in record) {
        if (keys && !keys.has(key))
          throw badFile(
            `${place()} has a key ${show(key)} that the first megabyte has not. Add it to line 1, as null.`,
          );
      }
      records.push(record);
      lines.push(line);
    }
    keys ??= new Set(inOrderOf(block, pluck([], [...keysOf(records)])).map(({ heading }) => heading));
    yield* toBatches(pluck(records, [...keys]), settings, (row) => `line ${lines[row]}`);
  }
}

const ODD_NUMBER = /[:,[]\s*(?:\d{16}|NaN|-?Infinity)/;
const STRING_OR_ODD_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])(?:\d{16,}(?![\d.eE])|NaN|-?Infinity)/g;

/** Parses JSON, keeping long identifiers as text, and taking the `NaN` and `Infinity` that Python writes. */
function parse(text: string, odd: boolean, place: () => string): unknown {
  try {
    return JSON.parse(odd ? text.replace(STRING_OR_ODD_NUMBER, quoteIfOdd) : text);
  } catch (error) {
    throw badFile(
      `${place()} is not valid JSON, or is cut short (${(error as Error).message.slice(0, 80)}).`,
    );
  }
}

const quoteIfOdd = (token: string) =>
  token[0] === '"' || (/^\d/.test(token) && !looksLikeCode(token)) ? token : `"${token}"`;

/** Columns in the order of their keys in the text. A parsed object puts keys such as "2024" first. */
function inOrderOf(text: string, columns: TypedColumn[]): TypedColumn[] {
  if (!/^\d+$/.test(columns[0]?.heading)) return columns;
  const places = new Map<string, number>();
  for (const { 1: key, 2: colon, index } of text
    .slice(0, CHUNK_BYTES)
    .matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g)) {
    if (colon && !places.has(key)) places.set(key, index);
  }
  const placeOf = ({ heading }: TypedColumn) => places.get(JSON.stringify(heading)) ?? CHUNK_BYTES;
  return columns.toSorted((a, b) => placeOf(a) - placeOf(b));
}

function keysOf(records: readonly JsonRecord[]): Set<string> {
  const keys = new Set<string>();
  for (const record of records) for (const key in record) keys.add(key);
  return keys;
}

function pluck(records: readonly JsonRecord[], keys: readonly string[]): TypedColumn[] {
  return keys.map((key) => {
    // A record that lacks a key such as "constructor" must not be taken to have inherited it.
    const inherited = key in Object.prototype;
    return {
      heading: key,
      pages: [records.map((record) => (inherited && !Object.hasOwn(record, key) ? null : record[key]))],
    };
  });
}

/** The table in a document: records, rows, one column, named columns, or any of pandas' layouts. */
function columnsOf(document: unknown, name: string): { columns: TypedColumn[]; named: boolean } {
  if (Array.isArray(document)) {
    if (document.every(isRecord)) return { columns: pluck(document, [...keysOf(document)]), named: true };
    const rows = document.map((row) => (Array.isArray(row) ? row : [row]));
    const headed =
      rows.length > 1 &&
      rows[0].every((cell) => typeof cell === 'string') &&
      rows[1].some((cell) => typeof cell === 'number');
    const headings = headed ? (rows.shift() as string[]) : numberedNames('x', rows[0].length);
    return { columns: transpose(rows, headings, name), named: headed };
  }
  const entries = Object.entries(document as JsonRecord);
  const { columns, data } = document as JsonRecord;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    return { columns: transpose(data, columns.map(String), name), named: true };
  }
  const wrapped = entries.filter(([, value]) => Array.isArray(value) && isRecord(value[0]));
  if (wrapped.length === 1) return columnsOf(wrapped[0][1], name);
  if (wrapped.length > 1)
    throw badFile(`${name} holds several tables: ${showAll(wrapped.map(([key]) => key))}. Save one of them.`);
  if (entries.length > 0 && entries.every(([, value]) => isRecord(value))) {
    const inner = entries.map(([, value]) => value as JsonRecord);
    // Keys that count rows may stand inside the columns, or outside the records.
    if (entries.every(([key]) => /^\d+$/.test(key)) && !/^\d+$/.test(Object.keys(inner[0])[0]))
      return columnsOf(inner, name);
    const rows = [...keysOf(inner)];
    const byColumn = entries.map(([heading], j) => ({ heading, pages: [rows.map((key) => inner[j][key])] }));
    const labelled = rows.some((key) => !/^\d+$/.test(key));
    return { columns: labelled ? [{ heading: '', pages: [rows] }, ...byColumn] : byColumn, named: true };
  }
  return {
    columns: entries.map(([heading, value]) => ({
      heading,
      pages: [Array.isArray(value) ? value : [value]],
    })),
    named: true,
  };
}

function transpose(rows: unknown[][], headings: string[], name: string): TypedColumn[] {
  const ragged = rows.findIndex((row) => row.length !== headings.length);
  if (ragged >= 0)
    throw badFile(
      `Row ${ragged + 1} of ${name} has ${rows[ragged].length} values, but the table has ${headings.length} columns.`,
    );
  return headings.map((heading, j) => ({ heading, pages: [rows.map((row) => row[j])] }));
}
