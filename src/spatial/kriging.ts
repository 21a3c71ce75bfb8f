import * as v from 'valibot';
import { completeTable, completeVector, requireLength } from '../core/checks.ts';
import type { Column, Data } from '../core/columns.ts';
import { KernelkitError } from '../core/errors.ts';
import { specOf, toTable } from '../core/input.ts';
import { described, flag, optionError, parseOptions, type Settings, whole } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { gather, numberedNames, Table } from '../core/table.ts';
import { momentsOf } from '../numeric/moments.ts';
import { geographicAxes } from '../numeric/sphere.ts';
import { affine, standardizationOf, standardize } from '../numeric/standardize.ts';
import { type Covariance, covarianceSchema, SMOOTHNESSES, type Smoothness } from './covariance.ts';
import { EXACT_SITES, fitCovariance, solveTrend } from './kriging/fit.ts';
import { type KrigingInputs, KrigingModel, MOST_NEIGHBOURS } from './kriging/model.ts';
import { about, boundsOf, embed, METRICS, type Metric, mergeSites, noiseShares } from './kriging/sites.ts';
import { sampleVariogram } from './kriging/variogram.ts';

export interface KrigingSettings {
  /**
   * `'great-circle'` takes the coordinates as longitude and latitude, in degrees. That is the default for columns
   * that are named so, in either order, and otherwise it is `'euclidean'`.
   */
  metric?: Metric;
  /** A covariance to use as it is. By default it is fitted. */
  covariance?: Pick<Covariance, 'sill' | 'range'> & Partial<Covariance>;
  /** The Matérn smoothness: 0.5 (exponential), 1.5 or 2.5. By default the likeliest. */
  smoothness?: Smoothness;
  /** Whether the fitted range may depend on the direction. `true` by default; on the sphere it never does. */
  anisotropy?: boolean;
  /** The number of sites that a prediction uses, or `'all'`. By default all of up to 200, and otherwise 80. */
  neighbours?: number | 'all';
}

export interface KrigingOptions extends KrigingSettings, KrigingInputs {}

export const krigingSettings = {
  metric: v.optional(v.picklist(METRICS)),
  covariance: v.optional(covarianceSchema),
  smoothness: v.optional(described(v.picklist(SMOOTHNESSES), '0.5, 1.5 or 2.5')),
  anisotropy: v.optional(flag, true),
  neighbours: v.optional(v.union([whole(1, MOST_NEIGHBOURS), v.picklist(['all'])])),
};

const krigingOptions = { ...krigingSettings, covariates: v.optional(v.custom<Data>(() => true)) };

/** Every point then has its nearest 40 or so, past which test errors on soil surveys change by under 0.2%. */
const NEIGHBOURS = 80;
/** The mean and three parameters of the covariance need one site more. */
export const LEAST_SITES = 5;
/** Each evaluation of the likelihood factors a matrix of this side some tens of times. */
export const MOST_COVARIATES = 1000;

/**
 * Kriging: y = a linear trend in the covariates + a Gaussian process over the coordinates + noise. The Matérn
 * covariance is fitted by restricted likelihood. Sites may repeat. Time and memory are linear in the rows.
 *
 * @example fitKriging({ x, y }, carbon, { covariates: { height } }).predictInterval(grid)
 * @see Stein, Chi and Welty, "Approximating likelihoods for large spatial data sets", 2004
 */
export function fitKriging(coordinates: Data, y: Column, options: KrigingOptions = {}): KrigingModel {
  return runPlan(planKriging(coordinates, y, options));
}

/** {@link fitKriging} as a plan, which reports its progress. */
export function* planKriging(coordinates: Data, y: Column, options: KrigingOptions = {}): Plan<KrigingModel> {
  const settings = parseOptions(krigingOptions, options);
  const given = completeTable(toTable(coordinates));
  const { metric, axes, places } = arrange(given, settings);
  const target = completeVector(y, given.rowCount, 'y');
  const covariates = toCovariates(settings.covariates, given.rowCount);
  const units = standardizationOf(covariates.columns.map(momentsOf));
  const {
    centres: [level],
    scales: [scale],
  } = standardizationOf([momentsOf(target)]);
  if (!scale && !settings.covariance)
    throw new KernelkitError('insufficient-data', `The target is ${level} in every row: nothing to predict.`);
  const unit = 1 / (scale || 1);

  const positions = embed(places, metric);
  const sites = mergeSites(about(positions, boundsOf(positions).centre), [
    new Float64Array(target.length).fill(1),
    ...standardize(covariates.columns, units),
    affine(target, level, scale),
  ]);
  const neighbours = neighboursAmong(sites.rows.length, settings);
  const { covariance, within, inflation, factor } = yield* fitCovariance(sites, neighbours, unit, {
    ...settings,
    anisotropy: settings.anisotropy && metric === 'euclidean' && axes.length === 2,
  });
  const { weights, residuals, information } = solveTrend(sites.means, factor);
  const inUnits = affine(residuals, 0, unit);
  return new KrigingModel({
    coordinates: specOf(given),
    axes,
    covariates: {
      ...specOf(covariates),
      ...(!covariates.named && { names: numberedNames('covariate', weights.length - 1) }),
    },
    metric,
    covariance,
    inflation,
    lags: sampleVariogram(sites.positions, inUnits, covariance),
    neighbours,
    sites: places.columns.map((column) => gather(column, sites.rows)),
    noise: noiseShares(sites.counts, within),
    residuals: inUnits,
    ...units,
    design: sites.means.slice(1, -1),
    weights: weights.map((weight, j) => weight * unit + (j === 0 ? level : 0)),
    information,
    warnings: [],
  });
}

type Given = Settings<typeof krigingOptions>;

/** The metric, and the coordinates with longitude first. */
function arrange(given: Table, settings: Given) {
  const width = given.columns.length;
  const geographic = geographicAxes(given);
  const metric = settings.metric ?? (geographic ? 'great-circle' : 'euclidean');
  if (width > 2 || width < (metric === 'great-circle' ? 2 : 1)) {
    throw new KernelkitError(
      'invalid-data',
      `Coordinates must be two columns, or one along a line, but got ${width}. Give depth or height as a covariate.`,
    );
  }
  if (metric === 'great-circle' && settings.covariance?.anisotropy)
    throw optionError('covariance', 'without anisotropy on the sphere', settings.covariance);
  const axes = geographic ?? [...given.names.keys()];
  const places = new Table(
    axes.map((j) => given.columns[j]),
    axes.map((j) => given.names[j]),
  );
  return { metric, axes, places };
}

function toCovariates(data: Data | undefined, rowCount: number): Table {
  const table = data === undefined ? new Table([], []) : completeTable(toTable(data));
  if (table.columns.length > 0) requireLength(table.columns[0], rowCount, 'covariates');
  if (table.columns.length <= MOST_COVARIATES) return table;
  throw new KernelkitError(
    'limit-exceeded',
    `A linear trend takes at most ${MOST_COVARIATES} covariates, but got ${table.columns.length}. Use their principal components.`,
  );
}

function neighboursAmong(count: number, { neighbours, covariance }: Given): number {
  const least = covariance ? 1 : LEAST_SITES;
  if (count < least)
    throw new KernelkitError(
      'insufficient-data',
      `Kriging needs at least ${least} distinct sites, but got ${count}.`,
    );
  if (neighbours !== 'all') return Math.min(count, neighbours ?? (count > EXACT_SITES ? NEIGHBOURS : count));
  if (count <= MOST_NEIGHBOURS) return count;
  throw new KernelkitError(
    'limit-exceeded',
    `A prediction can use at most ${MOST_NEIGHBOURS} sites, but there are ${count}. Give option neighbours a number.`,
  );
}
