// Kriging among the methods of `regress`: fitted on every row, and scored on the spatial folds.

import { concatenate } from '../core/arrays.ts';
import { firstEqualRows } from '../core/equal-rows.ts';
import { type Fold, firstFolds, innerFolds } from '../core/folds.ts';
import type { Plan } from '../core/plan.ts';
import { sequence } from '../core/random.ts';
import { gather, type Table } from '../core/table.ts';
import { ENOUGH_HELD_OUT } from '../machines/selection.ts';
import { distributionOf } from '../numeric/error-distribution.ts';
import { choose, noiseOf } from '../numeric/selection.ts';
import { planKrigingStep, splitCoordinates } from '../spatial/estimator.ts';
import type { KrigingModel } from '../spatial/kriging/model.ts';
import { type KrigingSettings, LEAST_SITES, MOST_COVARIATES, planKriging } from '../spatial/kriging.ts';
import { RegressionKrigingModel, type Trend } from '../spatial/regression-kriging.ts';
import { rmse } from './scores.ts';
import type { Stage } from './steps/stage.ts';
import { poolFolds, type Validated, type ValidationSettings } from './validated.ts';
import type { Validator } from './validation.ts';

interface SpatialSettings extends ValidationSettings {
  /** The names of the table's columns of coordinates. */
  coordinates: readonly string[];
  /** `'auto'` chooses between kriging with a linear trend, kriging with `trend`, and `trend` alone. */
  method: 'kriging' | 'auto';
  trend: Validator;
  kriging?: KrigingSettings;
}

/** The members are what was compared, and the one that was chosen has weight 1. */
export function* planSpatial(table: Table, y: Float64Array, given: SpatialSettings): Plan<Validated> {
  const { coordinates, method, trend, kriging, ...settings } = given;
  if (method === 'auto' && !canKrige(table, given)) return yield* trend(table, y, settings);
  const hasTrend = table.columns.length > coordinates.length;
  const candidates: [string, Validated][] = [];
  if (method === 'auto' || !hasTrend) candidates.push(['kriging', yield* planLinear(table, y, given)]);
  if (hasTrend) candidates.push(['regression kriging', yield* planAroundTrend(table, y, given, trend)]);
  if (method === 'auto') candidates.push(['blend', yield* trend(table, y, settings)]);
  // Held-out blocks hide what kriging gains near the sites, so a later candidate must win by more than noise.
  const { value: best } = choose(
    candidates.map(([, fit]) => fit),
    ({ heldOut }) => ({ loss: rmse(y, heldOut[0]) ** 2 }),
    { margin: noiseOf(y.length) },
  );
  const members = candidates.map(([name, fit]) => ({
    name,
    weight: Number(fit === best),
    heldOut: fit.heldOut,
  }));
  return { ...best, members };
}

function canKrige(table: Table, { coordinates, folds, weights }: SpatialSettings): boolean {
  const [places, covariates] = splitCoordinates(table, coordinates);
  if (weights || coordinates.length > 2 || covariates.columns.length > MOST_COVARIATES) return false;
  const sites = firstEqualRows(places.columns);
  return folds.every(({ train }) => new Set(gather(sites, train)).size >= LEAST_SITES);
}

/** Kriging with a linear trend. */
function* planLinear(table: Table, y: Float64Array, { folds, coordinates, kriging }: SpatialSettings) {
  const fit = (rows: Table, target: Float64Array) =>
    planKrigingStep(rows, target, { ...kriging, coordinates });
  const model = yield* fit(table, y);
  return yield* planHeldOut(model, table, folds, ({ train }) => fit(table.take(train), gather(y, train)));
}

/**
 * A flexible trend fits its own rows too well, so the covariance is fitted to its held-out predictions. Those
 * hold out single sites, not blocks: the final trend has seen a new point's neighbours too.
 */
function* planAroundTrend(table: Table, y: Float64Array, given: SpatialSettings, trend: Validator) {
  const { folds, coordinates, kriging, seed } = given;
  const [places, covariates] = splitCoordinates(table, coordinates);
  const siteFolds = innerFolds(y.length, { seed, groups: firstEqualRows(places.columns) });
  const bySite = yield* trend(covariates, y, { folds: siteFolds, seed });
  const byBlock = yield* trend(covariates, y, { folds, seed });
  const [drift] = bySite.heldOut;
  const krige = (rows: Int32Array) =>
    planKriging(places.take(rows), gather(y, rows), { ...kriging, covariates: gather(drift, rows) });
  const errors: Float64Array[] = [];
  for (const { train, test } of firstFolds(siteFolds, ENOUGH_HELD_OUT, y.length))
    errors.push(scaledErrors(yield* krige(train), places.take(test), gather(drift, test), gather(y, test)));
  const whole = yield* krige(sequence(y.length));
  const model = new RegressionKrigingModel(bySite.model as Trend, whole, distributionOf(concatenate(errors)));
  return yield* planHeldOut(model, table, folds, function* ({ train }, index) {
    return new RegressionKrigingModel(byBlock.foldModel(index) as Trend, yield* krige(train));
  });
}

/** Errors at some sites, in kriging standard deviations. */
function scaledErrors(model: KrigingModel, places: Table, covariates: Float64Array, y: Float64Array) {
  const [predicted, variances] = [
    model.predict(places, { covariates }),
    model.variance(places, { covariates }),
  ];
  return y.map((value, row) => (value - predicted[row]) / (Math.sqrt(variances[row]) || Infinity));
}

function* planHeldOut(
  model: Stage,
  table: Table,
  folds: readonly Fold[],
  fitWithout: (fold: Fold, index: number) => Plan<Stage & Trend>,
): Plan<Validated> {
  const models: (Stage & Trend)[] = [];
  for (const [index, fold] of folds.entries()) models.push(yield* fitWithout(fold, index));
  const outcomes = folds.map(({ test }, k) => [models[k].predict(table.take(test)) as Float64Array]);
  return {
    model,
    heldOut: poolFolds(outcomes, folds, table.rowCount),
    members: [],
    foldModel: (k) => models[k],
  };
}
