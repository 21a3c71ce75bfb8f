import { dot, geo } from '@observablehq/plot';
import { contours } from 'd3-contour';
import { gather } from '../core/table.ts';
import { quantiles } from '../numeric/quantile.ts';
import type { DensityGrid2d } from '../smoothing/density-grid-2d.ts';
import { axisOf } from './curves.ts';
import type { Figure, Panel } from './figure.ts';
import { byGroup, COLORS } from './theme.ts';
import { thinPoints } from './thin.ts';

export interface SurfacePlotOptions {
  /** The names of x and y. */
  names?: readonly string[];
  /** The values of x and y, to draw over the regions. None by default. */
  points?: readonly Float64Array[];
}

/** The shares of the whole mass that the contours of a surface enclose. */
const ENCLOSED = [0.95, 0.8, 0.6, 0.4, 0.2];

/**
 * A two-dimensional density, as the regions that hold most of it.
 *
 * @example renderSvg(plotDensity2d(densityGrid2d(x, y), { names: ['length', 'depth'] }))
 */
export function plotDensity2d(grid: DensityGrid2d, options: SurfacePlotOptions = {}): Figure {
  const { names = ['x', 'y'], points } = options;
  // d3-contour puts the first value at 0.5, in the middle of its cell.
  const place = (axis: Float64Array, at: number) => axis[0] + (at - 0.5) * (axis[1] - axis[0]);
  const values = Array.from(grid.density);
  const regions = enclosingHeights(grid.density).map((height) => ({
    type: 'MultiPolygon' as const,
    coordinates: contours()
      .size(grid.size)
      .contour(values, height)
      .coordinates.map((polygon) =>
        polygon.map((ring) => ring.map(([i, j]) => [place(grid.x, i), place(grid.y, j)])),
      ),
  }));
  const labels = ENCLOSED.map((share) => `${100 * share}%`);
  const rows = points && thinPoints(points[0], points[1], 1000);
  const panel: Panel = {
    height: 520,
    clip: true,
    x: axisOf(names[0], [grid.x[0], grid.x[grid.x.length - 1]], 0),
    y: axisOf(names[1], [grid.y[0], grid.y[grid.y.length - 1]], 0),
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
          fill: COLORS.ink,
          fillOpacity: 0.5,
        }),
    ],
  };
  return { title: `Joint density of ${names[0]} and ${names[1]}`, panels: [panel] };
}

function enclosingHeights(density: Float64Array): number[] {
  return quantiles(
    density,
    ENCLOSED.map((share) => 1 - share),
    density,
  );
}
