// Partial dependence (Friedman, "Greedy function approximation", 2001).

import type { Data } from '../core/columns.ts';
import { DAY } from '../core/dates.ts';
import { KernelkitError, show, showAll } from '../core/errors.ts';
import { sampleRows } from '../core/sample-rows.ts';
import { quantiles } from '../numeric/quantile.ts';
import { mean } from '../numeric/vectors.ts';
import { rowCountOf } from './pipeline/frame.ts';
import type { PipelineModel } from './pipeline/model.ts';
import { commonest } from './steps/one-hot.ts';

export interface Dependence {
  /** The values that the column was set to: quantiles of numbers, or the commonest categories. */
  values: Float64Array | string[];
  /** At each, the mean prediction; for a classifier, a curve of the mean probability for each class. */
  means: Float64Array[];
}

const WEEK = 7 * DAY;
const POINTS = 20;
const MOST_CATEGORIES = 8;
/** The rows are the same at every point, so few of them fix the curve's shape. */
const ROWS = 50;

/** A model's mean answer over some rows of `data`, as one column is set to each of its typical values. */
export function partialDependence(model: PipelineModel, data: Data, column: string): Dependence {
  if (!model.columns.names.includes(column)) {
    throw new KernelkitError(
      'column-mismatch',
      `The model takes ${showAll(model.columns.names)}, and no column ${show(column)}.`,
      { column },
    );
  }
  const frame = model.read(data);
  const rows = sampleRows(rowCountOf(frame), ROWS);
  const numbers = frame.numbers.take(rows);
  const text = new Map([...frame.text].map(([name, cells]) => [name, Array.from(rows, (row) => cells[row])]));
  const cells = frame.text.get(column);
  const levels = Array.from({ length: POINTS }, (_, k) => (k + 0.5) / POINTS);
  const values = cells
    ? commonest(cells, MOST_CATEGORIES).categories
    : Float64Array.from(new Set(quantiles(frame.numbers.column(column), [0.01, ...levels, 0.99])));
  // A long span of dates is averaged over the week and the day, whose cycles so few points would alias.
  const isDate = model.columns.schema?.[model.columns.names.indexOf(column)].type === 'date';
  const keepsWeekday = isDate && Number(values.at(-1)) - Number(values[0]) > 4 * WEEK;
  const answers = Array.from<string | number, Float64Array[]>(values, (value) => {
    const set = (own: Float64Array, j: number) =>
      numbers.names[j] === column
        ? own.map((x) => (value as number) + (keepsWeekday ? nearestAlike(x - (value as number)) : 0))
        : own;
    if (cells) text.set(column, Array(rows.length).fill(value));
    return model.answer(
      model.prepare({ numbers: numbers.withColumns(numbers.columns.map(set)), text }),
      model.classes ?? [],
    );
  });
  return {
    values,
    means: answers[0].map((_, k) => Float64Array.from(answers, (answer) => mean(answer[k]))),
  };
}

/** A time difference, less whole weeks. */
const nearestAlike = (difference: number) => difference - WEEK * Math.round(difference / WEEK) || 0;
