import { hasCorner, kernelFunction, kernelReach, poissonForm, type SmoothingKernel } from '../kernels.ts';

/** A kernel's heights at equal steps from 0, for sums that need only three or four digits. */
export interface KernelTable {
  heights: Float64Array;
  /** Steps in one bandwidth: enough that straight lines between them err by 7.5e-4 of the peak at most. */
  fineness: number;
  /** The table ends, and the kernel counts as zero, this many bandwidths out. */
  reach: number;
}

/** Tabulates a kernel until it is below `share` of its peak, `refinement` times finer than it must be. */
export function tabulate(kernel: SmoothingKernel, share: number, refinement = 1): KernelTable {
  const fineness = finenessOf(kernel, 13 * refinement);
  const reach = kernelReach(kernel, share);
  const height = kernelFunction(kernel);
  const heights = new Float64Array(Math.ceil(reach * fineness) + 3).map((_, i) => height(i / fineness));
  return { heights, fineness, reach };
}

function finenessOf(kernel: SmoothingKernel, smooth: number): number {
  return kernel === 'gaussian'
    ? smooth
    : Math.ceil(poissonForm(kernel).rate * smooth * (hasCorner(kernel) ? 50 : 1));
}

/** The height at a distance in steps, which must be within the table's reach. */
export function heightAt(heights: Float64Array, steps: number): number {
  const i = steps | 0;
  return heights[i] + (steps - i) * (heights[i + 1] - heights[i]);
}
