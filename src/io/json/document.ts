import { showAll } from '../../core/errors.ts';
import { isRecord } from '../../core/rows.ts';
import { numberedNames } from '../../core/table.ts';
import { Sheet } from '../../schema/sheet.ts';
import { looksLikeCode } from '../../schema/spelling.ts';
import { badFile } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { type TypedColumn, typedBatch } from '../typed/input.ts';
import { parseJson } from './tokens.ts';

type JsonRecord = Record<string, unknown>;

/** A parsed object puts keys such as "2024" first and in order, unless they are marked with this. */
const MARK = '\uffff';
const ODD = /[:,[]\s*(?:-?\d{16}|NaN|-?Infinity)|"\d+"\s*:/;
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|(?<![\d.eE+-])(?:-?\d{16,}(?![\d.eE])|NaN|-?Infinity)/g;

/** Keeps the order of keys and the digits of long identifiers, and takes the `NaN` and `Infinity` that Python writes. */
function protect(token: string, string?: string, colon?: string): string {
  if (string) return colon && /^"\d+"$/.test(string) ? `"${MARK}${token.slice(1)}` : token;
  if (token === 'NaN') return 'null';
  return /\d/.test(token)
    ? looksLikeCode(token.replace('-', ''))
      ? `"${token}"`
      : token
    : token.replace('Infinity', '1e999');
}

const unmarked = (text: string) => text.replaceAll(MARK, '');

/** The table in a document: rows, one column, named columns, wrapped records, or any of pandas's layouts. */
export async function readDocument(text: string, settings: ReadSettings): Promise<Sheet> {
  const { name } = settings;
  const odd = ODD.test(text);
  const document = parseJson(odd ? text.replace(TOKEN, protect) : text, name);
  if (isRecord(document) && 'matrix_type' in document && 'shape' in document) {
    return (await import('../microbiome/biom-json.ts')).readBiomJson(
      odd ? (parseJson(text, name) as JsonRecord) : document,
      name,
    );
  }
  if (!Array.isArray(document))
    return typedBatch(columnsOf(document as JsonRecord, settings), settings, { format: 'JSON' });
  const rows = document.map((row) => (Array.isArray(row) ? row : [row]));
  const named =
    settings.header ??
    (rows.length > 1 &&
      rows[0].every((cell) => typeof cell === 'string') &&
      rows[1].some((cell) => typeof cell === 'number'));
  const headings = named ? (rows.shift()?.map(String) ?? []) : numberedNames('x', rows[0]?.length ?? 0);
  const sheet = typedBatch(transpose(rows, headings, name), settings, { format: 'JSON' });
  return new Sheet(sheet.fields, { ...sheet, named });
}

function columnsOf(document: JsonRecord, settings: ReadSettings): TypedColumn[] {
  const { name } = settings;
  const entries = Object.entries(document);
  const { columns, index, data, schema } = document;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray))
    return [...indexOf(Array.isArray(index) ? index : []), ...transpose(data, columns.map(String), name)];
  const wrapped = entries.filter(([, value]) => Array.isArray(value) && isRecord(value[0]));
  if (wrapped.length > 1)
    throw badFile(`${name} holds several tables: ${showAll(wrapped.map(([key]) => key))}. Save one of them.`);
  if (wrapped.length === 1)
    return pluck(wrapped[0][1] as JsonRecord[], [isRecord(schema) ? schema.primaryKey : []].flat());
  if (entries.length === 0 || !entries.every(([, value]) => isRecord(value)))
    return entries.map(([heading, value]) => columnOf(heading, Array.isArray(value) ? value : [value]));
  const [outer, records] = [entries.map(([key]) => key), entries.map(([, value]) => value as JsonRecord)];
  const inner = keysOf(records);
  const grid = records.map((record) => inner.map((key) => own(record, key)));
  if ((settings.orient ?? orientOf(grid, outer.map(unmarked), inner.map(unmarked), name)) === 'index')
    return [...indexOf(outer.map(unmarked)), ...transpose(grid, inner, name)];
  return [...indexOf(inner.map(unmarked)), ...grid.map((values, j) => columnOf(outer[j], values))];
}

/** The values under each key of one level of a document, and the keys of the other level. */
interface Level {
  keys: string[];
  others: string[];
  lines: unknown[][];
}

const isNumbered = (keys: string[]) =>
  /\d/.test(keys[0]) && new Set(keys.map((key) => key.replace(/\d+/g, '0'))).size === 1;
const isUniform = (lines: unknown[][], sortOf: (value: unknown) => unknown) =>
  lines.every((line) => new Set(line.filter((value) => value !== null).map(sortOf)).size < 2);

/** Signs that a level's keys name the columns, the strongest first. */
const SIGNS: ((level: Level) => boolean)[] = [
  ({ lines }) => isUniform(lines, (value) => typeof value),
  // Rows are numbered, and outnumber the columns.
  ({ keys, others }) =>
    isNumbered(others) && !isNumbered(keys) && (others.length >= keys.length || isRange(others)),
  ({ keys, others }) => isRange(others) && others.length > keys.length,
  ({ keys, others, lines }) => keys.length > 1 && others.length > 1 && isUniform(lines, Number.isInteger),
];

/** Whether the outer keys name the columns or the rows, by the first sign that only one level shows. */
function orientOf(grid: unknown[][], outer: string[], inner: string[], name: string): 'columns' | 'index' {
  const across = inner.map((_, j) => grid.map((row) => row[j]));
  for (const sign of SIGNS) {
    const byColumns = sign({ keys: outer, others: inner, lines: grid });
    if (byColumns !== sign({ keys: inner, others: outer, lines: across }))
      return byColumns ? 'columns' : 'index';
  }
  throw badFile(
    `The outer keys of ${name}, ${showAll(outer, 3)}, could name its columns or its rows. Pass orient: 'columns' or orient: 'index'.`,
  );
}

const isRange = (labels: readonly unknown[]) => labels.every((label, row) => String(label) === String(row));

/** A data frame's index as a column without a heading, unless it only counts the rows. */
const indexOf = (labels: unknown[]) => (isRange(labels) ? [] : [columnOf('', labels, true)]);

function columnOf(heading: string, values: unknown[], isIndex = false): TypedColumn {
  const nested = values.some((value) => typeof value === 'object' && value !== null);
  const type = nested
    ? ({ storage: 'json', show: (value: unknown) => unmarked(JSON.stringify(value)) } as const)
    : {};
  return {
    heading: unmarked(heading),
    type: { ...type, declared: nested ? 'other' : isIndex ? 'identifier' : undefined },
    length: values.length,
    page: () => ({ values }),
  };
}

function keysOf(records: readonly JsonRecord[]): string[] {
  const keys = new Set<string>();
  for (const record of records) for (const key in record) keys.add(key);
  return [...keys];
}

/** A record that lacks a key such as "constructor" must not be taken to have inherited it. */
const own = (record: JsonRecord, key: string) => (record && Object.hasOwn(record, key) ? record[key] : null);

function pluck(records: readonly JsonRecord[], index: readonly unknown[]): TypedColumn[] {
  return keysOf(records).map((key) =>
    columnOf(
      key,
      records.map((record) => own(record, key)),
      index.includes(key),
    ),
  );
}

function transpose(rows: unknown[][], headings: string[], name: string): TypedColumn[] {
  const ragged = rows.findIndex((row) => row.length !== headings.length);
  if (ragged >= 0)
    throw badFile(
      `Row ${ragged + 1} of ${name} has ${rows[ragged].length} values, but the table has ${headings.length} columns.`,
    );
  return headings.map((heading, j) =>
    columnOf(
      heading,
      rows.map((row) => row[j]),
    ),
  );
}
