// Binned kernel sums, which every search runs on: spread the rows over a grid, convolve the grid with the
// order-1 poly-exponential kernel, and read it back at the rows. Both ends use the quadratic B-spline, so the
// sums have a continuous derivative, as a quasi-Newton search needs and linear binning does not give. Each
// step is its own adjoint or another's, so a gradient is the same three steps again.
import { extent } from '../numeric/simd/generated/moments.ts';
import { convolve, locate } from '../numeric/simd/generated/pursuit.ts';
import { f64s, i32s, type Workspace } from '../numeric/simd/workspace.ts';

/** The kernel's scale is two steps of the grid. */
const RATE = 0.5;
/** The variance that one spline adds, in steps². */
const SPLINE_VARIANCE = 0.25;
/** The bandwidth in steps: the standard deviation of the kernel and both splines together. */
export const STEPS_PER_BANDWIDTH = Math.sqrt(4 / RATE ** 2 + 2 * SPLINE_VARIANCE);
/** The sum of the kernel over the nodes. Its peak is 1. */
export const KERNEL_AREA = 4 / RATE;
/** What a row adds to the sum at its own place. It varies between this and 0.958. */
export const OWN_WEIGHT = 0.9549;
/** A grid this long spans about 1,000 bandwidths, and its two channels take 64 kB. */
export const MOST_NODES = 4096;

/** Nodes at (first + 0, 1, …, size − 1) / scale. They stay put as the rows move, which keeps sums smooth. */
export interface Nodes {
  first: number;
  size: number;
  scale: number;
}

/** The arrays for binned sums over `rows` rows, with room for `gridLength` values in each grid. */
export function binnedLayout(rows: number, gridLength: number) {
  const grid = f64s(gridLength, 'unfilled');
  return {
    nodes: i32s(rows, 'unfilled'),
    fractions: f64s(rows, 'unfilled'),
    grid,
    adjoint: grid,
    spare: grid,
  };
}

export type Binned = Workspace<ReturnType<typeof binnedLayout>>;

/** The least and the greatest of some values in the workspace. */
export function rangeOf({ spare }: Binned, values: Float64Array): [number, number] {
  extent(values, values.length & ~3, spare);
  const rest = values.subarray(values.length & ~3);
  return [Math.min(spare[0], ...rest), Math.max(spare[1], ...rest)];
}

/** Lays nodes over some values. `undefined` if they would be too many. */
export function nodesOver(binned: Binned, values: Float64Array, bandwidth: number): Nodes | undefined {
  const scale = STEPS_PER_BANDWIDTH / bandwidth;
  const [low, high] = rangeOf(binned, values);
  const first = Math.floor(low * scale) - 1;
  const size = Math.ceil(high * scale) + 3 - first;
  return size <= MOST_NODES ? { first, size, scale } : undefined;
}

/** Lays nodes over some values, and places the values among them. */
export function cover(binned: Binned, values: Float64Array, bandwidth: number): Nodes | undefined {
  const nodes = nodesOver(binned, values, bandwidth);
  if (nodes) place(binned, values, nodes);
  return nodes;
}

/** Places values among given nodes, which are numbered from `offset`. Those beyond the ends are held there. */
export function place(
  { nodes, fractions }: Pick<Binned, 'nodes' | 'fractions'>,
  values: Float64Array,
  { first, size, scale }: Nodes,
  offset = 0,
) {
  locate(values, values.length, scale, first, size, offset, nodes, fractions);
}

/** Replaces each of a grid's channels, an even number, by its kernel sums. */
export function smooth({ spare }: Binned, grid: Float64Array, size: number, channels: number): void {
  convolve(grid, size, channels, RATE, Math.exp(-RATE), spare);
}

/** The narrowest bandwidth that leaves some values room to spread to twice their extent. */
export function narrowestBandwidth(binned: Binned, values: Float64Array): number {
  const [low, high] = rangeOf(binned, values);
  return (2 * STEPS_PER_BANDWIDTH * (high - low)) / MOST_NODES;
}

/** Silverman's rule of thumb (Density Estimation, 1986, equation 3.31), by the standard deviation alone. */
export const silverman = (deviation: number, rows: number) => 0.9 * deviation * rows ** -0.2;

/** Walks from `start` by factors of √2, within the limits, for as long as the loss falls. */
export function bestBandwidth(
  loss: (bandwidth: number) => number,
  start: number,
  least: number,
  most: number,
) {
  let best = Math.max(least, Math.min(most, start));
  let lowest = loss(best);
  for (const factor of [Math.SQRT1_2, Math.SQRT2]) {
    const from = best;
    for (let next = best * factor; next >= least && next <= most; next *= factor) {
      const value = loss(next);
      if (!(value < lowest)) break;
      [best, lowest] = [next, value];
    }
    if (best !== from) break;
  }
  return best;
}
