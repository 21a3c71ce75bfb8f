import { KernelkitError, showAll } from '../../core/errors.ts';
import { optionError } from '../../core/options.ts';
import { quantiles } from '../../numeric/quantile.ts';
import { toSheet } from '../../schema/sheet.ts';
import type { Interval } from '../../smoothing/density/input.ts';
import {
  type DensityGrid2d,
  type DensityGrid2dOptions,
  densityGrid2d,
} from '../../smoothing/density-grid-2d.ts';
import { brief, counted } from '../framework/messages.ts';
import { type CurveContext, curveName, splitByGroup } from './curves.ts';

/** The size of a grid that must leave out some tails to resolve its bandwidths. */
const LARGE_SIZE = 256;

/** `density --joint`: the density of two columns together, on a grid. */
export async function writeJointDensity(context: CurveContext, options: DensityGrid2dOptions): Promise<void> {
  const rows = context.select(await context.read(), { roles: [context.flags.weights], complete: true });
  const { names, columns, rowCount } = rows.data;
  if (names.length !== 2) {
    throw new KernelkitError(
      'invalid-option',
      `--joint takes two columns, but got ${showAll(names)}. Choose them with --columns.`,
    );
  }
  const [{ weights }] = splitByGroup(context, rows);
  const { size } = context.flags;
  const extent = context.flags.extent === undefined ? undefined : toExtents(context.flags.extent);
  const estimate = (placing: DensityGrid2dOptions) =>
    densityGrid2d(columns[0], columns[1], { ...options, weights, ...placing });
  let grid = estimate({ size, extent });
  if (grid.coarse && !extent && !size) {
    const [across, up] = columns.map((column, axis) => middleOf(column, weights, grid, axis));
    grid = estimate({ size: LARGE_SIZE, extent: [across, up] });
    const beyond = (value: number, [low, high]: Interval) => value < low || value > high;
    const outside = columns[0].filter(
      (value, row) => beyond(value, across) || beyond(columns[1][row], up),
    ).length;
    if (outside)
      context.note(
        `The grid leaves out ${counted(outside, 'far point')}. To place it yourself, pass --extent.`,
      );
  }
  const { x, y, density, bandwidth } = grid;
  context.warn(
    ...grid.warnings.map((text) =>
      text.replace(/^Along ([xy])/, (_, axis) => curveName(names[+(axis === 'y')])),
    ),
  );
  await context.plot((plots) => plots.plotDensity2d(grid, { names, points: columns }));
  const points = toSheet({ [names[0]]: density.map((_, at) => x[at % x.length]) });
  await context.write(
    points.append({ [names[1]]: density.map((_, at) => y[Math.floor(at / x.length)]), density }),
  );
  context.report(
    { rows: rowCount, columns: names, bandwidth },
    `Joint density of ${counted(rowCount, 'row')}, with bandwidths ${names.map((name, j) => `${brief(bandwidth[j])} for ${name}`).join(' and ')}.`,
  );
}

function toExtents(text: string): [Interval, Interval] {
  const ends = text.split(',').map(Number);
  if (ends.length !== 4) throw optionError('extent', 'LOW,HIGH,LOW,HIGH with --joint', text);
  return [
    [ends[0], ends[1]],
    [ends[2], ends[3]],
  ];
}

/** As much of one axis as a large grid resolves: all of it, or else all but the outliers, or else the middle. */
function middleOf(
  column: Float64Array,
  weights: Float64Array | undefined,
  grid: DensityGrid2d,
  axis: number,
): Interval {
  const points = axis === 0 ? grid.x : grid.y;
  const bandwidth = grid.bandwidth[axis];
  const longest = (LARGE_SIZE - 1) * bandwidth;
  const [first, last] = [points[0], points[points.length - 1]];
  if (last - first <= longest) return [first, last];
  const [low, median, high] = quantiles(column, [0.005, 0.5, 0.995], weights);
  const [from, to] = [low - 3 * bandwidth, high + 3 * bandwidth];
  const start = Math.max(from, Math.min(median - longest / 2, to - longest));
  return [start, Math.min(to, start + longest)];
}
