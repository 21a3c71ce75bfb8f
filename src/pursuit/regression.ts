import * as v from 'valibot';
import { completeTable, completeVector, requireRows } from '../core/checks.ts';
import type { Column, Data } from '../core/columns.ts';
import { KernelkitError } from '../core/errors.ts';
import { specOf, toTable } from '../core/input.ts';
import type { Label } from '../core/labels.ts';
import { list, optionError, parseOptions, proportion, type Settings, seed, whole } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import type { Table } from '../core/table.ts';
import { largestEntry } from '../numeric/eigen.ts';
import { fenceOf } from '../numeric/fences.ts';
import { deviationOf, extentOf, meanOf, momentsOf } from '../numeric/moments.ts';
import { dot } from '../numeric/vectors.ts';
import { Backfit, basisOf, type Ridge } from './regression/backfit.ts';
import { LOSSES, type LossName, lossOf } from './regression/losses.ts';
import { PursuitRegressionModel, ridgeValues } from './regression/model.ts';
import { chooseTerms } from './regression/terms.ts';
import { convergenceWarnings } from './search.ts';
import { projectInputs, standardise, standardiseTable } from './standardise.ts';

export interface PursuitRegressionOptions {
  /** The number of terms, up to 50. `'auto'`, the default, chooses up to 12 by cross-validation. */
  terms?: number | 'auto';
  /** `'squared'` (the default) fits the mean, `'huber'` resists outlying targets, and `'quantile'` fits a quantile. */
  loss?: LossName;
  /** The quantile to fit, between 0 and 1. Giving it implies `loss: 'quantile'`. 0.5 by default. */
  quantile?: number;
  /** 1 for local-linear curves, the default, or 0 for Nadaraya-Watson. */
  degree?: 0 | 1;
  /** A label for each row, such as its subject. Cross-validation never splits the rows that share one. */
  groups?: ArrayLike<Label>;
  /** The most rounds of backfitting after each new term. 100 by default. */
  maxIterations?: number;
  /** Seeds the folds. 0 by default. */
  seed?: number;
}

export const pursuitRegressionOptions = {
  terms: v.optional(v.union([whole(1, 50), v.literal('auto')]), 'auto'),
  loss: v.optional(v.picklist(LOSSES)),
  quantile: v.optional(proportion),
  degree: v.optional(v.picklist([0, 1]), 1),
  groups: v.optional(list),
  maxIterations: v.optional(whole(1), 100),
  seed,
};

type RegressionSettings = Settings<typeof pursuitRegressionOptions> & { loss: LossName; quantile: number };

/** Whitening takes time in the cube of this. */
const MOST_RANK = 2000;

/**
 * Projection pursuit regression: y ≈ intercept + Σ fₖ(x · vₖ), where each curve fₖ is a kernel smooth whose
 * direction and bandwidth minimise the leave-one-out error. Time and memory are linear in rows.
 *
 * @example fitPursuitRegression(covariates, carbon).predict(grid)
 * @see Friedman and Stuetzle, "Projection pursuit regression", JASA 1981
 */
export function fitPursuitRegression(
  data: Data,
  y: Column,
  options: PursuitRegressionOptions = {},
): PursuitRegressionModel {
  return runPlan(planPursuitRegression(data, y, options));
}

/** {@link fitPursuitRegression} as a plan, which reports its progress and shares out its folds. */
export function* planPursuitRegression(
  data: Data,
  y: Column,
  options: PursuitRegressionOptions = {},
): Plan<PursuitRegressionModel> {
  const settings = resolveOptions(options);
  const table = completeTable(toTable(data));
  const target = standardTarget(y, table);
  if (Math.min(table.rowCount, table.columns.length) > MOST_RANK) {
    throw new KernelkitError(
      'limit-exceeded',
      `The data have over ${MOST_RANK} rows and as many columns. Use fewer columns, or their principal components.`,
    );
  }
  const { columns, inputs, warnings } = standardiseTable(
    table,
    table.columns.map((column) => limitsOf(column, target.values)),
  );
  const basis = basisOf(columns);
  const { validation, count } =
    settings.terms === 'auto'
      ? yield* chooseTerms(basis, target.values, settings)
      : { validation: [], count: settings.terms };
  const fit = new Backfit(basis, target.values, lossOf(settings.loss, settings.quantile), settings);
  for (let k = 0; k < count; k++)
    yield* fit.grow(['Fitting terms', (k / count) ** 2, ((k + 1) / count) ** 2]);
  fit.release();
  if (validation[count - 1] < 0.01)
    warnings.push('On left-out rows the fit predicts hardly better than a constant.');

  // To clamp some columns of a new row and not others would undo weights that cancel, so only outliers are clamped.
  if (fit.cancels) {
    for (const [j, column] of table.columns.entries()) {
      const [low, high] = fenceOf(column);
      inputs.lows[j] = Math.min(inputs.lows[j], low);
      inputs.highs[j] = Math.max(inputs.highs[j], high);
    }
  }

  const { ridges } = fit;
  const projections = projectInputs(
    table,
    inputs,
    ridges.map((ridge) => ridge.direction),
  );
  const terms = ridges.map((ridge, k) => inTargetUnits(ridge, projections[k], 1 / target.scale));
  return new PursuitRegressionModel({
    columns: specOf(table),
    converged: fit.converged,
    warnings: [...warnings, ...convergenceWarnings(fit.converged)],
    loss: settings.loss,
    inputs,
    intercept: terms.reduce((sum, { mean }) => sum + mean, target.centre + fit.intercept / target.scale),
    terms: terms.sort((a, b) => b.spread - a.spread).map(({ ridge }) => ridge),
    validation: Float64Array.from(validation),
  });
}

function resolveOptions(options: PursuitRegressionOptions): RegressionSettings {
  const {
    quantile,
    loss = quantile ? 'quantile' : 'squared',
    ...rest
  } = parseOptions(pursuitRegressionOptions, options);
  if (quantile && loss !== 'quantile') throw optionError('loss', '"quantile" when a quantile is given', loss);
  return { ...rest, loss, quantile: quantile ?? 0.5 };
}

function standardTarget(y: Column, table: Table) {
  const values = completeVector(y, table.rowCount, 'y');
  requireRows(table, 5);
  const target = standardise(values);
  if (target.scale > 0) return target;
  throw new KernelkitError(
    'insufficient-data',
    `The target is ${values[0]} in every row, so there is nothing to predict.`,
  );
}

/** A column's range, less its outliers unless with them it correlates better with the target, and by over ½. */
function limitsOf(column: Float64Array, target: Float64Array): [number, number] {
  const { min, max } = extentOf(column);
  const [low, high] = fenceOf(column);
  const fenced: [number, number] = [Math.max(min, low), Math.min(max, high)];
  if (min >= low && max <= high) return fenced;
  const [clamped, free] = [standardise(column, ...fenced), standardise(column)].map(
    ({ values }) => Math.abs(dot(values, target)) / target.length,
  );
  return free > Math.max(clamped, 0.5) ? [min, max] : fenced;
}

/** A term in the target's units, with mean 0 and its largest weight positive. */
function inTargetUnits({ direction, curve }: Ridge, projections: Float64Array, unit: number) {
  const { min, max } = extentOf(projections);
  const moments = momentsOf(ridgeValues({ direction, range: [min, max], curve }, projections));
  const mean = meanOf(moments);
  const values = curve.values.map((value) => (value - mean) * unit);
  const ridge: Ridge =
    largestEntry(direction) > 0
      ? { direction, range: [min, max], curve: { ...curve, values } }
      : {
          direction: direction.map((weight) => -weight),
          range: [-max, -min],
          curve: { first: 1 - curve.first - values.length, scale: curve.scale, values: values.reverse() },
        };
  return { ridge, mean: mean * unit, spread: deviationOf(moments) };
}
