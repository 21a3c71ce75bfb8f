import type { Data } from '../core/columns.ts';
import { parseOptions } from '../core/options.ts';
import type { Table } from '../core/table.ts';
import { type DiscretizerOptions, discretizerOptions, fitDiscretizer } from '../scaling/discretizer.ts';
import { type ColumnOptions, type Selection, select, selectOptions } from '../schema/select.ts';
import { decisionsOf } from './decisions.ts';

export interface DiscretizeOptions extends ColumnOptions, DiscretizerOptions {}

/**
 * Replaces each numeric column of any table with its natural bins. Gives the `table`, the `model` and `decisions`.
 *
 * @example discretize(geyser).model.edges
 */
export function discretize(data: Data, options: DiscretizeOptions = {}) {
  const rows = select(data, options);
  const { model, decisions } = discretizeChosen(rows.data, rows, options);
  return { table: rows.replace(model.transform(rows.data)), model, decisions };
}

/** As {@link discretize}, for all the numbers of the columns that were chosen in `rows`. */
export function discretizeChosen(table: Table, rows: Selection, options: DiscretizeOptions) {
  const { columns, exclude, types, ...shape } = parseOptions(
    { ...selectOptions, ...discretizerOptions },
    options,
  );
  return {
    model: fitDiscretizer(table, shape),
    decisions: [...rows.decisions, ...decisionsOf(shape, options)],
  };
}
