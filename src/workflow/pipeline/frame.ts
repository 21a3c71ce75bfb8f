import type { ColumnSpec, Data, RawColumns } from '../../core/columns.ts';
import { cellError, KernelkitError, show, showAll } from '../../core/errors.ts';
import { matchColumns, toNumbers } from '../../core/input.ts';
import { Table, tableLike } from '../../core/table.ts';
import { type Categories, type Encoder, isMissing } from '../steps/one-hot.ts';
import type { Stage } from '../steps/stage.ts';

/** Rows on their way through a pipeline. Categories wait beside the numbers until the one-hot step. */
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

/** The columns of categories: those `declared` to a one-hot step, if there is one, and those of text. */
export function findCategorical({ names, columns }: RawColumns, declared?: readonly string[]): Set<string> {
  const column = declared?.find((name) => !names.includes(name));
  if (column !== undefined) {
    const message = `There is no column ${show(column)} to one-hot. The columns are ${showAll(names)}.`;
    throw new KernelkitError('column-mismatch', message, { column });
  }
  const found = new Set(declared);
  for (const [j, name] of names.entries()) {
    if (found.has(name) || ArrayBuffer.isView(columns[j])) continue;
    const cells = columns[j] as readonly unknown[];
    const words = cells.filter((cell) => typeof cell === 'string');
    // A few words among numbers are mistakes, which conversion reports by row.
    if (words.length === 0 || 2 * words.length < cells.filter((cell) => !isMissing(cell)).length) continue;
    const refuse = (remedy: string) =>
      cellError('invalid-data', cells.indexOf(words[0]), name, `is the text ${show(words[0])}. ${remedy}.`);
    if (words.every((word) => !Number.isNaN(Number(word)))) {
      throw refuse("Convert the column to numbers, or name it in a one-hot step's columns");
    }
    if (!declared) throw refuse('Add a one-hot step or leave the column out');
    found.add(name);
  }
  return found;
}

/** Passes rows through one transforming stage. */
export function advance({ numbers, text }: Frame, stage: Stage): Frame {
  if (isEncoder(stage)) return { numbers: stage.encode(numbers, text), text: NO_TEXT };
  return { numbers: stage.transform?.(numbers) ?? numbers, text };
}

export function isEncoder(stage: Stage): stage is Encoder {
  return stage.kind === 'one-hot';
}
