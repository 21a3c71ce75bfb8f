// Which columns a method gets, and why not the others.
import * as v from 'valibot';
import type { ColumnSpec } from '../core/columns.ts';
import { KernelkitError, show } from '../core/errors.ts';
import { FEW_VALUES, hasFewValues } from '../core/labels.ts';
import { described } from '../core/options.ts';
import { cellText } from '../core/read-cells.ts';
import { COLUMN_TYPES, type ColumnType } from '../core/schema.ts';
import type { Field } from './field.ts';
import { emptiest } from './gaps.ts';
import { repeatsOf } from './infer.ts';
import { Sheet } from './sheet.ts';
import { holdsLabels } from './structure.ts';

/** The options by which the user chooses columns. Names match in any letter case. */
export interface ColumnOptions {
  /** The columns to use. Default: every one that suits the method and has no other role. */
  columns?: readonly string[];
  /** Columns to leave alone. Default: none. */
  exclude?: readonly string[];
  /** The types of some columns, by name. Default: what the file declares, or else what the cells show. */
  types?: Readonly<Record<string, ColumnType>>;
}

const names = v.optional(described(v.pipe(v.array(v.string()), v.readonly()), 'a list of column names'));
const isTypes = (types: unknown) =>
  types?.constructor === Object && Object.values(types).every((type) => COLUMN_TYPES.includes(type));

/** The schemas of {@link ColumnOptions}. */
export const selectOptions = {
  columns: names,
  exclude: names,
  types: v.optional(
    described(
      v.custom<Record<string, ColumnType>>(isTypes),
      `column names, each with one of ${COLUMN_TYPES.join(', ')}`,
    ),
  ),
};

/** A column with a part to play, such as a target or a weight: its name, or a value for each row. */
export type Role = string | ArrayLike<unknown>;

/** Which columns and rows of a table a method works on. */
export interface SelectOptions extends ColumnOptions {
  /** The column to predict, which is never among the data. Default: none. */
  target?: Role;
  /** Columns with other roles, such as a group or a weight. They are kept out of the data too. Default: none. */
  roles?: readonly (Role | undefined)[];
  /** Also use date columns, as milliseconds since 1970. Default `false`. */
  dates?: boolean;
  /** Also use categories, which `mixed` then holds. A list names exactly the columns to read so. Default `false`. */
  text?: boolean | readonly string[];
  /** Also use the columns that only count the rows. Default `false`. */
  counters?: boolean;
  /** The columns that the method needs. Where there are fewer, those that count the rows are used too. Default 1. */
  least?: number;
  /** Use only what distances should be made of: no flags, codes or clocks, and no column that is mostly gaps. Default `false`. */
  measurements?: boolean;
  /**
   * Leave out the rows that miss a value: in the data, the target or a role (`true`), or only in the target
   * or a role (`'roles'`). Default `false`.
   */
  complete?: boolean | 'roles';
  /** Columns that stay among the data, but in which `complete` asks for a value as it does of a role. */
  required?: readonly string[];
  /** A model's `columns`. They are then the ones used, and are read by its schema. */
  fitted?: ColumnSpec;
}

/** A column that is not used. */
export interface Unused {
  name: string;
  reason: string;
}

/** The sheet with the types that the user gives its columns. */
export function withTypes(sheet: Sheet, types: ColumnOptions['types']): Sheet {
  if (!types) return sheet;
  const given = new Map(Object.entries(types).map(([name, type]) => [sheet.field(name), type]));
  const fields = sheet.fields.map((field) =>
    given.has(field) ? field.with({ declared: given.get(field), aside: undefined }) : field,
  );
  return new Sheet(fields, sheet);
}

/** The columns that `options` choose, and why each of the others that has no role is not among them. */
export function choose(sheet: Sheet, options: SelectOptions): { fields: Field[]; unused: () => Unused[] } {
  const { columns, exclude = [], target, roles = [], text, least = 1 } = options;
  const fieldsOf = (some: readonly unknown[]) =>
    new Set(some.filter((name) => typeof name === 'string').map((name) => sheet.field(name)));
  const [busy, excluded, listed] = [[target, ...roles], exclude, typeof text === 'object' ? text : []].map(
    fieldsOf,
  );
  const free = [...(columns ? fieldsOf(columns) : sheet.fields)].filter(
    (field) => !busy.has(field) && !excluded.has(field),
  );
  const reasons = new Map<Field, string>();
  const suited = (rules: SelectOptions) =>
    free.filter((field) => columns || listed.has(field) || !whyUnused(field, rules));
  let fields = suited(options);
  // With too little else to use, consecutive numbers such as years are what was meant.
  if (fields.length < least) fields = suited({ ...options, counters: true });
  if (typeof target === 'object' && !columns && fields.length > 1) {
    for (const field of fields.filter((each) => holds(each, target))) reasons.set(field, 'the target itself');
    fields = fields.filter((field) => !reasons.has(field));
  }
  if (options.measurements && !columns && fields.length > 0) {
    const doubted = fields.flatMap((field) => {
      const reason = !field.declared && field.type === 'number' && whyNoMeasurement(sheet, field);
      return reason ? [[field, reason] as const] : [];
    });
    // Where they are half the columns or more, such columns are what the table is about.
    if (2 * doubted.length < fields.length) for (const [field, reason] of doubted) reasons.set(field, reason);
    for (const field of emptiest(fields.filter((each) => !reasons.has(each))))
      reasons.set(field, 'too many gaps');
    fields = fields.filter((field) => !reasons.has(field));
  }
  const chosen = new Set(fields);
  const reasonFor = (field: Field) =>
    excluded.has(field) ? 'excluded' : (reasons.get(field) ?? whyUnused(field, options) ?? 'not chosen');
  const unused = () =>
    sheet.fields
      .filter((field) => !chosen.has(field) && !busy.has(field))
      .map((field) => ({ name: field.name, reason: reasonFor(field) }));
  if (fields.length > 0 || columns?.length === 0) return { fields, unused };
  if (sheet.rowCount === 0)
    throw new KernelkitError('insufficient-data', `There are no rows in ${sheet.source}.`);
  const found = sheet.fields
    .slice(0, 8)
    .map((field) => `${show(field.name)} (${busy.has(field) ? 'set aside' : reasonFor(field)})`);
  throw new KernelkitError(
    'insufficient-data',
    `There is no ${text ? '' : 'numeric '}column to use in ${sheet.source}, which has ${found.join(', ')}. Name some with option columns.`,
  );
}

/** Whether a column holds these values, as it does when a target is taken from the table and passed beside it. */
function holds(field: Field, values: ArrayLike<unknown>): boolean {
  if (values?.length !== field.cells.length) return false;
  const numbers = field.type === 'number' && typeof values[0] === 'number' ? field.numbers() : undefined;
  for (let row = 0; row < values.length; row++) {
    if (cellText(numbers ? numbers[row] : field.cell(row)) !== cellText(values[row])) return false;
  }
  return true;
}

/** Why a column is not used unless it is asked for. */
function whyUnused(field: Field, { text, dates, counters }: SelectOptions): string | undefined {
  if (field.aside) return field.aside;
  if (!field.mayBeNumber && !field.declared && text !== true && !dates) return 'text';
  const { type, declared } = field;
  if (type === 'number' || (type === 'date' && dates)) return undefined;
  if (declared) return type === 'category' && text === true ? undefined : type;
  if (type === 'identifier' && field.evidence.counts) return counters ? undefined : 'counts the rows';
  const { numbers, unclear, texts, codes } = field.tally;
  const labelled = type === 'category' || (type === 'identifier' && codes > 0 && !field.evidence.identifies);
  if (!labelled) return type;
  if (text === true) return repeats(field) ? undefined : 'text that seldom repeats';
  if (type === 'identifier') return 'codes such as 007';
  return texts > 0 && 10 * (numbers + unclear) > texts ? 'numbers mixed with text' : 'text';
}

/** Text whose rows mostly have a value of their own, such as a name, can tell nothing of another row. */
function repeats(field: Field): boolean {
  const { present, distinct } = repeatsOf(field.texts());
  return distinct <= FEW_VALUES || 2 * distinct <= present;
}

/** Rows part at each step of a code and spread along a clock, whichever groups they are really in. */
function whyNoMeasurement(sheet: Sheet, field: Field): string | false {
  const { fractional, min, max } = field.tally;
  // In a few rows, a measurement may have few values, or even steps, by chance.
  const many = field.cells.length > 2 * FEW_VALUES && min < max;
  if ((many && !fractional && hasFewValues(field.numbers())) || holdsLabels(sheet, field))
    return 'flag or code';
  return many && stepsEvenly(field.numbers(), min, max) && 'runs in even steps';
}

/** Whether nearly every value has one of as many even steps to itself. Uniformly random ones would fill 63%. */
function stepsEvenly(values: Float64Array, min: number, max: number): boolean {
  const filled = new Uint8Array(values.length);
  for (const value of values) filled[Math.round(((value - min) / (max - min)) * (values.length - 1))] = 1;
  return FEW_VALUES * filled.reduce((empty, slot) => empty - slot, values.length) <= values.length;
}

/** Whether a chosen column is read as categories. */
export function isCategorical(sheet: Sheet, field: Field, { text }: SelectOptions): boolean {
  if (typeof text === 'object') return text.some((name) => sheet.field(name) === field);
  if (!text || field.type !== 'identifier') return !!text && field.type === 'category';
  return !!field.declared || field.tally.codes + field.tally.texts > 0;
}
