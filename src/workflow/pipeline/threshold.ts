import * as v from 'valibot';
import { savedFinite } from '../../core/model.ts';
import { leaderAt } from '../../numeric/class-scores.ts';

/** Of two classes, the one numbered `positive` is predicted where its probability is at least `value`. */
export const savedThreshold = v.object({
  positive: v.picklist([0, 1]),
  value: v.pipe(savedFinite, v.minValue(0), v.maxValue(1)),
});

export interface Threshold {
  positive: number;
  value: number;
}

/** The number of each row's predicted class: the most probable, unless there is a threshold. */
export function decide(probabilities: readonly Float64Array[], threshold?: Threshold): Int32Array {
  const codes = new Int32Array(probabilities[0].length);
  for (let row = 0; row < codes.length; row++) {
    if (!threshold) codes[row] = leaderAt(probabilities, row);
    else codes[row] = threshold.positive ^ +(probabilities[threshold.positive][row] < threshold.value);
  }
  return codes;
}
