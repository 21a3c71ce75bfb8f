import * as v from 'valibot';
import { KernelkitError, show } from '../core/errors.ts';
import { optionError, parseOptions } from '../core/options.ts';

export interface SqlOptions {
  /** `'duckdb'` (the default) or `'spark'`. */
  dialect?: 'duckdb' | 'spark';
}

/** The name of a table or view, or its parts, such as `['sales', 'orders']`. Each is quoted as it is. */
export type TableName = string | readonly string[];

/** What differs between engines. */
export interface Dialect {
  identifier(name: string): string;
  text(value: string): string;
  /** The item of a list of numbers at a one-based index. */
  item(values: ArrayLike<number>, index: string): string;
  /** An expression that stops the query with this message. */
  fail(message: string): string;
  /** Every column but the `dropped`, with new expressions for those in `replaced`. All are quoted already. */
  star(
    dropped: readonly string[],
    replaced: readonly (readonly [name: string, expression: string])[],
  ): string;
}

const aliased = (replaced: Parameters<Dialect['star']>[1]) =>
  replaced.map(([name, expression]) => `\n  ${expression} AS ${name}`).join(',');
const doubles = (values: ArrayLike<number>) => Array.from(values, double).join(', ');

const duckdb: Dialect = {
  identifier: (name) => `"${checked(name, /^$|\0/).replaceAll('"', '""')}"`,
  text: (value) => `'${value.replaceAll("'", "''")}'`,
  item: (values, index) => `[${doubles(values)}][${index}]`,
  fail: (message) => `error(${duckdb.text(message)})`,
  star: (dropped, replaced) => `* EXCLUDE (${dropped.join(', ')}) REPLACE (${aliased(replaced)})`,
};

const spark: Dialect = {
  // Spark puts its settings in the place of ${…} before it parses, even between quotes.
  identifier: (name) => `\`${checked(name, /^$|\0|\$\{/).replaceAll('`', '``')}\``,
  text: (value) => `'${value.replace(/['\\]/g, '\\$&')}'`,
  item: (values, index) => `element_at(array(${doubles(values)}), ${index})`,
  fail: (message) => `raise_error(${spark.text(message)})`,
  star: (dropped, replaced) =>
    `* EXCEPT (${[...dropped, ...replaced.map(([name]) => name)].join(', ')}),${aliased(replaced)}`,
};

export function dialectOf(options: SqlOptions): Dialect {
  const { dialect } = parseOptions(
    { dialect: v.optional(v.picklist(['duckdb', 'spark']), 'duckdb') },
    options,
  );
  return { duckdb, spark }[dialect];
}

export function qualified(table: TableName, dialect: Dialect): string {
  const parts = [table].flat();
  if (parts.length === 0) throw optionError('table', 'a name', table);
  return parts.map(dialect.identifier).join('.');
}

/** A literal that both engines read as exactly this double. Without an exponent it would be a decimal. */
export function double(value: number): string {
  return value < 0 ? `(${value.toExponential()})` : value.toExponential();
}

/** A column as a double, with NaN as NULL. */
export function numberOrNull(name: string, dialect: Dialect): string {
  return `nullif(CAST(${dialect.identifier(name)} AS DOUBLE), CAST('NaN' AS DOUBLE))`;
}

export const INFINITY = "CAST('Infinity' AS DOUBLE)";

function checked(name: string, unsafe: RegExp): string {
  if (typeof name === 'string' && !unsafe.test(name)) return name;
  throw new KernelkitError(
    'invalid-option',
    `The name ${show(name)} cannot be quoted in this dialect. Rename it in a view.`,
  );
}
