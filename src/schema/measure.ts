import { BLOCK, loadBlock } from '../numeric/simd/blocks.ts';
import { addMeasures, addSequence } from '../numeric/simd/generated/measure.ts';
import { f64s, withWorkspace } from '../numeric/simd/workspace.ts';

const LAYOUT = { block: f64s(BLOCK, 'unfilled'), totals: f64s(6, [0, Infinity, -Infinity, 0, 0, 0]) };

/** What one pass shows of the numbers that are not `NaN`. `hash` is the sum of their hashes, if none is `fractional`. */
export function measure(numbers: Float64Array) {
  return withWorkspace(LAYOUT, ({ block, totals }) => {
    for (let start = 0; start < numbers.length; start += BLOCK)
      addMeasures(block, loadBlock(block, numbers, start), totals);
    const fractional = totals[4] > 0;
    const hash = fractional ? 0 : totals[5] | 0;
    return { count: totals[0], min: totals[1], max: totals[2], sum: totals[3], fractional, hash };
  });
}

/** The `hash` of so many consecutive whole numbers. */
export function hashOfSequence(first: number, count: number): number {
  return withWorkspace(LAYOUT, ({ totals }) => {
    for (let done = 0; done < count; done += BLOCK)
      addSequence(first + done, Math.min(BLOCK, count - done), totals);
    return totals[5];
  });
}
