import { loadBlock } from '../../numeric/simd/blocks.ts';
import { addPatches, addRows, cubicTaps, gaussianTaps } from '../../numeric/simd/generated/surface.ts';
import { copyOf, f64s, i32s, withWorkspace } from '../../numeric/simd/workspace.ts';
import type { Interval } from '../density-input.ts';
import { kernelFunction } from '../kernels.ts';
import type { Sample } from '../sample.ts';

/** The values along one axis, and the points wanted there. */
export interface Axis {
  sample: Sample;
  bandwidth: number;
  extent: Interval;
  size: number;
}

/** Bandwidths past which the kernel counts as zero. */
const REACH = 5;
/** Cubic binning onto this many nodes a bandwidth errs by 2.8e-4 of the peak at most, along each axis. */
const FINENESS = 4;
const BLOCK = 512;

/**
 * Where the values are deposited along an axis. They are binned onto nodes, which are smoothed afterwards;
 * but where the points are too far apart for that to pay, each kernel is added straight to the few that it reaches.
 */
function nodesOf({ sample, bandwidth, extent, size }: Axis) {
  const gap = (extent[1] - extent[0]) / (size - 1);
  const first = Math.max(sample.range.min - extent[0], -REACH * bandwidth);
  const last = Math.min(sample.range.max - extent[0], extent[1] - extent[0] + REACH * bandwidth);
  const step = bandwidth / FINENESS;
  const count = Math.max(0, Math.ceil((last - first) / step)) + 6;
  if (count <= Math.max(600, 4.2 * size))
    return { direct: false, start: first - 1.5 * step, step, count, taps: 4, gap };
  const taps = 4 * Math.ceil((REACH * bandwidth) / gap / 2);
  return { direct: true, start: -taps * gap, step: gap, count: size + 2 * taps, taps, gap };
}

type Nodes = ReturnType<typeof nodesOf>;

const axisSlot = ({ extent }: Axis, { start, step, count }: Nodes) =>
  copyOf([extent[0], start, 1 / step, count, 0, 0, 0, 0]);

/** The Gaussian density at the grid's points, with x varying fastest. */
export function surface(across: Axis, up: Axis): Float64Array {
  const [xNodes, yNodes] = [nodesOf(across), nodesOf(up)];
  const { values, weights } = across.sample;
  const layout = {
    block: f64s(BLOCK),
    shares: f64s(BLOCK),
    xAxis: axisSlot(across, xNodes),
    yAxis: axisSlot(up, yNodes),
    xFirsts: i32s(BLOCK),
    yFirsts: i32s(BLOCK),
    xTaps: f64s(BLOCK * xNodes.taps),
    yTaps: f64s(BLOCK * yNodes.taps),
    plane: f64s(xNodes.count * yNodes.count),
    turned: f64s(xNodes.count * up.size),
    row: f64s(Math.max(xNodes.count, up.size)),
    factors: f64s(2 * REACH * FINENESS + 2),
  };
  return withWorkspace(layout, (arrays) => {
    const { block, shares, xAxis, yAxis, xFirsts, yFirsts, xTaps, yTaps, plane, turned } = arrays;
    const tapFinder =
      (
        { sample, bandwidth }: Axis,
        nodes: Nodes,
        axis: Float64Array,
        firsts: Int32Array,
        taps: Float64Array,
      ) =>
      (from: number) => {
        const count = loadBlock(block, sample.values, from);
        if (nodes.direct)
          gaussianTaps(
            block,
            Math.min(count, values.length - from),
            axis,
            firsts,
            taps,
            nodes.taps,
            nodes.step / bandwidth,
          );
        else cubicTaps(block, count, axis, firsts, taps);
      };
    const finders = [
      tapFinder(across, xNodes, xAxis, xFirsts, xTaps),
      tapFinder(up, yNodes, yAxis, yFirsts, yTaps),
    ];
    shares.fill(1);
    for (let from = 0; from < values.length; from += BLOCK) {
      for (const findTaps of finders) findTaps(from);
      if (weights) loadBlock(shares, weights, from);
      const count = Math.min(BLOCK, values.length - from);
      for (let j = 0; j < yNodes.taps; j += 4) {
        for (let i = 0; i < xNodes.taps; i += 4) {
          const [corner, xTile, yTile] = [
            plane.subarray(j * xNodes.count + i),
            xTaps.subarray(i),
            yTaps.subarray(j),
          ];
          addPatches(
            corner,
            xNodes.count,
            shares,
            count,
            xFirsts,
            xTile,
            xNodes.taps,
            yFirsts,
            yTile,
            yNodes.taps,
          );
        }
      }
    }
    smoothAndTurn(plane, xNodes.count, up, yNodes, arrays, turned);
    const density = new Float64Array(across.size * up.size);
    smoothAndTurn(turned, up.size, across, xNodes, arrays, density);
    // Cubic binning can leave a tail a shade below zero.
    for (let i = 0; i < density.length; i++) density[i] = Math.max(0, density[i]) / values.length;
    return density;
  });
}

/** Smooths rows of `width` numbers, one for each node, to one for each of the axis's points, and transposes them. */
function smoothAndTurn(
  rows: Float64Array,
  width: number,
  { size, bandwidth }: Axis,
  { direct, start, step, count, taps, gap }: Nodes,
  { row, factors }: { row: Float64Array; factors: Float64Array },
  result: Float64Array,
): void {
  const height = kernelFunction('gaussian');
  for (let point = 0; point < size; point++) {
    const centre = direct ? point + taps : (point * gap - start) / step;
    const radius = direct ? 0 : REACH * FINENESS;
    const first = Math.max(0, Math.ceil(centre - radius));
    const used = Math.min(count - 1, Math.floor(centre + radius)) - first + 1;
    if (used <= 0) continue;
    for (let k = 0; k < used; k++) factors[k] = height((first + k - centre) / FINENESS) / bandwidth;
    addRows(rows.subarray(first * width), width, factors, used, row);
    for (let i = 0; i < width; i++) result[i * size + point] = row[i];
  }
}
