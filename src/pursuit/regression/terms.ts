// The number of terms of a pursuit regression, by cross-validation.
import { concatenate } from '../../core/arrays.ts';
import { type Fold, innerFolds } from '../../core/folds.ts';
import type { Label } from '../../core/labels.ts';
import { inPieces, type Plan, runPlan, type Task } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import { gather } from '../../core/table.ts';
import { clamp } from '../../numeric/fences.ts';
import { extentOf, momentsOf } from '../../numeric/moments.ts';
import { multiplyColumns } from '../../numeric/products.ts';
import { choose } from '../../numeric/selection.ts';
import { addScaled } from '../../numeric/vectors.ts';
import { Backfit, type BackfitSettings, type Basis, basisOf } from './backfit.ts';
import { type LossName, lossOf } from './losses.ts';
import { ridgeValues } from './model.ts';

interface ValidationSettings extends BackfitSettings {
  loss: LossName;
  quantile: number;
  groups?: ArrayLike<Label>;
}

/** How a fit did on a fold's test rows: its loss, and the sampling variance of what its last term changed in that. */
interface Trial {
  loss: number;
  variance: number;
}

/** Empirical. */
const MOST_AUTO_TERMS = 12;
/** The share of the loss that a term must remove, since each term is one more curve to read. Empirical. */
const MARGIN = 0.01;
/** This share of a constant's loss is added to each, so that a near-perfect fit gains no more terms. Empirical. */
const FLOOR = 0.05;
/** A term's change in the loss is taken as exact if two standard errors are below this share of a constant's. Empirical. */
const NEGLIGIBLE_ERROR = 0.005;
/** Folds are run until this many rows have been tested, which fix a loss to about 1.6% (1/√n). */
const ENOUGH_TEST_ROWS = 4000;
/**
 * Past so many columns, whitening costs more than the search. With so many rows for each column, a fold's rows
 * are nearly white in the basis of all the rows, which then serves every fold.
 */
const [WIDE, ROWS_PER_COLUMN] = [100, 4];

/**
 * The share of a constant's loss that 1, 2, … terms remove from held-out rows, and the number that is chosen.
 * A few outlying rows can make a term look harmful by chance, while a spare term is shrunk and does little harm.
 * So the choice goes by the loss less two standard errors, unless the rows come in groups, which a spare term
 * can memorise.
 */
export function* chooseTerms(
  basis: Basis,
  target: Float64Array,
  settings: ValidationSettings,
): Plan<{ validation: number[]; count: number }> {
  const folds = innerFolds(target.length, { ...settings, enough: ENOUGH_TEST_ROWS });
  const paths = yield* inPieces(regressionFoldTask, { basis, target, settings }, folds);
  // A fold stops once more terms have ceased to help it, and is taken to stay as it was.
  const total = (count: number) =>
    paths.reduce((sum, path) => sum + path[Math.min(count, path.length - 1)].loss, 0);
  const longest = Math.max(2, ...paths.map((path) => path.length));
  const losses = Array.from({ length: longest - 1 }, (_, k) => (total(0) ? total(k + 1) / total(0) : 1));
  let variance = 0;
  const lowerBound = (k: number) => {
    const added = paths.reduce((sum, path) => sum + (path[k + 1]?.variance ?? 0), 0) / total(0) ** 2;
    if (k > 0 && !settings.groups && 2 * Math.sqrt(added) > NEGLIGIBLE_ERROR) variance += added;
    return { loss: losses[k] + FLOOR - 2 * Math.sqrt(variance) };
  };
  const { value } = choose([...losses.keys()], lowerBound, { margin: MARGIN, patience: Infinity });
  return { validation: losses.map((loss) => 1 - loss), count: value + 1 };
}

/** How 0, 1, 2, … terms do on one fold. */
export const regressionFoldTask: Task<
  { basis: Basis; target: Float64Array; settings: ValidationSettings },
  Fold,
  Trial[]
> = {
  name: 'pursuit-regression-fold',
  isLong: ({ target }) => target.length >= 2000,
  prepare:
    ({ basis, target, settings }) =>
    ({ train, test }) => {
      const loss = lossOf(settings.loss, settings.quantile);
      const columns = basis.columns.map((column) => gather(column, train));
      const extents = columns.map(extentOf);
      if (extents.every(({ min, max }) => min === max)) return [{ loss: 0, variance: 0 }];
      const own =
        columns.length > WIDE && train.length >= ROWS_PER_COLUMN * columns.length
          ? { ...basis, columns, scores: basis.scores.map((score) => gather(score, train)) }
          : basisOf(columns);
      const fit = new Backfit(own, gather(target, train), loss, settings);
      const tested = basis.columns.map((column, j) =>
        fit.cancels ? gather(column, test) : clamp(gather(column, test), extents[j].min, extents[j].max),
      );
      const path: Trial[] = [];
      let before: Float64Array | undefined;
      const tryTerms = (count: number) => {
        if (count > 0) runPlan(fit.grow(['', 0, 1]));
        const { ridges, intercept } = fit;
        const residuals = gather(target, test).map((value) => value - intercept);
        const directions = concatenate(ridges.map((ridge) => ridge.direction));
        for (const [k, projection] of multiplyColumns(tested, directions, {
          centres: own.centres,
        }).entries()) {
          addScaled(residuals, -1, ridgeValues(ridges[k], projection));
        }
        const losses = loss.byRow(residuals);
        const spread = before ? momentsOf(addScaled(before, -1, losses)).rootSquares : 0;
        path.push({ loss: loss.score(residuals), variance: (spread / test.length) ** 2 });
        before = losses;
        return { loss: path[count].loss + FLOOR * path[0].loss };
      };
      choose([...sequence(MOST_AUTO_TERMS + 1)], tryTerms, { margin: MARGIN });
      fit.release();
      return path;
    },
};
