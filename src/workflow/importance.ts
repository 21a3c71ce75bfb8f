// Permutation importance (Breiman, "Random forests", 2001), by the models of the folds on their held-out rows.
import { concatenate, joinColumns } from '../core/arrays.ts';
import { KernelkitError } from '../core/errors.ts';
import type { Fold } from '../core/folds.ts';
import { createRandom, sequence } from '../core/random.ts';
import { sampleRows } from '../core/sample-rows.ts';
import { gather } from '../core/table.ts';
import { someOf } from '../machines/learned/learner.ts';
import { clamp } from '../numeric/fences.ts';
import { extentOf } from '../numeric/moments.ts';
import { standardize } from '../numeric/standardize.ts';
import { descendingOrder, dot } from '../numeric/vectors.ts';
import { type Dataset, takeRows, truthOf } from './pipeline/dataset.ts';
import type { Frame } from './pipeline/frame.ts';
import { scoresOf, takeTruth } from './scoring.ts';
import type { HeldOut } from './validated.ts';
import type { FoldPass } from './validation.ts';

/** What one input column is worth to a model. */
export interface Importance {
  column: string;
  /** The rise in held-out RMSE or log loss when the column's values are taken from other rows. */
  value: number;
}

/** A budget of predictions over all the columns. Each column gets 120 to 1,500 rows, for an error of 9% to 3% (1/√n). */
const PREDICTED_ROWS = 10_000;
const [FEWEST_ROWS, MOST_ROWS] = [120, 1500];
/** Of a wider table, only as many columns are tried as keep columns × tried below this, but at least 10. */
const MOST_PAIRS = 200 ** 2;

/** The input columns, from the most important down. */
export function importanceOf(
  dataset: Dataset,
  pass: FoldPass,
  folds: readonly Fold[],
  seed: number,
): Importance[] {
  const columns = candidates(dataset, pass.heldOut);
  const wanted = Math.max(FEWEST_ROWS, Math.min(MOST_ROWS, Math.round(PREDICTED_ROWS / columns.length)));
  const donors = createRandom(seed).shuffle(sequence(dataset.rowCount));
  // As few folds as hold that many rows, since each has a model of its own to prepare.
  const parts: { rows: Int32Array; predict(column: string): HeldOut }[] = [];
  for (let fold = 0, left = wanted; fold < folds.length && left > 0; fold++) {
    const rows = someOf(folds[fold].test, left, seed);
    const [own, other] = [rows, rows.map((row) => donors[row])].map((each) => takeRows(dataset, each));
    const predict = pass.foldPredictor(fold);
    parts.push({ rows, predict: (column) => predict(withColumnOf(own, other, column)) });
    left -= rows.length;
  }
  const rows = Int32Array.from(concatenate(parts.map((part) => part.rows)));
  const truth = takeTruth(truthOf(dataset), rows);
  const name = truth.values instanceof Int32Array ? 'logLoss' : 'rmse';
  // Among collinear columns a swap makes rows so unlike any real one that a linear model's answer has no bound.
  const { min, max } = extentOf(concatenate([truth.values, gather(pass.heldOut[0], rows)]));
  const lossWithout = (column?: string) => {
    const pooled = joinColumns(parts.map((part) => part.predict(column as string)));
    return scoresOf([name], truth, dataset.labels ? pooled : [clamp(pooled[0], min, max)])[name] as number;
  };
  const base = lossWithout();
  return columns
    .flatMap((column) => measured(column, () => lossWithout(column) - base))
    .sort((a, b) => b.value - a.value);
}

/** A swap can make rows that a model refuses, such as a composition of zeros. That column is then not listed. */
function measured(column: string, rise: () => number): Importance[] {
  try {
    return [{ column, value: rise() }];
  } catch (error) {
    if (error instanceof KernelkitError && error.row !== undefined) return [];
    throw error;
  }
}

function withColumnOf(own: Frame, other: Frame, name: string): Frame {
  const { numbers, text } = own;
  if (text.has(name)) return { numbers, text: new Map(text).set(name, other.text.get(name) ?? []) };
  const columns = numbers.columns.map((column, j) =>
    numbers.names[j] === name ? other.numbers.columns[j] : column,
  );
  return { numbers: numbers.withColumns(columns), text };
}

/** Every column; or of a wide table the categories, and the numbers that correlate most with the predictions. */
function candidates({ columns, numbers, text, rowCount }: Dataset, heldOut: HeldOut): readonly string[] {
  const most = Math.max(10, Math.floor(MOST_PAIRS / columns.names.length));
  if (columns.names.length <= most) return columns.names;
  const rows = sampleRows(rowCount, MOST_ROWS);
  const scaled = (values: Float64Array) => standardize([gather(values, rows)])[0].map((value) => value || 0);
  const answers = heldOut.map(scaled);
  const strengths = numbers.columns
    .map(scaled)
    .map((column) => Math.hypot(...answers.map((answer) => dot(column, answer))));
  const strongest = descendingOrder(strengths).slice(0, most);
  return [...text.keys(), ...strongest.map((j) => numbers.names[j])];
}
