// How coarsely a column was stored. Channels that are dependent before rounding are not quite so after it.

import { sampleRows } from '../../core/sample-rows.ts';
import { gather } from '../../core/table.ts';
import { principalComponents } from '../../numeric/principal-components.ts';
import { splitColumns } from '../../numeric/products.ts';
import { differencesOf } from '../../numeric/vectors.ts';

/** Enough values to show a grid of a million steps by their smallest gap. */
const SAMPLE = 1000;
/** Fewer distinct values than this are levels of the signal itself, and no sign of rounding. */
const LEAST_LEVELS = 32;
/** A gap is a multiple of a step if it is this close to one. By chance, all of 32 gaps never are. */
const TOLERANCE = 1e-3;
/** Past this many digits, rounding is lost in that of the arithmetic. */
const MOST_DIGITS = 9;

/** A component must have this many times the variance that rounding gives it: as much signal as noise. */
const ABOVE_ROUNDING = 2;
/** Rounding to 32 levels over ±2 standard deviations gives a standardized component a tenth of this variance. */
const FAINT = 0.013;

/**
 * How many of the first `most` principal components are more than rounding. A filter can leave little else of
 * a real one, so the columns are the unfiltered ones. `deviations` are of the components that will be used.
 */
export function rankAboveRounding(
  columns: readonly Float64Array[],
  most: number,
  deviations: Float64Array,
): number {
  if (deviations.every((deviation) => deviation ** 2 > FAINT) && deviations.length === most) return most;
  const noise = columns.map(roundingVariance);
  const components = principalComponents(columns, most, true);
  return splitColumns(components.directions, columns.length).filter((direction, k) => {
    const floor = noise.reduce(
      (sum, variance, j) => sum + variance * (direction[j] * components.scales[j]) ** 2,
      0,
    );
    return components.deviations[k] ** 2 > Math.min(FAINT, ABOVE_ROUNDING * floor || 0);
  }).length;
}

/**
 * The variance that rounding adds to a column: a twelfth of the squared step (Sheppard). The step is that of
 * fixed decimals or of a converter, or else of a count of significant digits, or else of a 32-bit float.
 */
function roundingVariance(column: Float64Array): number {
  const sample = gather(column, sampleRows(column.length, SAMPLE)).sort();
  const gaps = differencesOf(sample).filter((gap) => gap > 0);
  if (gaps.length < LEAST_LEVELS) return 0;
  const common = commonStep(gaps.sort());
  const base = sample.every((value) => Math.fround(value) === value) ? 2 : 10;
  const digits = base === 2 ? 24 : significantDigits(sample);
  const stepAt = (value: number) =>
    base ** (Math.floor(Math.log(Math.abs(value)) / Math.log(base)) + 1 - digits);
  return sample.reduce((sum, value) => sum + Math.max(common, stepAt(value)) ** 2, 0) / (12 * sample.length);
}

/** The greatest common divisor of ascending gaps, by Euclid's algorithm, or 0 if they have none. */
function commonStep(gaps: Float64Array): number {
  let step = gaps[0];
  for (const gap of gaps) {
    for (let other = gap; ; [other, step] = [step, Math.abs(other - step * Math.round(other / step))]) {
      if (Math.abs(other / step - Math.round(other / step)) < TOLERANCE) break;
      if (step < TOLERANCE * gaps[0]) return 0;
    }
    // A longer gap gives the step to more digits.
    step = gap / Math.round(gap / step);
  }
  return step;
}

function significantDigits(values: Float64Array): number {
  for (let digits = 1; digits <= MOST_DIGITS; digits++) {
    if (values.every((value) => Number(value.toPrecision(digits)) === value)) return digits;
  }
  return Infinity;
}
