// A fitted linear member of a blend, as plain data. `linear.ts` fits it.
import * as v from 'valibot';
import { savedNumbers } from '../../core/model.ts';
import type { Table } from '../../core/table.ts';
import type { Scores } from '../../machines/learned/response.ts';
import { clamp } from '../../numeric/fences.ts';
import { columnOf } from '../../numeric/products.ts';
import { linearScore } from '../steps/least-squares.ts';

/** Output k is offsets[k] + Σⱼ weights[k × width + j] (xⱼ − centres[j]), with xⱼ clamped from lows[j] to highs[j]. */
export type LinearMap = v.InferOutput<typeof savedLinearMap>;

export function linearScores({ lows, highs, centres, weights, offsets }: LinearMap, table: Table): Scores {
  const clamped = table.withColumns(table.columns.map((column, j) => clamp(column, lows[j], highs[j])));
  return Array.from(offsets, (offset, k) =>
    linearScore(clamped, centres, columnOf(weights, centres.length, k), offset),
  );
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
