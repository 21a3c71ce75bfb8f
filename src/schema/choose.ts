import { KernelkitError, show, showAll } from '../core/errors.ts';
import type { Field } from './field.ts';
import { DATE_NAME, namesIdentifier } from './headings.ts';
import type { Sheet } from './sheet.ts';

/** Which columns and rows of a sheet a method works on. Names match in any letter case. */
export interface SelectOptions {
  /** The columns to use, whatever their type. Default: every numeric column that has no other role. */
  columns?: readonly string[];
  /** Columns to leave alone. Default: none. */
  exclude?: readonly string[];
  /** The column to predict, which is never among the data. Default: none. */
  target?: string;
  /** Columns with other roles, such as a group or a weight. They are kept out of the data too. Default: none. */
  roles?: readonly (string | undefined)[];
  /** Also use date columns, as milliseconds since 1970. Default `false`. */
  dates?: boolean;
  /**
   * Also use text columns, which `mixed` then holds. A list names exactly the columns to read as text,
   * whatever their type. Default `false`.
   */
  text?: boolean | readonly string[];
  /**
   * Leave out the rows that miss a value: in the data, the target or a role (`true`), or only in the target
   * or a role (`'roles'`). Default `false`.
   */
  complete?: boolean | 'roles';
}

/** The columns that `options` choose. */
export function chooseFields(sheet: Sheet, options: SelectOptions): Field[] {
  const { columns, dates, text } = options;
  const aside = new Set(asideFields(sheet, options));
  const types = ['number', dates && 'date', text === true && 'text'];
  const candidates = columns ? [...new Set(columns.map((name) => sheet.field(name)))] : sheet.fields;
  const listed = typeof text === 'object' ? text.map((name) => sheet.field(name)) : [];
  const chosen = candidates.filter(
    (field) => !aside.has(field) && (columns || listed.includes(field) || types.includes(field.type)),
  );
  if (chosen.length > 0 || columns?.length === 0) return chosen;
  if (sheet.rowCount === 0)
    throw new KernelkitError('insufficient-data', `There are no rows in ${sheet.source}.`);
  const found = sheet.fields
    .slice(0, 8)
    .map((field) => `${show(field.name)} (${aside.has(field) ? 'set aside' : field.type})`);
  throw new KernelkitError(
    'insufficient-data',
    `There is no numeric column to use in ${sheet.source}, which has ${found.join(', ')}. Name some with option columns.`,
  );
}

/** Tells of the numbers that may not be measurements, and of the columns that hold numbers but were passed over. */
export function doubtsAbout(sheet: Sheet, options: SelectOptions): string[] {
  const used = [...chooseFields(sheet, options), ...roleFields(sheet, options)];
  return [...oddNumbers(used), ...(options.columns ? [] : passedOver(sheet, options))];
}

function oddNumbers(fields: readonly Field[]): string[] {
  const numeric = fields.filter(({ type }) => type === 'number');
  const marked = numeric.filter(
    ({ tally, cells }) => tally.low && !cells.spelling.missing && /^-9+(?:\.9+)?$/.test(`${tally.low}`),
  );
  const marks = [...new Set(marked.map(({ tally }) => tally.low))].join();
  const dated = numeric.filter(
    (field) => DATE_NAME.test(field.heading) && field.cells.survey().numbers[0] > 20_000,
  );
  const named = (some: Field[]) => showAll(some.map(({ name }) => name));
  return [
    marked.length > 0 &&
      `Took ${marks} as a value in ${named(marked)}. If it marks a gap, name it in option missing.`,
    dated.length > 0 &&
      `Took ${named(dated)} as plain numbers. To be dates, they must be written as in 2024-01-31.`,
  ].filter((note) => note !== false);
}

function passedOver(sheet: Sheet, options: SelectOptions): string[] {
  const aside = new Set(asideFields(sheet, options));
  const causes = {
    'as text, since most of their cells are not numbers': ({ type, tally }: Field) =>
      type === 'text' && 10 * tally.numbers > tally.texts,
    'as identifiers, since they are named as codes, or hold such as 007 or very long numbers': ({
      type,
      tally,
      storage,
    }: Field) => type === 'identifier' && (tally.codes > 0 || storage !== 'string'),
    'as text, since the file stores them as text': ({ storage, tally }: Field) =>
      storage === 'string' && tally.numbers > tally.texts && tally.codes === 0,
  };
  return Object.entries(causes).flatMap(([cause, applies]) => {
    const names = sheet.fields
      .filter((field) => !aside.has(field) && !namesIdentifier(field.heading) && applies(field))
      .map(({ name }) => name);
    return names.length
      ? [`Took these columns ${cause}: ${showAll(names)}. Option columns can name them as numeric.`]
      : [];
  });
}

function asideFields(sheet: Sheet, options: SelectOptions): Field[] {
  return [...(options.exclude ?? []).map((name) => sheet.field(name)), ...roleFields(sheet, options)];
}

/** Those of the chosen columns that are read as text. */
export function textualFields(sheet: Sheet, chosen: Field[], text: SelectOptions['text']): Set<Field> {
  if (typeof text === 'object') return new Set(text.map((name) => sheet.field(name)));
  return new Set(text ? chosen.filter((field) => field.type === 'text') : []);
}

/** The target and the columns with other roles. */
export function roleFields(sheet: Sheet, { target, roles = [] }: SelectOptions): Field[] {
  return [target, ...roles].filter((name) => name !== undefined).map((name) => sheet.field(name));
}
