import type { Data } from '../core/columns.ts';
import type { Decision } from '../core/decisions.ts';
import { showAll } from '../core/errors.ts';
import { parseOptions } from '../core/options.ts';
import type { Table } from '../core/table.ts';
import { extentOf } from '../numeric/moments.ts';
import { kdiCorrelation } from '../scaling/correlation.ts';
import { curveOptions, type KdiOptions } from '../scaling/options.ts';
import { type ColumnOptions, type Selection, select, selectOptions } from '../schema/select.ts';
import { decisionsOf } from './decisions.ts';

export interface CorrelateOptions extends ColumnOptions, Pick<KdiOptions, 'alpha' | 'spread' | 'kernel'> {}

export interface Correlations {
  /** The square matrix, with a row and a column for each chosen column. */
  correlations: Table;
  /** The three pairs whose correlations are furthest from zero. */
  strongest: { columns: [string, string]; value: number }[];
  decisions: Decision[];
  warnings: string[];
}

/** What a correlation asks of `select`. */
export const PAIRS = { least: 2 };

/**
 * Chooses the numeric columns of any table, and correlates them after the KDI transform.
 *
 * @example correlate(houses).strongest[0]
 */
export function correlate(data: Data, options: CorrelateOptions = {}): Correlations {
  const rows = select(data, { ...options, ...PAIRS });
  return correlateChosen(rows.data, rows, options);
}

/** As {@link correlate}, for all the numbers of the columns that were chosen in `rows`. */
export function correlateChosen(table: Table, rows: Selection, options: CorrelateOptions): Correlations {
  const { columns, exclude, types, ...shape } = parseOptions({ ...selectOptions, ...curveOptions }, options);
  const correlations = kdiCorrelation(table, shape);
  const flat = table.names.filter((_, j) => Number.isNaN(correlations.columns[j][j]));
  const thin = thinPairs(table);
  return {
    correlations,
    strongest: strongestPairs(correlations),
    decisions: [...rows.decisions, ...decisionsOf(shape, options)],
    warnings: [
      flat.length > 0 && `A constant or empty column has no correlations: ${showAll(flat)}.`,
      thin.length > 0 && `These pairs have under ${FEW_SHARED} rows in common: ${showAll(thin, 6)}.`,
    ].filter((warning) => warning !== false),
  };
}

/** Two columns that share fewer rows than this have a correlation that is mostly chance: its standard error is over ⅓. */
const FEW_SHARED = 10;

/** The pairs of columns that have too few rows in common, though each has enough of its own. */
function thinPairs({ columns, names, rowCount }: Table): string[] {
  const filled = columns.map((column) => extentOf(column).count);
  const pairs: string[] = [];
  for (let j = 0; j < columns.length; j++) {
    for (let k = 0; k < j; k++) {
      if (filled[j] + filled[k] - rowCount >= FEW_SHARED || Math.min(filled[j], filled[k]) < FEW_SHARED)
        continue;
      let shared = 0;
      for (let row = 0; row < rowCount && shared < FEW_SHARED; row++)
        shared += Number(!Number.isNaN(columns[j][row] + columns[k][row]));
      if (shared < FEW_SHARED) pairs.push(`${names[k]} with ${names[j]}`);
    }
  }
  return pairs;
}

/** The few pairs whose correlations are the furthest from zero. */
function strongestPairs({ columns, names }: Table, most = 3): Correlations['strongest'] {
  let best: Correlations['strongest'] = [];
  for (let j = 0; j < columns.length; j++) {
    for (let k = 0; k < j; k++) {
      const value = columns[j][k];
      if (!(Math.abs(value) > Math.abs(best[most - 1]?.value ?? 0))) continue;
      best.push({ columns: [names[k], names[j]], value });
      best = best.sort((a, b) => Math.abs(b.value) - Math.abs(a.value)).slice(0, most);
    }
  }
  return best;
}
