// A warped or bounded surface is estimated on fine cells of each axis's own scale. Their masses are then shared among
// the cells of the even grid that was asked for, so that its area is right however narrow a peak is.
import { evenPoints, paddedExtent } from '../grid-axis.ts';
import type { Sample } from '../sample.ts';
import { runningTotals } from '../sums/distinct.ts';
import type { Interval } from './input.ts';
import { type Axis, REACH, surface } from './surface.ts';
import type { Warp } from './warp.ts';

/** Fine cells in a bandwidth, within the least and the most along an axis. */
const FINE = { perBandwidth: 4, least: 160, most: 512 };

/** One axis of a surface. All but `warp` are on the warp's scale. */
export interface ScaledAxis {
  sample: Sample;
  bandwidth: number;
  bounds: Interval;
  warp?: Warp;
}

/** Cells of unequal sizes, and the probability of each, with x varying fastest. */
export interface Mesh {
  /** The edges of the cells along each axis, in data units. */
  x: Float64Array;
  y: Float64Array;
  masses: Float64Array;
}

/** `count` equal cells over `span`, and `margin` more on each side for the kernels that a bound reflects. */
interface FineAxis extends Axis {
  span: Interval;
  count: number;
  margin: number;
  bounds: Interval;
  warp?: Warp;
}

/** A surface on fine cells, and a function that gives its mean density over the cell about each point of a grid. */
export function fineSurface(axes: readonly ScaledAxis[]) {
  const [across, up] = axes.map(toFineAxis);
  const area = stepOf(across) * stepOf(up);
  const heights = surface(across, up).map((height) => height * area);
  const masses = alongBoth(heights, across.size, reflection(across), reflection(up));
  const [x, y] = [across, up].map(({ span, count, warp }) => {
    const edges = evenPoints(span, count + 1);
    // The first and last cell of a KDI curve reach to infinity.
    for (const [end, inward] of [
      [0, 1],
      [count, count - 1],
    ])
      edges[end] += warp ? (edges[inward] - edges[end]) / 50 : 0;
    return warp?.inverse(edges) ?? edges;
  });
  const meansAt = (xs: Float64Array, ys: Float64Array) =>
    alongBoth(masses, across.count, sharing(across, xs), sharing(up, ys));
  return { mesh: { x, y, masses } as Mesh, meansAt, bandwidths: [across.bandwidth, up.bandwidth] };
}

/** The quantile function of one axis of a mesh, rounded up to an edge of its cells. */
export function meshQuantiles({ x, y, masses }: Mesh, axis: number): (level: number) => number {
  const [edges, width] = [axis ? y : x, x.length - 1];
  const sums = new Float64Array(edges.length - 1);
  for (let at = 0; at < masses.length; at++) sums[axis ? Math.floor(at / width) : at % width] += masses[at];
  const totals = runningTotals(sums);
  return (level) => edges[totals.findIndex((total) => total >= level * totals[sums.length])];
}

function toFineAxis(axis: ScaledAxis): FineAxis {
  const { sample, bandwidth, bounds } = axis;
  const span = paddedExtent(sample.range, (bandwidth * REACH) / 3, bounds);
  const wanted = Math.ceil((FINE.perBandwidth * (span[1] - span[0])) / bandwidth);
  const count = Math.min(FINE.most, Math.max(FINE.least, wanted));
  const step = (span[1] - span[0]) / count;
  const margin = Math.min(2 * count, Math.ceil((REACH * bandwidth) / step));
  const extent: Interval = [span[0] - (margin - 0.5) * step, span[1] + (margin - 0.5) * step];
  // Cells wider than the kernel could miss a value altogether.
  return {
    ...axis,
    bandwidth: Math.max(bandwidth, 0.7 * step),
    span,
    count,
    margin,
    extent,
    size: count + 2 * margin,
  };
}

const stepOf = ({ span, count }: FineAxis) => (span[1] - span[0]) / count;

type LineMap = (line: Float64Array) => Float64Array;

/** Maps each row of `width` numbers, and then each column of the result. */
function alongBoth(cells: Float64Array, width: number, across: LineMap, up: LineMap): Float64Array {
  const mapAndTurn = (rows: Float64Array, length: number, map: LineMap) => {
    const lines = Array.from({ length: rows.length / length }, (_, j) =>
      map(rows.subarray(j * length, (j + 1) * length)),
    );
    const turned = new Float64Array(lines.length * lines[0].length);
    for (const [j, line] of lines.entries())
      for (let i = 0; i < line.length; i++) turned[i * lines.length + j] = line[i];
    return turned;
  };
  return mapAndTurn(mapAndTurn(cells, width, across), cells.length / width, up);
}

/** Folds the margins into the span. Beyond an end that is no bound there is nothing to fold. */
function reflection({ count, margin }: FineAxis): LineMap {
  return (line) => {
    const folded = new Float64Array(count);
    for (let i = 0; i < line.length; i++) {
      const cell = (i - margin + 2 * count) % (2 * count);
      folded[cell < count ? cell : 2 * count - 1 - cell] += line[i];
    }
    return folded;
  };
}

/** From the masses of the fine cells, the mean density over the cell about each of some equally spaced points. */
function sharing(axis: FineAxis, points: Float64Array): LineMap {
  const { span, count, warp } = axis;
  const width = (points[points.length - 1] - points[0]) / (points.length - 1);
  const edges = new Float64Array(points.length + 1).map((_, i) => points[0] + (i - 0.5) * width);
  const places = (warp?.forward(edges) ?? edges).map((u) =>
    Math.min(count, Math.max(0, (u - span[0]) / stepOf(axis))),
  );
  return (masses) => {
    const totals = runningTotals(masses);
    const below = (place: number) =>
      totals[Math.floor(place)] + (place % 1) * (masses[Math.floor(place)] ?? 0);
    return points.map((_, i) => Math.max(0, below(places[i + 1]) - below(places[i])) / width);
  };
}
