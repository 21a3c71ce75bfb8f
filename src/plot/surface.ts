import { dot, geo } from '@observablehq/plot';
import { contours } from 'd3-contour';
import { gather } from '../core/table.ts';
import { quantiles } from '../numeric/quantile.ts';
import type { Interval } from '../smoothing/density/input.ts';
import { type Mesh, meshQuantiles } from '../smoothing/density/mesh.ts';
import type { DensityGrid2d } from '../smoothing/density-grid-2d.ts';
import { axisOf, logAxisOf, within } from './curves.ts';
import type { Figure, Panel } from './figure.ts';
import { byGroup, COLORS } from './theme.ts';
import { thinPoints } from './thin.ts';

export interface SurfacePlotOptions {
  /** The names of x and y. */
  names?: readonly string[];
  /** The values of x and y, to draw over the regions. None by default. */
  points?: readonly Float64Array[];
  /** Whether x, and whether y, holds dates. Neither by default. */
  dated?: readonly boolean[];
}

/** The shares of the whole mass that the contours of a surface enclose. */
const ENCLOSED = [0.95, 0.8, 0.6, 0.4, 0.2];

/** The share of the mass that a warped axis leaves out at a long end. */
const TAILS = { log: 0.002, kdi: 0.005 };

/**
 * A two-dimensional density, as the regions that hold most of it.
 *
 * @example renderSvg(plotDensity2d(densityGrid2d(x, y), { names: ['length', 'depth'] }))
 */
export function plotDensity2d(grid: DensityGrid2d, options: SurfacePlotOptions = {}): Figure {
  const { names = ['x', 'y'], points, dated = [] } = options;
  const mesh = grid.mesh ?? meshOf(grid);
  const { x, y, masses } = mesh;
  const scales = [x, y].map((edges, axis) => scaleOf(edges, meshQuantiles(mesh, axis), grid.warp?.[axis]));
  const [across, up] = scales.map(({ widths }) => widths);
  // Densities on the scales that are shown.
  const heights = masses.map(
    (mass, at) => mass / across[at % across.length] / up[Math.floor(at / across.length)] || 0,
  );
  const values = Array.from(heights);
  const regions = quantiles(
    heights,
    ENCLOSED.map((share) => 1 - share),
    masses,
  ).map((height) => ({
    type: 'MultiPolygon' as const,
    coordinates: contours()
      .size([across.length, up.length])
      .contour(values, height)
      .coordinates.map((polygon) =>
        polygon.map((ring) => ring.map(([i, j]) => [scales[0].place(i), scales[1].place(j)])),
      ),
  }));
  const labels = ENCLOSED.map((share) => `${100 * share}%`);
  const rows = points && thinPoints(points[0], points[1], 1000);
  const panel: Panel = {
    height: 520,
    clip: true,
    x: scales[0].axis(names[0], grid.x, dated[0]),
    y: scales[1].axis(names[1], grid.y, dated[1]),
    color: {
      type: 'ordinal',
      domain: labels,
      range: ['#d3e6f3', '#a5cbe5', '#6fadd4', '#3a8ec2', COLORS.blue],
      label: 'holds',
      legend: true,
    },
    marks: [
      geo(regions, { fill: byGroup(labels) }),
      rows &&
        dot(rows, {
          x: gather(points[0], rows),
          y: gather(points[1], rows),
          r: 1.3,
          // The regions are light blues in either theme, and the paper around them may be dark.
          fill: COLORS.vermilion,
          fillOpacity: 0.7,
        }),
    ],
  };
  return { title: `Joint density of ${names[0]} and ${names[1]}`, panels: [panel] };
}

/** An even grid as cells about its points. */
function meshOf({ x, y, density }: DensityGrid2d): Mesh {
  const edges = (points: Float64Array) =>
    new Float64Array(points.length + 1).map((_, i) => points[0] + (i - 0.5) * (points[1] - points[0]));
  return { x: edges(x), y: edges(y), masses: density };
}

/** How one axis of a mesh is shown. A warped one leaves out its far tails, and is logarithmic if its warp is. */
function scaleOf(edges: Float64Array, quantile: (level: number) => number, warp: string | undefined) {
  const warped = warp !== undefined && warp !== 'none';
  const logarithmic = warp === 'log';
  const tail = TAILS[logarithmic ? 'log' : 'kdi'];
  const shown = logarithmic ? edges.map(Math.log) : edges;
  return {
    widths: shown.subarray(1).map((edge, i) => edge - shown[i]),
    /** d3-contour puts the edges of cells at whole numbers. */
    place(at: number) {
      const cell = Math.min(Math.floor(at), edges.length - 2);
      return edges[cell] + (at - cell) * (edges[cell + 1] - edges[cell]);
    },
    axis(name: string, points: Float64Array, dated?: boolean) {
      const whole: Interval = [points[0], points[points.length - 1]];
      if (!warped) return axisOf(name, whole, 0, dated);
      const low = logarithmic || quantile(tail) < 0 ? quantile(tail) : edges[0];
      const domain = within([low, quantile(1 - tail)], whole);
      const hidden = low > edges[0] ? 2 * tail : tail;
      return logarithmic && !dated ? logAxisOf(name, domain, hidden) : axisOf(name, domain, hidden, dated);
    },
  };
}
