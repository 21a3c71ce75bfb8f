// From the margins between pairs of classes to one score for each class, and on to probabilities.
import { minimise } from '../../numeric/brent.ts';
import { leaderAt } from '../../numeric/class-scores.ts';

/** Every pair of classes, in the order of a model's functions. A margin is positive for the second. */
export function classPairs(classCount: number): [number, number][] {
  const pairs: [number, number][] = [];
  for (let second = 1; second < classCount; second++) {
    for (let first = 0; first < second; first++) pairs.push([first, second]);
  }
  return pairs;
}

/** Lowers two classes' scores at one row to their margin over each other. Scores start at `Infinity`. */
export function lowerToMargin(first: Float64Array, second: Float64Array, row: number, margin: number): void {
  first[row] = Math.min(first[row], -margin);
  second[row] = Math.min(second[row], margin);
}

/** The slope when no row can be held out: a row on the margin gets 0.88. */
const PLAIN_SLOPE = 2;

/**
 * The slope of least log loss on held-out rows, and that loss. As in Platt's scaling the labels are softened
 * a little, so that perfect separation does not give certainty; there is no intercept, which could make the
 * likeliest class another than the one predicted.
 */
export function calibrate(scores: Float64Array[], codes: Int32Array, weights: Float64Array) {
  if (codes.length === 0) return { slope: PLAIN_SLOPE, loss: 0 };
  const smoothing = 2 / (codes.length + 4) / scores.length;
  const count = scores.length;
  // Half of each score's gap to its row's highest, row by row, and the summed gap of the softened labels.
  const gaps = new Float64Array(codes.length * count);
  let labelGap = 0;
  for (let row = 0; row < codes.length; row++) {
    const top = scores[leaderAt(scores, row)][row];
    for (let k = 0; k < count; k++) {
      gaps[row * count + k] = (top - scores[k][row]) / 2;
      const label = k === codes[row] ? 1 - smoothing * (count - 1) : smoothing;
      labelGap += weights[row] * label * gaps[row * count + k];
    }
  }
  const lossAt = (logSlope: number) => {
    const slope = Math.exp(logSlope);
    let loss = slope * labelGap;
    for (let row = 0; row < codes.length; row++) {
      let total = 0;
      for (let k = row * count; k < (row + 1) * count; k++) total += Math.exp(-slope * gaps[k]);
      loss += weights[row] * Math.log(total);
    }
    return loss;
  };
  const { at, value } = minimise(lossAt, -4, 8, 1e-3);
  return { slope: Math.exp(at), loss: value };
}
