import { addRows } from '../../numeric/simd/generated/surface.ts';
import { f64s, withWorkspace } from '../../numeric/simd/workspace.ts';
import type { Sample } from '../sample.ts';
import type { Interval } from './input.ts';
import { deposit, type Nodes, type Places, planeLayout } from './plane.ts';

/** The values along one axis, and the points wanted there. */
export interface Axis {
  sample: Sample;
  bandwidth: number;
  extent: Interval;
  size: number;
}

/** Bandwidths past which the kernel counts as zero. */
export const REACH = 4.75;
/** Nodes in a bandwidth. Along each axis cubic binning errs by 2.8e-4 of the peak at most, and linear by 4.4e-4. */
const FINENESS = { cubic: 4, linear: 12 };
/** Past this many nodes, linear binning misses the cache so often that cubic is quicker. */
const MOST_LINEAR_NODES = 1_500_000;
/** Linear nodes are first smoothed by this share of the bandwidth, onto two places a bandwidth. */
const FIRST_SHARE = 0.42;

/** A smoothing along one axis, by a Gaussian of this width and height. With a width of 0, places are only picked out. */
interface Pass {
  from: Places;
  to: Places;
  width: number;
  height: number;
}

/** The Gaussian density at the grid's points, with x varying fastest. */
export function surface(across: Axis, up: Axis): Float64Array {
  const { values, weights } = across.sample;
  const linear = linearPlan(across).nodes.count * linearPlan(up).nodes.count;
  const plan = linear < Math.min(1.5 * values.length, MOST_LINEAR_NODES) ? linearPlan : cubicPlan;
  const [x, y] = [plan(across), plan(up)];
  const [wide, tall] = [x, y].map(({ passes }) => Math.max(...passes.map(({ to }) => to.count)));
  const layout = {
    ...planeLayout(x.nodes, y.nodes),
    factors: f64s(2 * Math.ceil(REACH * FINENESS.linear) + 2),
    turned: f64s(Math.max(wide, x.nodes.count) * tall, 'unfilled'),
    smoothed: f64s(wide * tall + 8, 'unfilled'),
  };
  return withWorkspace(layout, (arrays) => {
    const { factors, turned, smoothed } = arrays;
    deposit(x.nodes, y.nodes, weights, arrays);
    for (const [k, pass] of x.passes.entries()) {
      smoothAndTurn(k === 0 ? arrays.plane : smoothed, pass.from.count, y.passes[k], factors, turned);
      smoothAndTurn(turned, y.passes[k].to.count, pass, factors, smoothed);
    }
    return toDensity(smoothed.slice(0, across.size * up.size), values.length, across.bandwidth, up.bandwidth);
  });
}

function toDensity(sums: Float64Array, count: number, xBandwidth: number, yBandwidth: number): Float64Array {
  const scale = 1 / (2 * Math.PI * count) / xBandwidth / yBandwidth;
  // Cubic binning can leave a tail slightly below zero.
  for (let i = 0; i < sums.length; i++) sums[i] = sums[i] > 0 ? sums[i] * scale : 0;
  return sums;
}

function pointsOf({ extent, size }: Axis): Places {
  return { start: 0, step: (extent[1] - extent[0]) / (size - 1), count: size };
}

/** Places that cover the values within reach of the extent, and `margin` steps more on each side. */
function placesOver({ sample, bandwidth, extent }: Axis, fineness: number, margin: number): Places {
  const first = Math.max(sample.range.min - extent[0], -REACH * bandwidth);
  const last = Math.min(sample.range.max - extent[0], extent[1] - extent[0] + REACH * bandwidth);
  const step = bandwidth / fineness;
  const count = Math.max(0, Math.ceil((last - first) / step)) + 2 * margin + 2;
  return { start: first - margin * step, step, count };
}

function nodesAt(places: Places, { sample, extent }: Axis, taps: number): Nodes {
  return { ...places, values: sample.values, origin: extent[0], taps };
}

/** Cubic binning; but where the points are too far apart for that to be faster, each kernel goes straight to those near it. */
function cubicPlan(axis: Axis): { nodes: Nodes; passes: Pass[] } {
  const { bandwidth, size } = axis;
  const [from, to] = [placesOver(axis, FINENESS.cubic, 2), pointsOf(axis)];
  if (from.count <= Math.max(600, 4.2 * size))
    return { nodes: nodesAt(from, axis, 4), passes: [{ from, to, width: bandwidth, height: 1 }] };
  const taps = 4 * Math.ceil((REACH * bandwidth) / to.step / 2);
  const padded = { start: -taps * to.step, step: to.step, count: size + 2 * taps };
  return {
    nodes: { ...nodesAt(padded, axis, taps), bandwidth },
    passes: [{ from: padded, to, width: 0, height: 1 }],
  };
}

/** Linear binning costs a point less, and has nine times the nodes, so they are thinned before they are smoothed. */
function linearPlan(axis: Axis): { nodes: Nodes; passes: Pass[] } {
  const [fine, coarse] = [placesOver(axis, FINENESS.linear, 1), placesOver(axis, 2, 4)];
  // Binning itself smooths by a variance of 0 to step²/4.
  const rest = Math.sqrt(1 - FIRST_SHARE ** 2 - 1 / (8 * FINENESS.linear ** 2));
  const passes = [
    {
      from: fine,
      to: coarse,
      width: FIRST_SHARE * axis.bandwidth,
      height: 0.5 / FIRST_SHARE / Math.sqrt(2 * Math.PI),
    },
    { from: coarse, to: pointsOf(axis), width: rest * axis.bandwidth, height: 1 / rest },
  ];
  return { nodes: nodesAt(fine, axis, 2), passes };
}

/** Smooths rows of `length` numbers, one for each place that a pass starts from, and transposes them. */
function smoothAndTurn(
  rows: Float64Array,
  length: number,
  { from, to, width, height }: Pass,
  factors: Float64Array,
  result: Float64Array,
): void {
  const steps = width / from.step;
  for (let place = 0; place < to.count; place++) {
    const exact = (to.start + place * to.step - from.start) / from.step;
    const centre = width ? exact : Math.round(exact);
    const first = Math.max(0, Math.ceil(centre - REACH * steps));
    const used = Math.max(0, Math.min(from.count - 1, Math.floor(centre + REACH * steps)) - first + 1);
    for (let k = 0; k < used; k++)
      factors[k] = height * Math.exp(-0.5 * ((first + k - centre) / steps || 0) ** 2);
    addRows(rows, first, length, factors, used, result, place, to.count);
  }
}
