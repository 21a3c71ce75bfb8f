import * as v from 'valibot';
import { described, flag, parseOptions, type Settings, whole } from '../core/options.ts';
import type { Spelling } from '../schema/spelling.ts';

/** How to read a file. Each option settles something that is otherwise worked out from the contents. */
export interface ReadOptions {
  /** What messages call the data. Default: the path, or "the file". */
  name?: string;
  /** What separates the cells of a text file: one character, `'tab'` or `'space'`. Default: detected. */
  delimiter?: string;
  /** The decimal mark. The other mark then groups thousands. Default: detected. */
  decimal?: 'point' | 'comma';
  /** Whether the first row, after any title, names the columns. Default: detected. */
  header?: boolean;
  /** The number of lines above the table. Default: detected. */
  skip?: number;
  /** The number of lines below the table, such as totals. With 0, the last row is data. Default: detected. */
  skipLast?: number;
  /** Whether a row of units stands under the header. Default: detected. */
  units?: boolean;
  /** What the outer keys of a JSON object of objects name, as pandas's `orient`. Default: detected. */
  orient?: 'columns' | 'index';
  /** The cells that mean "missing", such as `'-999'`, besides the usual spellings. Default: none. */
  missing?: readonly string[];
  /** Usual spellings of "missing" that are labels here, such as `'NA'` for Namibia. Default: none. */
  notMissing?: readonly string[];
  /** The order of day, month and year in dates such as 01/02/2024. Default: detected. */
  dateOrder?: 'dmy' | 'mdy';
  /** The encoding of a text file, as `TextDecoder` names it. Default `'utf-8'`. */
  encoding?: string;
  /** The name of a workbook's sheet. Default: the only one that has cells, or else numbers. */
  sheet?: string;
}

const text = described(v.string(), 'text');
const delimiter = described(
  v.pipe(v.string(), v.regex(/^(?:[^\w"\r\n]|tab|space)$/)),
  'one character, "tab" or "space"',
);

function isEncoding(name: unknown): boolean {
  try {
    return Boolean(new TextDecoder(name as string));
  } catch {
    return false;
  }
}

const entries = {
  name: v.optional(text, 'the file'),
  delimiter: v.optional(delimiter),
  decimal: v.optional(v.picklist(['point', 'comma'])),
  header: v.optional(flag),
  skip: v.optional(whole(0)),
  skipLast: v.optional(whole(0)),
  units: v.optional(flag),
  orient: v.optional(v.picklist(['columns', 'index'])),
  missing: v.optional(described(v.array(v.string()), 'a list of text')),
  notMissing: v.optional(described(v.array(v.string()), 'a list of text')),
  dateOrder: v.optional(v.picklist(['dmy', 'mdy'])),
  encoding: v.optional(described(v.custom<string>(isEncoding), 'an encoding such as "windows-1252"')),
  sheet: v.optional(text),
};

export type ReadSettings = Settings<typeof entries>;

export function toReadSettings(options: ReadOptions): ReadSettings {
  return parseOptions(entries, options);
}

/** What the user has said of a file's cells, with the decimal mark that the file suggests. */
export function spellingOf(
  { decimal, missing, notMissing, dateOrder }: ReadSettings,
  likely: Spelling['likely'],
): Spelling {
  return { decimal, missing, notMissing, dateOrder, likely };
}
