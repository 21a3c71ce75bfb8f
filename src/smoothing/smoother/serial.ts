// In a time series neighbouring errors are alike. Methods that assume otherwise take them for the curve.
import { eachTie, type Rows } from './ties.ts';

/** In a shorter series, a lag-one correlation has a standard error of over 0.18. */
const LEAST_POINTS = 30;
/** Twice the log likelihood that correlated errors must gain over independent ones. */
const LEAST_GAIN = 3;
/** The ratio of one trial spline's smoothing length to the last. */
const STEP = 1.4;
/** The Gaussian bandwidth that follows a trend about as a cubic spline does, in that spline's own unit of length. */
const SPLINE_TO_KERNEL = 0.7;
/** This holds the inflation of the variance, (1 + ρ) / (1 − ρ), to 39. */
const MOST_CORRELATION = 0.95;
/** Below this correlation the residuals are not checked, since no jump or peak could pass for it. */
const MILD_CORRELATION = 0.35;
/** The neighbours on either side that scale a residual, and the lags searched for a pattern: a year of months. */
const LAGS = 12;

/** The lag-one correlation of a series' errors, and the bandwidth that follows its trend. */
export interface Serial {
  correlation: number;
  bandwidth: number;
}

/**
 * Fits yᵢ = ρ yᵢ₋₁ + trend(xᵢ) + noise by maximum likelihood, with the trend a random cubic spline, and gives
 * `undefined` unless that is clearly better than ρ = 0. Unlike cross-validation, which predicts a point from both
 * its neighbours, the likelihood gains nothing by following the errors. The x must be distinct.
 *
 * @see Krivobokova and Kauermann, "A note on penalized spline smoothing with correlated errors", 2007
 */
export function findSerial(series: Rows): Serial | undefined {
  const { x } = series;
  if (x.length < LEAST_POINTS) return undefined;
  const gap = (x[x.length - 1] - x[0]) / (x.length - 1);
  let independent = Infinity;
  let best = { deviance: Infinity, correlation: 0, length: 0 };
  for (let length = 0.25; length < x.length; length *= STEP) {
    const { own, cross, lagged, logs } = filter(series, gap, length);
    const deviance = (squares: number) => (x.length - 3) * Math.log(squares) + logs;
    const correlation = Math.min(1, Math.max(0, cross / lagged));
    const fit = deviance(own - correlation * (2 * cross - correlation * lagged));
    independent = Math.min(independent, deviance(own));
    if (fit < best.deviance) best = { deviance: fit, correlation, length };
  }
  const { deviance, correlation, length } = best;
  if (!(independent - deviance > LEAST_GAIN)) return undefined;
  const residuals = new Float64Array(x.length - 1);
  filter(series, gap, length, correlation, residuals);
  if (correlation > MILD_CORRELATION && !isWhiteNoise(residuals.subarray(2))) return undefined;
  return {
    // A flexible trend takes up some of the correlation.
    correlation: Math.min(MOST_CORRELATION, correlation + 0.4 / Math.max(2, length)),
    bandwidth: SPLINE_TO_KERNEL * length * gap,
  };
}

/**
 * Jumps, sharp peaks and fast waves raise ρ too, but they leave outliers or a pattern among the residuals. Each is
 * measured against those near it, since the noise of a series often grows and shrinks.
 */
function isWhiteNoise(residuals: Float64Array): boolean {
  const count = residuals.length;
  const scaled = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    const [from, to] = [Math.max(0, i - LAGS), Math.min(count, i + LAGS + 1)];
    let size = 0;
    for (let j = from; j < to; j++) size += Math.abs(residuals[j]);
    scaled[i] = size && (residuals[i] * (to - from)) / size;
  }
  const variance = meanProduct(scaled, 0);
  let pattern = -LAGS / count;
  for (let lag = 1; lag <= LAGS; lag++) pattern += (meanProduct(scaled, lag) / variance) ** 2;
  // Normal noise has a mean square of π/2 times its squared mean size.
  return variance < 1.11 * (Math.PI / 2) && pattern < 0.03 + LAGS / count;
}

function meanProduct(values: Float64Array, lag: number): number {
  let sum = 0;
  for (let i = lag; i < values.length; i++) sum += values[i] * values[i - lag];
  return sum / values.length;
}

/**
 * A Kalman filter for a spline's level and slope, run on y and on the y before it. The spline bends over about
 * `length` gaps. Gives the scaled sums of squares and products of the two prediction errors, and the summed logs
 * of their variances. Fills any `residuals` with the scaled errors that are left at this `correlation`.
 */
function filter(
  { x, y, weights }: Rows,
  gap: number,
  length: number,
  correlation = 0,
  residuals?: Float64Array,
) {
  const bend = length ** -4;
  let [level, slope, laggedLevel, laggedSlope] = [0, 0, 0, 0];
  // A diffuse prior: the first two points determine the line.
  let [levelVariance, covariance, slopeVariance] = [1e7, 0, 1e7];
  let [own, cross, lagged, logs] = [0, 0, 0, 0];
  for (let i = 1; i < x.length; i++) {
    const step = (x[i] - x[i - 1]) / gap;
    level += step * slope;
    laggedLevel += step * laggedSlope;
    levelVariance += step * (2 * covariance + step * (slopeVariance + (bend * step) / 3));
    covariance += step * (slopeVariance + (bend * step) / 2);
    slopeVariance += bend * step;

    const noise = weights ? 1 / weights[i] : 1;
    const precision = 1 / (levelVariance + noise);
    const error = y[i] - level;
    const laggedError = y[i - 1] - laggedLevel;
    own += error * error * precision;
    cross += error * laggedError * precision;
    lagged += laggedError * laggedError * precision;
    logs -= Math.log(precision);
    if (residuals) residuals[i - 1] = (error - correlation * laggedError) * Math.sqrt(precision);

    level += levelVariance * precision * error;
    slope += covariance * precision * error;
    laggedLevel += levelVariance * precision * laggedError;
    laggedSlope += covariance * precision * laggedError;
    slopeVariance -= covariance * covariance * precision;
    covariance *= noise * precision;
    levelVariance *= noise * precision;
  }
  return { own, cross, lagged, logs };
}

/**
 * How many times the correlation of neighbouring residuals multiplies the variance of their mean, were they
 * a first-order autoregression. It is 1 unless the correlation is three standard errors above zero.
 */
export function varianceInflation(residuals: Rows): number {
  const sums = { before: 0, squares: 0, products: 0, squaredProducts: 0 };
  eachTie(residuals, (_x, residual) => {
    const product = residual * sums.before;
    sums.before = residual;
    sums.squares += residual * residual;
    sums.products += product;
    sums.squaredProducts += product * product;
  });
  const { squares, products, squaredProducts } = sums;
  return products > 3 * Math.sqrt(squaredProducts) ? (squares + products) / (squares - products) : 1;
}
