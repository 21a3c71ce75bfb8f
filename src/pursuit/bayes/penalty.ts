// The penalty of projected naive Bayes, by cross-validation. Rows are standardised and sorted by class.
import { concatenate } from '../../core/arrays.ts';
import { type Fold, innerFolds } from '../../core/folds.ts';
import type { Label } from '../../core/labels.ts';
import { inPieces, type Plan, runPlan, type Task } from '../../core/plan.ts';
import { gather } from '../../core/table.ts';
import { meanOf, momentsOf } from '../../numeric/moments.ts';
import { multiplyColumns } from '../../numeric/products.ts';
import { noiseOf, planChoice } from '../../numeric/selection.ts';
import { release } from '../search.ts';
import { posteriorsOf } from './model.ts';
import { densitiesOf, improve, type SearchSetup, searchOn } from './search.ts';

interface Trial {
  columns: readonly Float64Array[];
  codes: Int32Array;
  setup: SearchSetup;
}

interface PenaltySettings {
  penalty?: number | 'auto';
  groups?: ArrayLike<Label>;
  seed: number;
}

/** The usual penalty is a normal prior on the directions, of this precision for each column. Empirical. */
const PRIOR_PRECISION = 0.015;
/** With this many rows for each weight, the default takes the usual penalty without validation. Empirical. */
const AMPLE_ROWS = 15;
/** The default holds out a third of the rows, and then a second if it has fewer rows than this. Empirical. */
const QUICK_HELD_OUT = 300;
/** The default raises the penalty no further once the held-out Brier score is below this. Empirical. */
const GOOD_SCORE = 0.1;
/** The multiples of the usual penalty that are tried: geometric grids up to about 50. */
const FACTORS = { thorough: [1 / 8, 1, 4, 16, 64], quick: [1, 7, 49] };

/**
 * `'auto'` takes the best of several penalties. The default is quicker: it raises the usual one for as
 * long as that lowers the held-out loss by about half a standard error. `width` counts the columns that vary.
 */
export function* choosePenalty(trial: Trial, width: number, settings: PenaltySettings): Plan<number> {
  const { codes, setup } = trial;
  const usual = (PRIOR_PRECISION * width) / codes.length;
  const thorough = settings.penalty === 'auto';
  if (!thorough && codes.length >= AMPLE_ROWS * width * setup.dimensions) return usual;
  const folds = thorough
    ? innerFolds(codes.length, settings, codes)
    : innerFolds(codes.length, { ...settings, count: 3, enough: QUICK_HELD_OUT }, codes).slice(0, 2);
  let starts = folds.map(() => setup.start);
  function* tryPenalty(penalty: number) {
    const pieces = folds.map((fold, k) => ({ ...fold, penalty, start: starts[k] }));
    const results = yield* inPieces(bayesFoldTask, trial, pieces);
    const loss = meanOf(momentsOf(concatenate(results.map((result) => result.scores))));
    starts = results.map(({ point }) => point);
    return { loss, final: !thorough && loss < GOOD_SCORE };
  }
  const penalties = FACTORS[thorough ? 'thorough' : 'quick'].map((factor) => factor * usual);
  const rule = thorough ? {} : { margin: noiseOf(codes.length) / 2, patience: 1 };
  return (yield* planChoice(penalties, tryPenalty, rule)).value;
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
    ({ columns, codes, setup }) =>
    ({ train, test, penalty, start }) => {
      const search = searchOn(columns, codes, setup.dimensions, train);
      // The same prior weighs more against fewer rows.
      const { point } = runPlan(
        improve(search, { ...setup, start }, (penalty * codes.length) / train.length),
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
