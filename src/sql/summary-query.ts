import { optionError } from '../core/options.ts';
import { TERMS } from '../scaling/curves/polynomials.ts';
import { dialectOf, double, numberOrNull, qualified, type SqlOptions, type TableName } from './dialect.ts';

/**
 * The aggregate query that summarises some numeric columns inside an engine. It reads each column twice, and
 * gives a row for each occupied cell, for {@link summaryFromRows}. NULL and NaN are missing.
 *
 * @example summaryFromRows(await run(summarySql('orders', ['price', 'weight']))).fit({ alpha: 1 })
 */
export function summarySql(table: TableName, columns: readonly string[], options: SqlOptions = {}): string {
  const dialect = dialectOf(options);
  if (!Array.isArray(columns) || columns.length === 0 || new Set(columns).size < columns.length) {
    throw optionError('columns', 'one or more different names', columns);
  }
  const sums = Array.from(
    { length: TERMS - 1 },
    (_, k) =>
      `sum(${Array(k + 1)
        .fill('a')
        .join(' * ')}) AS m${k + 1}`,
  );
  const queries = columns.map((name, j) => {
    const values = `(SELECT ${numberOrNull(name, dialect)} AS x FROM ${qualified(table, dialect)}) AS v`;
    return `SELECT ${dialect.text(name)} AS name, ${j + 1} AS place, ${columns.length} AS places, total, width, cell,
  min(x) AS low, max(x) AS high, count(*) AS m0,
  ${sums.join(', ')}
FROM (
  SELECT x, total, width, floor(x / width) AS cell, x / width - floor(x / width) - 5e-1 AS a
  FROM ${values}
  CROSS JOIN (
    SELECT count(*) AS total, ${WIDTH} AS width
    FROM (SELECT CASE WHEN abs(x) < ${double(Infinity)} THEN x END AS x FROM ${values}) AS f
  ) AS w
) AS c
GROUP BY total, width, cell`;
  });
  return queries.join('\nUNION ALL\n');
}

/**
 * A power of two, fine beside both the range and the deviation, and wide enough for cell numbers to be exact.
 * By Chebyshev's inequality a billion rows then occupy at most about 100,000 cells.
 */
const WIDTH = `power(2, ceil(log2(greatest(
      least((max(x) - min(x)) / 8192, stddev_samp(x) / 256), max(abs(x)) / ${double(2 ** 51)}, 1e-290))))`;
