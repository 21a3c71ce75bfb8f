// Deposits points on the nodes of a plane, for a two-dimensional density to be smoothed from.
import { loadBlock } from '../../numeric/simd/blocks.ts';
import {
  addCorners,
  addPatches,
  cubicTaps,
  gaussianTaps,
  linearTaps,
} from '../../numeric/simd/generated/surface.ts';
import { copyOf, f64s, i32s, type Workspace } from '../../numeric/simd/workspace.ts';

/** Points in one call. Longer blocks are copied sooner, but with their taps leave the first-level cache (measured). */
const BLOCK = 1024;

/** `count` places along an axis, `start + i × step` from its origin. */
export interface Places {
  start: number;
  step: number;
  count: number;
}

/** The values along one axis, and the nodes that they go to. */
export interface Nodes extends Places {
  values: Float64Array;
  origin: number;
  /** The nodes that a value reaches: 2 for linear binning, 4 for cubic, or a multiple of 4 with a `bandwidth`. */
  taps: number;
  /** If given, each value adds its whole kernel to the nodes. */
  bandwidth?: number;
}

/** The arrays that {@link deposit} needs. */
export function planeLayout(across: Nodes, up: Nodes) {
  const axis = ({ origin, start, step, count }: Nodes) =>
    copyOf([origin, start, 1 / step, count, 0, 0, 0, 0]);
  return {
    xs: f64s(BLOCK),
    ys: f64s(BLOCK),
    shares: f64s(BLOCK),
    xAxis: axis(across),
    yAxis: axis(up),
    xFirsts: i32s(BLOCK),
    yFirsts: i32s(BLOCK),
    xTaps: f64s(BLOCK * across.taps),
    yTaps: f64s(BLOCK * up.taps),
    plane: f64s(across.count * up.count),
  };
}

/** Fills `arrays.plane`, with x varying fastest. Either both axes are binned linearly, or neither is. */
export function deposit(
  across: Nodes,
  up: Nodes,
  weights: Float64Array | undefined,
  arrays: Workspace<ReturnType<typeof planeLayout>>,
): void {
  const { xs, ys, shares, xAxis, yAxis, xFirsts, yFirsts, xTaps, yTaps, plane } = arrays;
  shares.fill(1);
  for (let from = 0; from < across.values.length; from += BLOCK) {
    const count = Math.min(BLOCK, across.values.length - from);
    const padded = loadBlock(xs, across.values, from);
    loadBlock(ys, up.values, from);
    if (weights) loadBlock(shares, weights, from);
    if (across.taps === 2) {
      shares.fill(0, count);
      linearTaps(xs, padded, xAxis, xFirsts);
      linearTaps(ys, padded, yAxis, yFirsts);
      addCorners(plane, across.count, shares, padded, xFirsts, xs, yFirsts, ys);
      continue;
    }
    if (across.bandwidth)
      gaussianTaps(xs, count, xAxis, xFirsts, xTaps, across.taps, across.step / across.bandwidth);
    else cubicTaps(xs, padded, xAxis, xFirsts, xTaps);
    if (up.bandwidth) gaussianTaps(ys, count, yAxis, yFirsts, yTaps, up.taps, up.step / up.bandwidth);
    else cubicTaps(ys, padded, yAxis, yFirsts, yTaps);
    for (let j = 0; j < up.taps; j += 4) {
      for (let i = 0; i < across.taps; i += 4) {
        const corner = plane.subarray(j * across.count + i);
        const [xTile, yTile] = [xTaps.subarray(i), yTaps.subarray(j)];
        addPatches(corner, across.count, shares, count, xFirsts, xTile, across.taps, yFirsts, yTile, up.taps);
      }
    }
  }
}
