import type { Random } from '../../core/random.ts';
import { Locator } from '../../numeric/locator.ts';
import { poissonForm, type SmoothingKernel } from '../kernels.ts';
import { runningTotals } from '../sums/distinct.ts';
import type { DensityState } from './curve.ts';
import { fold, wrap } from './reflection.ts';

/** Draws from a density estimate: a value, plus a draw from the kernel, folded or wrapped into the bounds. */
export function drawFrom(state: DensityState, count: number, random: Random): Float64Array {
  const { values, weights, bandwidth, kernel, bounds, period } = state;
  const row = weights ? weightedIndex(weights, random) : () => Math.floor(random.uniform() * values.length);
  const noise = kernelDraw(kernel, random);
  const confine = period ? wrap : fold;
  const draws = new Float64Array(count);
  for (let i = 0; i < count; i++) draws[i] = confine(values[row()] + bandwidth * noise(), bounds);
  return draws;
}

function weightedIndex(weights: Float64Array, random: Random): () => number {
  const totals = runningTotals(weights);
  const locator = new Locator(totals.subarray(0, -1));
  return () => locator.countUpTo(random.uniform() * totals[weights.length]) - 1;
}

/** Each side of a poly-exponential kernel is a mixture of gamma distributions of whole shapes. */
function kernelDraw(kernel: SmoothingKernel, random: Random): () => number {
  if (kernel === 'gaussian') return random.normal;
  const { rate, c } = poissonForm(kernel);
  const power = weightedIndex(Float64Array.from(c), random);
  return () => {
    let product = 1;
    for (let k = power(); k >= 0; k--) product *= 1 - random.uniform();
    return Math.log(product) / (random.uniform() < 0.5 ? rate : -rate);
  };
}
