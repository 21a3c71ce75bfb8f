import { tabulate } from '../approximate/kernel-table.ts';
import { FIELDS, MASS, ONE, runsFor, sumAround, X, XX, XY, Y, YY } from '../approximate/runs.ts';
import { kernelFunction, type SmoothingKernel } from '../kernels.ts';
import { LocalLine } from './local-line.ts';
import type { ScaledPoints } from './points.ts';

/** Local fits to runs of merged points, at the runs themselves. */
export class RunFitter {
  readonly runsAt: (bandwidth: number) => Float64Array;
  readonly line: LocalLine;
  readonly #table;
  readonly #sums = new Float64Array(5);

  constructor(points: ScaledPoints, degree: number, kernel: SmoothingKernel, range: number) {
    this.runsAt = runsFor(points, range);
    this.line = new LocalLine(degree, kernelFunction(kernel), points.noise);
    this.#table = tabulate(kernel, 1e-8, 8);
  }

  /** The fit at a run that counts with the mass `own`; `NaN` if nothing is in reach. */
  fit(runs: Float64Array, at: number, own: number, bandwidth: number): number {
    const sums = this.#sums;
    sumAround(runs, at, own, this.#table, bandwidth, sums);
    return this.line.fit(sums[0], sums[1], sums[2], sums[3], sums[4]);
  }

  /** The weighted sum of squared errors when each point is predicted without itself. */
  leaveOneOut(runs: Float64Array, bandwidth: number): number {
    const { line } = this;
    let sum = 0;
    for (let at = 0; at < runs.length; at += FIELDS) {
      const fit = this.fit(runs, at, runs[at + MASS] - runs[at + ONE], bandwidth);
      if (!Number.isFinite(fit)) {
        sum += runs[at + MASS] * (runs[at + Y] - fromNeighbours(runs, at)) ** 2 + runs[at + YY];
        continue;
      }
      const slope = line.slope / bandwidth;
      const scatter = runs[at + YY] - slope * (2 * runs[at + XY] - slope * runs[at + XX]);
      // Leaving a point out also moves its run's mean away from it.
      const leftOutFactor = 1 + runs[at + ONE] * line.level * this.#table.heights[0];
      sum +=
        runs[at + MASS] * (runs[at + Y] - fit) ** 2 +
        (scatter > 0 ? scatter * leftOutFactor * leftOutFactor : 0);
    }
    return sum;
  }
}

/** A run's y as its neighbours give it: on the line between them, or level with the only one. */
function fromNeighbours(runs: Float64Array, at: number): number {
  if (runs.length === FIELDS) return runs[Y];
  if (at === 0 || at + FIELDS === runs.length) return runs[(at === 0 ? FIELDS : at - FIELDS) + Y];
  const share = (runs[at + X] - runs[at - FIELDS + X]) / (runs[at + FIELDS + X] - runs[at - FIELDS + X]) || 0;
  return runs[at - FIELDS + Y] + share * (runs[at + FIELDS + Y] - runs[at - FIELDS + Y]);
}
