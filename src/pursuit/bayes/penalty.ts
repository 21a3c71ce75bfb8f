// The penalty of projected naive Bayes, by cross-validation. Rows are standardised and sorted by class.
import { concatenate } from '../../core/arrays.ts';
import { type Fold, innerFolds } from '../../core/folds.ts';
import type { Label } from '../../core/labels.ts';
import { inPieces, type Plan, runPlan, type Task } from '../../core/plan.ts';
import { gather } from '../../core/table.ts';
import { deviationOf, meanOf, momentsOf } from '../../numeric/moments.ts';
import { multiplyColumns } from '../../numeric/products.ts';
import { addScaled } from '../../numeric/vectors.ts';
import { release } from '../search.ts';
import { posteriorsOf } from './model.ts';
import { type Course, densitiesOf, improve, searchOn } from './search.ts';

interface Trial {
  columns: readonly Float64Array[];
  codes: Int32Array;
  course: Course;
}

interface PenaltySettings {
  penalty?: number | 'auto';
  groups?: ArrayLike<Label>;
  seed: number;
}

/** The usual penalty is a normal prior on the directions, under which a projection spans some bandwidths. */
const PRIOR_PRECISION = 0.015;
/** With this many rows for each weight, the usual penalty cannot fit much noise. */
const AMPLE_ROWS = 15;
/** By default one third of the rows is left out, and with fewer rows than this another third in its turn. */
const FEW_ROWS = 900;
/** Left-out rows with a Brier score below this have little to gain. */
const GOOD_SCORE = 0.1;

/**
 * `'auto'` takes the best of several penalties. The default is quicker and more wary: it raises the usual one
 * for as long as left-out rows gain by more than half a standard error. `width` counts the columns that vary.
 */
export function* choosePenalty(trial: Trial, width: number, settings: PenaltySettings): Plan<number> {
  const { codes, course } = trial;
  const usual = (PRIOR_PRECISION * width) / codes.length;
  const thorough = settings.penalty === 'auto';
  if (!thorough && codes.length >= AMPLE_ROWS * width * course.dimensions) return usual;
  const folds = thorough
    ? innerFolds(codes.length, 5, settings, codes)
    : innerFolds(codes.length, 3, settings, codes).slice(0, codes.length < FEW_ROWS ? 2 : 1);
  let starts = folds.map(() => course.start);
  let best: { penalty: number; scores: Float64Array } | undefined;
  for (const factor of thorough ? [1 / 8, 1, 4, 16, 64] : [1, 7, 49]) {
    const penalty = factor * usual;
    const pieces = folds.map((fold, k) => ({ ...fold, penalty, start: starts[k] }));
    const results = yield* inPieces(bayesFoldTask, trial, pieces);
    const scores = concatenate(results.map((result) => result.scores));
    starts = results.map(({ point }) => point);
    if (!best || gains(best.scores, scores, thorough ? 0 : 0.5)) best = { penalty, scores };
    if (!thorough && (best.scores !== scores || meanOf(momentsOf(scores)) < GOOD_SCORE)) break;
  }
  return best?.penalty ?? usual;
}

/** Whether the rows' scores fell by more than so many standard errors. */
function gains(before: Float64Array, after: Float64Array, errors: number): boolean {
  const falls = momentsOf(addScaled(before.slice(), -1, after));
  return meanOf(falls) > (errors * deviationOf(falls)) / Math.sqrt(falls.count);
}

/** Each test row's Brier score under one penalty. Unlike the log loss, no single row can decide its mean. */
export const bayesFoldTask: Task<
  Trial,
  Fold & { penalty: number; start: Float64Array },
  { scores: Float64Array; point: Float64Array }
> = {
  name: 'projected-bayes-fold',
  isLong: ({ codes }) => codes.length >= 5000,
  prepare:
    ({ columns, codes, course }) =>
    ({ train, test, penalty, start }) => {
      const search = searchOn(columns, codes, course.dimensions, train);
      // The same prior weighs more against fewer rows.
      const { point } = runPlan(
        improve(search, { ...course, start }, (penalty * codes.length) / train.length),
      );
      const projections = multiplyColumns(
        columns.map((column) => gather(column, test)),
        point,
      );
      const priors = Float64Array.from(search.classes, ({ size }) => size);
      const scores = new Float64Array(test.length);
      for (const [c, column] of posteriorsOf(projections, priors, densitiesOf(search)).entries()) {
        for (let i = 0; i < test.length; i++) scores[i] += (column[i] - +(codes[test[i]] === c)) ** 2;
      }
      release(search);
      return { scores, point };
    },
};
