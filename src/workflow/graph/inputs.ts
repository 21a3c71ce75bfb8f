// A model's columns as tensors, read as its schema reads them.
import type { ColumnSpec } from '../../core/columns.ts';
import { show } from '../../core/errors.ts';
import { indicator } from '../../core/graph/functions.ts';
import { join, Tensor } from '../../core/graph/tensor.ts';
import { MISSING_MARKS } from '../../core/numerals.ts';
import { readLabels } from '../../core/read-cells.ts';
import type { Reading } from '../../core/schema.ts';
import type { Encoder } from '../steps/one-hot.ts';

const readingOf = ({ names, schema }: ColumnSpec, name: string) => schema?.[names.indexOf(name)];

/** Some columns of numbers or dates, with the marks of a missing value made missing. */
export function numberInputs(columns: ColumnSpec, names: readonly string[]): Tensor {
  const inputs = names.map((column) => {
    const { type, missing = [] } = readingOf(columns, column) ?? {};
    const marks = missing.map((mark) => Number(mark || Number.NaN)).filter(Number.isFinite);
    return marks.reduce(
      (x, mark) => x.minus(mark).map('abs').ifBelow(Number.MIN_VALUE, Number.NaN, x),
      new Tensor({ op: type === 'date' ? 'date' : 'number', column }),
    );
  });
  if (inputs.length === 0) return join([]);
  const complaint = (j: number) => `Column ${show(names[j])} has an infinite value.`;
  return join(inputs).require(-Number.MAX_VALUE, Number.MAX_VALUE, complaint);
}

/** The indicators of a one-hot step. */
export function indicatorInputs(columns: ColumnSpec, encoder: Encoder): Tensor[] {
  return encoder.columns
    .filter(({ categories }) => categories.length > 0)
    .map(({ name: column, categories }) => {
      const codes = codesOf(categories, readingOf(columns, column));
      return indicator(new Tensor({ op: 'category', column, codes, otherwise: -1 }), [...categories.keys()]);
    });
}

/** ONNX cannot fold text, so the likely spellings of each category are listed, as the library reads them. */
function codesOf(categories: readonly (string | null)[], reading: Reading | undefined): Map<string, number> {
  const spellings = categories.flatMap((label) => {
    if (label === null) return ['', ...MISSING_MARKS, ...(reading?.missing ?? [])];
    const lower = label.toLowerCase();
    const capitalized = (start: RegExp) => lower.replace(start, (letter) => letter.toUpperCase());
    const cases = [label, lower, label.toUpperCase(), capitalized(/^./u), capitalized(/(?<!\S)./gu)];
    return [...cases, `${label}.0`, label.normalize('NFD'), ` ${label}`, `${label} `];
  });
  const cells = { length: spellings.length, at: (row: number) => spellings[row] };
  const labels =
    reading?.type === 'category' ? readLabels(cells, reading) : spellings.map((text) => text || null);
  const numbers = new Map(categories.map((label, code) => [label, code]));
  return new Map(
    spellings.flatMap((text, k) =>
      numbers.has(labels[k]) ? [[text, numbers.get(labels[k]) as number]] : [],
    ),
  );
}
