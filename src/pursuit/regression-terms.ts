// The number of terms of a pursuit regression, by cross-validation.
import { type Fold, innerFolds } from '../core/folds.ts';
import type { Label } from '../core/labels.ts';
import { inPieces, type Plan, runPlan, type Task } from '../core/plan.ts';
import { gather, Table } from '../core/table.ts';
import { extentOf } from '../numeric/moments.ts';
import { addScaled } from '../numeric/products.ts';
import { Backfit, type BackfitSettings } from './backfit.ts';
import { type LossName, lossOf } from './losses.ts';
import { ridgeValues } from './regression-model.ts';
import { projectInputs, standardiseTable } from './standardise.ts';

interface ValidationSettings extends BackfitSettings {
  loss: LossName;
  quantile: number;
  groups?: ArrayLike<Label>;
}

const MOST_AUTO_TERMS = 12;
/** Folds are left out until this many rows have been tested. */
const ENOUGH_TEST_ROWS = 4000;

/** The share of a constant's loss that 1, 2, … terms remove from left-out rows. */
export function* validate(
  columns: Float64Array[],
  target: Float64Array,
  settings: ValidationSettings,
): Plan<number[]> {
  const folds = innerFolds(target.length, 5, settings).slice(
    0,
    Math.ceil((5 * ENOUGH_TEST_ROWS) / target.length),
  );
  const paths = yield* inPieces(regressionFoldTask, { columns, target, settings }, folds);
  // A fold stops once more terms have ceased to help it, and is taken to stay as it was.
  const total = (count: number) =>
    paths.reduce((sum, path) => sum + path[Math.min(count, path.length - 1)], 0);
  const longest = Math.max(2, ...paths.map((path) => path.length));
  return Array.from({ length: longest - 1 }, (_, k) => 1 - total(k + 1) / total(0) || 0);
}

/** The fewest terms whose loss is within 1% of the least. A near-perfect fit gains no terms for its last digits. */
export function chooseCount(validation: number[]): number {
  const least = 1 - Math.max(...validation);
  return 1 + validation.findIndex((share) => 1 - share <= 1.01 * least + 5e-4);
}

/** The loss on one fold's test rows with 0, 1, 2, … terms. */
export const regressionFoldTask: Task<
  { columns: Float64Array[]; target: Float64Array; settings: ValidationSettings },
  Fold,
  number[]
> = {
  name: 'pursuit-regression-fold',
  isLong: ({ target }) => target.length >= 2000,
  prepare({ columns, target, settings }) {
    const table = new Table(columns);
    const loss = lossOf(settings.loss, settings.quantile);
    return ({ train, test }) => {
      const trainRows = table.take(train);
      const extents = trainRows.columns.map(extentOf);
      if (extents.every(({ min, max }) => min === max)) return [0];
      const fold = standardiseTable(
        trainRows,
        extents.map(({ min, max }) => [min, max]),
      );
      const testRows = table.take(test);
      const fit = new Backfit(fold.columns, gather(target, train), loss, settings);
      const residuals = () => gather(target, test).map((value) => value - fit.intercept);
      const path = [loss.score(residuals())];
      while (path.length <= MOST_AUTO_TERMS && isImproving(path)) {
        runPlan(fit.grow(['', 0, 1]));
        const { ridges } = fit;
        const projections = projectInputs(
          testRows,
          fold.inputs,
          ridges.map((ridge) => ridge.direction),
        );
        path.push(
          loss.score(
            ridges.reduce<Float64Array>(
              (rest, ridge, k) => addScaled(rest, -1, ridgeValues(ridge, projections[k])),
              residuals(),
            ),
          ),
        );
      }
      return path;
    };
  },
};

/** Whether either of the last two terms took 1% off the best loss before them. */
function isImproving(path: number[]): boolean {
  return (
    path.length < 3 || Math.min(...path.slice(-2)) < 0.99 * Math.min(...path.slice(0, -2)) - 1e-5 * path[0]
  );
}
