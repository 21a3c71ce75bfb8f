import { concatenate } from '../../core/arrays.ts';
import { gather } from '../../core/table.ts';
import { argsort } from '../../numeric/sort.ts';
import { type KernelTable, tabulate } from '../approximate/kernel-table.ts';
import { FIELDS, MASS, ONE, runsFor, sumAround, X, Y } from '../approximate/runs.ts';
import { kernelFunction, poissonForm, type SmoothingKernel } from '../kernels.ts';
import { type Described, spreadOf } from '../sample.ts';
import type { PairSum } from './pair-sums.ts';
import type { Search } from './search.ts';

// Scores for a density's bandwidth, which is in spreads here.

const tableOf = (kernel: SmoothingKernel) => tabulate(kernel, 1e-9, 8);
let gaussianTable: KernelTable | undefined;

/** ∫f̂² − 2 × the mean leave-one-out density, for the Gaussian kernel. */
export function leastSquaresScorer(psi: PairSum, size: number): Search['scorer'] {
  return () => (bandwidth) => {
    const own = 1 / (size * bandwidth * Math.sqrt(2 * Math.PI));
    return psi(0, Math.SQRT2 * bandwidth) - (2 * (psi(0, bandwidth) - own)) / (1 - 1 / size);
  };
}

/**
 * Minus the summed log of the leave-one-out densities, up to a constant. Kernels are reflected at any `bounds`, which
 * are in data units. `fineness` is as for {@link runsFor}.
 */
export function likelihoodScorer(
  sample: Described,
  kernel: SmoothingKernel,
  bounds: readonly number[] = [],
  fineness?: number,
): Search['scorer'] {
  const { values, weights } = sample;
  const spread = spreadOf(sample);
  const images = bounds
    .filter(Number.isFinite)
    .map((bound) => values.map((value) => bound + (bound - value)));
  const { values: x, order } = argsort(concatenate([values, ...images]));
  // y marks the values themselves, which are scored. Their images only add to the density.
  const y = new Float64Array(x.length);
  for (let i = 0; i < x.length; i++) {
    x[i] = (x[i] - sample.centre) / spread;
    y[i] = Number(order[i] < values.length);
    order[i] %= values.length;
  }
  const runsAt = runsFor({ x, y, weights: weights && gather(weights, order) }, 1, fineness);
  gaussianTable ??= tableOf('gaussian');
  const table = kernel === 'gaussian' ? gaussianTable : tableOf(kernel);
  const logHeight = logKernel(kernel);
  const sums = new Float64Array(5);
  return (finest) => {
    const runs = runsAt(finest);
    return (bandwidth) => {
      let score = 0;
      for (let at = 0; at < runs.length; at += FIELDS) {
        if (runs[at + Y] === 0) continue;
        const mass = runs[at + MASS];
        const one = sample.counts ? values.length / sample.size : runs[at + ONE];
        sumAround(runs, at, mass > 1.000001 * one ? mass - one : 0, table, bandwidth, sums);
        const log = sums[0] > 0 ? Math.log(sums[0]) : logHeight(nearestGap(runs, at) / bandwidth);
        score -= mass * runs[at + Y] * (log - Math.log(bandwidth));
      }
      return score;
    };
  };
}

function nearestGap(runs: Float64Array, at: number): number {
  const before = at > 0 ? runs[at - FIELDS + X] : -Infinity;
  const after = at + FIELDS < runs.length ? runs[at + FIELDS + X] : Infinity;
  return Math.min(runs[at + X] - before, after - runs[at + X]);
}

/** log K(u), which stays finite where K underflows. */
function logKernel(kernel: SmoothingKernel): (u: number) => number {
  if (kernel === 'gaussian') return (u) => -0.5 * (u * u + Math.log(2 * Math.PI));
  const height = kernelFunction(kernel);
  const { rate } = poissonForm(kernel);
  return (u) => Math.log(height(u) || 1) || -rate * u;
}
