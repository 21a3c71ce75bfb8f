// From a column of scores for each class to probabilities and labels.
import type { Label } from '../core/labels.ts';

/** The class with the highest score at a row. */
export function leaderAt(scores: readonly Float64Array[], row: number): number {
  let leader = 0;
  for (let k = 1; k < scores.length; k++) if (scores[k][row] > scores[leader][row]) leader = k;
  return leader;
}

/** Probabilities in proportion to exp(slope × score / 2): for two classes, the logistic of the margin. */
export function toProbabilities(scores: readonly Float64Array[], slope: number): Float64Array[] {
  const shares = scores.map((column) => new Float64Array(column.length));
  for (let row = 0; row < scores[0].length; row++) {
    const top = scores[leaderAt(scores, row)][row];
    let total = 0;
    for (let k = 0; k < scores.length; k++) {
      shares[k][row] = Math.exp((slope * (scores[k][row] - top)) / 2);
      total += shares[k][row];
    }
    for (const column of shares) column[row] /= total;
  }
  return shares;
}

/** The class with the highest score or probability in each row. */
export function mostProbable<L extends Label>(scores: readonly Float64Array[], classes: readonly L[]): L[] {
  const labels = new Array<L>(scores[0].length);
  for (let row = 0; row < labels.length; row++) labels[row] = classes[leaderAt(scores, row)];
  return labels;
}
