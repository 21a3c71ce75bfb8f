import type { ColumnSpec, Data, RawColumns } from '../../core/columns.ts';
import { KernelkitError, show, showAll } from '../../core/errors.ts';
import { matchColumns, toNumbers } from '../../core/input.ts';
import { Table, tableLike } from '../../core/table.ts';
import type { Categories, Encoder } from '../steps/one-hot.ts';
import type { Stage } from '../steps/stage.ts';

/** Rows between two steps of a pipeline. Categories are kept apart from the numbers until the one-hot step. */
export interface Frame {
  numbers: Table;
  text: Categories;
}

const NO_TEXT: Categories = new Map();

/** The rows that a fitted pipeline is given, with its columns of categories set apart. */
export function matchFrame(data: Data, columns: ColumnSpec, categorical: ReadonlySet<string>): Frame {
  return splitFrame(matchColumns(data, columns), categorical);
}

export function splitFrame({ names, named, columns }: RawColumns, categorical: ReadonlySet<string>): Frame {
  if (categorical.size === 0) {
    const numbers = columns.map((cells, j) => toNumbers(cells, names[j]));
    return { numbers: tableLike({ names, named }, numbers), text: NO_TEXT };
  }
  const text = new Map<string, ArrayLike<unknown>>();
  const numbers: Float64Array[] = [];
  for (const [j, name] of names.entries()) {
    if (categorical.has(name)) text.set(name, columns[j]);
    else numbers.push(toNumbers(columns[j], name));
  }
  const numeric = names.filter((name) => !categorical.has(name));
  return { numbers: new Table(numbers, numeric), text };
}

/** The columns of categories: those `declared` to a one-hot step, if there is one, and those of the schema. */
export function findCategorical(
  { names, schema = [] }: RawColumns,
  declared?: readonly string[],
): Set<string> {
  const unknown = declared?.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const message = `There is no column ${show(unknown)} to one-hot. The columns are ${showAll(names)}.`;
    throw new KernelkitError('column-mismatch', message, { column: unknown });
  }
  const texts = names.filter((_, j) => schema[j]?.type === 'category');
  if (declared || texts.length === 0) return new Set([...(declared ?? []), ...texts]);
  const [column] = texts;
  throw new KernelkitError(
    'invalid-data',
    `Column ${show(column)} holds text. Add a one-hot step or leave the column out.`,
    { column },
  );
}

/** Passes rows through one transforming stage. */
export function advance({ numbers, text }: Frame, stage: Stage): Frame {
  if (isEncoder(stage)) return { numbers: stage.encode(numbers, text), text: NO_TEXT };
  return { numbers: stage.transform?.(numbers) ?? numbers, text };
}

export function rowCountOf({ numbers, text }: Frame): number {
  return numbers.rowCount || ([...text.values()][0]?.length ?? 0);
}

export function isEncoder(stage: Stage): stage is Encoder {
  return stage.kind === 'one-hot';
}
