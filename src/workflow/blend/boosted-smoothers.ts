// A fitted sum of boosted smoothers, as plain data. `boosting.ts` fits it.
import * as v from 'valibot';
import { concatenate } from '../../core/arrays.ts';
import { savedIntegers, savedNumbers } from '../../core/model.ts';
import type { Table } from '../../core/table.ts';
import type { Scores } from '../../machines/learned/response.ts';
import { copyRows } from '../../numeric/products.ts';
import { addSteps } from '../../numeric/simd/generated/boosting.ts';
import { copyOf, f64s, i32s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { sumOf } from '../../numeric/vectors.ts';

/** The most ramps in a step, which `addSteps` is written for. It is CatBoost's default depth. */
export const MOST_DEPTH = 6;

/**
 * A multilinear function of a few ramps, rⱼ = min(max((x[columns[j]] − ramps[2j]) × ramps[2j + 1], 0), 1).
 * Coefficient c of an output multiplies the product of the ramps whose bits are set in c.
 */
export interface Step {
  columns: number[];
  ramps: number[];
  /** 2 to the power of the number of ramps, for each output in turn. */
  coefficients: number[];
}

/** Each output is its offset plus the sum of the steps, whose parts are joined end to end. */
export type BoostedSmoothers = v.InferOutput<typeof savedBoostedSmoothers>;

export function joinSteps(offsets: Float64Array, steps: readonly Step[]): BoostedSmoothers {
  return {
    offsets,
    depths: Int32Array.from(steps, ({ columns }) => columns.length),
    columns: Int32Array.from(steps.flatMap(({ columns }) => columns)),
    ramps: concatenate(steps.map(({ ramps }) => ramps)),
    coefficients: concatenate(steps.map(({ coefficients }) => coefficients)),
  };
}

export function splitSteps({ offsets, depths, columns, ramps, coefficients }: BoostedSmoothers): Step[] {
  let [ramp, coefficient] = [0, 0];
  return Array.from(depths, (depth) => {
    const size = offsets.length << depth;
    ramp += depth;
    coefficient += size;
    return {
      columns: [...columns.subarray(ramp - depth, ramp)],
      ramps: [...ramps.subarray(2 * (ramp - depth), 2 * ramp)],
      coefficients: [...coefficients.subarray(coefficient - size, coefficient)],
    };
  });
}

/** Rows that are scored at a time: an odd number of cache lines, so that columns do not evict each other. */
const BLOCK = 264;

export function boostedScores(model: BoostedSmoothers, table: Table): Scores {
  const { offsets } = model;
  const stride = Math.min(BLOCK, table.rowCount + (table.rowCount % 2));
  const results = Array.from(offsets, () => new Float64Array(table.rowCount));
  const layout = {
    block: f64s(stride * table.columns.length),
    scores: f64s(stride * offsets.length),
    depths: i32s(model.depths.length, model.depths),
    columns: i32s(model.columns.length, model.columns),
    ramps: copyOf(model.ramps),
    coefficients: f64s(model.coefficients.length + 8, model.coefficients),
  };
  withWorkspace(layout, ({ block, scores, depths, columns, ramps, coefficients }) => {
    coefficients.fill(0, model.coefficients.length);
    for (let first = 0; first < table.rowCount; first += stride) {
      const rows = copyRows(block, stride, table.columns, first);
      for (const [k, offset] of offsets.entries()) scores.fill(offset, k * stride, (k + 1) * stride);
      addSteps(
        scores,
        block,
        stride,
        rows,
        offsets.length,
        depths,
        columns,
        ramps,
        coefficients,
        depths.length,
      );
      for (const [k, result] of results.entries())
        result.set(scores.subarray(k * stride, k * stride + rows), first);
    }
  });
  return results;
}

export const savedBoostedSmoothers = v.object({
  offsets: savedNumbers,
  /** The number of ramps in each step. */
  depths: savedIntegers,
  columns: savedIntegers,
  ramps: savedNumbers,
  coefficients: savedNumbers,
});

/** Whether the parts agree with each other, and with these numbers of columns and outputs. */
export function boostedFits(model: BoostedSmoothers, width: number, outputs: number): boolean {
  const { offsets, depths, columns, ramps, coefficients } = model;
  return (
    offsets.length === outputs &&
    depths.every((depth) => depth >= 1 && depth <= MOST_DEPTH) &&
    columns.every((column) => column >= 0 && column < width) &&
    columns.length === sumOf(depths) &&
    ramps.length === 2 * columns.length &&
    coefficients.length === depths.reduce((sum, depth) => sum + outputs * 2 ** depth, 0)
  );
}
