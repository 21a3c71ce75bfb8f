// A fitted linear member of a blend, as plain data. `linear.ts` fits it.
import * as v from 'valibot';
import { savedNumbers } from '../../core/model.ts';
import type { Table } from '../../core/table.ts';
import type { Scores } from '../../machines/learned/response.ts';

/** Output k is offsets[k] + Σⱼ weights[k × width + j] (xⱼ − centres[j]), with xⱼ held from lows[j] to highs[j]. */
export interface LinearMap {
  lows: Float64Array;
  highs: Float64Array;
  centres: Float64Array;
  weights: Float64Array;
  offsets: Float64Array;
}

export function linearScores({ lows, highs, centres, weights, offsets }: LinearMap, table: Table): Scores {
  return Array.from(offsets, (offset, k) => {
    const scores = new Float64Array(table.rowCount).fill(offset);
    for (let j = 0; j < centres.length; j++) {
      const column = table.columns[j];
      const low = lows[j];
      const high = highs[j];
      const centre = centres[j];
      const weight = weights[k * centres.length + j];
      for (let row = 0; row < scores.length; row++) {
        scores[row] += weight * (Math.min(Math.max(column[row], low), high) - centre);
      }
    }
    return scores;
  });
}

export const savedLinearMap = v.object({
  lows: savedNumbers,
  highs: savedNumbers,
  centres: savedNumbers,
  weights: savedNumbers,
  offsets: savedNumbers,
});

export function linearFits(
  { lows, highs, centres, weights, offsets }: LinearMap,
  width: number,
  outputs: number,
) {
  return (
    [lows, highs, centres].every(({ length }) => length === width) &&
    offsets.length === outputs &&
    weights.length === width * outputs
  );
}
