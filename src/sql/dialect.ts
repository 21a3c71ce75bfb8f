import * as v from 'valibot';
import { KernelkitError, show } from '../core/errors.ts';
import { optionError, parseOptions } from '../core/options.ts';

export interface SqlOptions {
  /** `'duckdb'` (the default) or `'spark'`. */
  dialect?: 'duckdb' | 'spark';
}

/** The name of a table or view, or its parts, such as `['sales', 'orders']`. Each is quoted as it is. */
export type TableName = string | readonly string[];

/** Text to put before and after an expression. */
type Around = readonly [before: string, after: string];

/** What differs between engines. */
export interface Dialect {
  identifier(name: string): string;
  text(value: string): string;
  /** The type of text, for a cast. */
  textType: string;
  list(items: readonly string[]): string;
  /** A list of doubles, with `NaN` as NULL. It is one text to convert, since a parser needs kilobytes for each literal. */
  numbers(values: ArrayLike<number>): string;
  /** Around a one-based index: that item of a list. */
  item(list: string): Around;
  /** The function that maps a list, and what starts a function of one parameter. */
  transform: string;
  lambda(parameter: string): string;
  /** Around a list of doubles: its dot product with another. */
  dot(list: string): Around;
  /** A date or timestamp as milliseconds since 1970. One with no zone is taken as UTC. */
  milliseconds(column: string): string;
  /** An expression that stops the query with this message. */
  fail(message: string): string;
  /** Every column but the `dropped`, with new expressions for those in `replaced`. All are quoted already. */
  star(dropped: readonly string[], replaced: readonly Named[]): string;
}

export type Named = readonly [name: string, expression: string];

export const aliased = (named: readonly Named[]) =>
  named.map(([name, expression]) => `\n  ${expression} AS ${name}`).join(',');

const duckdb: Dialect = {
  identifier: (name) => `"${checked(name, /^$|\0/).replaceAll('"', '""')}"`,
  text: (value) => `'${checked(value, /\0/).replaceAll("'", "''")}'`,
  textType: 'VARCHAR',
  list: (items) => `[${items.join(', ')}]`,
  numbers: (values) =>
    `CAST('[${Array.from(values, (value) => (Number.isNaN(value) ? 'NULL' : value))}]' AS DOUBLE[])`,
  item: (list) => [`${list}[`, ']'],
  transform: 'list_transform',
  lambda: (parameter) => `lambda ${parameter}:`,
  dot: (list) => ['list_dot_product(', `, ${list})`],
  milliseconds: (column) => `epoch_ms(${column})`,
  fail: (message) => `error(${duckdb.text(message)})`,
  star: (dropped, replaced) =>
    `*${dropped.length ? ` EXCLUDE (${dropped.join(', ')})` : ''}${replaced.length ? ` REPLACE (${aliased(replaced)})` : ''}`,
};

const spark: Dialect = {
  // Spark puts its settings in the place of ${…} before it parses, even between quotes.
  identifier: (name) => `\`${checked(name, /^$|\0|\$\{/).replaceAll('`', '``')}\``,
  text: (value) => `'${value.replace(/['\\]/g, '\\$&').replaceAll('${', '$\\u007B')}'`,
  textType: 'STRING',
  list: (items) => `array(${items.join(', ')})`,
  numbers(values) {
    const text = Array.from(values, (value) => (Number.isNaN(value) ? '' : value)).join();
    return values.length ? `try_cast(split('${text}', ',') AS ARRAY<DOUBLE>)` : spark.list([]);
  },
  item: (list) => [`element_at(${list}, `, ')'],
  transform: 'transform',
  lambda: (parameter) => `${parameter} ->`,
  dot: (list) => ['aggregate(zip_with(', `, ${list}, (a, b) -> a * b), 0e0, (a, b) -> a + b)`],
  milliseconds: (column) =>
    `CASE WHEN typeof(${column}) = 'timestamp' THEN unix_millis(CAST(${column} AS TIMESTAMP)) ELSE timestampdiff(MILLISECOND, TIMESTAMP_NTZ '1970-01-01', CAST(${column} AS TIMESTAMP_NTZ)) END`,
  fail: (message) => `raise_error(${spark.text(message)})`,
  star(dropped, replaced) {
    const hidden = [...dropped, ...replaced.map(([name]) => name)];
    return `*${hidden.length ? ` EXCEPT (${hidden.join(', ')})` : ''}${replaced.length ? `,${aliased(replaced)}` : ''}`;
  },
};

export const sqlOptions = { dialect: v.optional(v.picklist(['duckdb', 'spark']), 'duckdb') };

export function dialectOf(options: SqlOptions): Dialect {
  const { dialect } = parseOptions(sqlOptions, options);
  return { duckdb, spark }[dialect];
}

export function qualified(table: TableName, dialect: Dialect): string {
  const parts = [table].flat();
  if (parts.length === 0) throw optionError('table', 'a name', table);
  return parts.map(dialect.identifier).join('.');
}

/** A literal that both engines read as exactly this double. Without an exponent it would be a decimal. */
export function double(value: number): string {
  if (!Number.isFinite(value)) return `CAST(${Number.isNaN(value) ? 'NULL' : `'${value}'`} AS DOUBLE)`;
  return value < 0 ? `(${value.toExponential()})` : value.toExponential();
}

/** A column as a double, with NaN as NULL. */
export function numberOrNull(name: string, dialect: Dialect): string {
  return `nullif(CAST(${dialect.identifier(name)} AS DOUBLE), CAST('NaN' AS DOUBLE))`;
}

function checked(name: string, unsafe: RegExp): string {
  if (typeof name === 'string' && !unsafe.test(name)) return name;
  throw new KernelkitError(
    'invalid-option',
    `The name ${show(name)} cannot be quoted in this dialect. Rename it in a view.`,
  );
}
