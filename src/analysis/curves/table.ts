// Curves as a table of points.
import { concatenate } from '../../core/arrays.ts';
import { show } from '../../core/errors.ts';
import { optionError, parseOptions, whole } from '../../core/options.ts';
import type { Cell } from '../../schema/cells.ts';
import { type Sheet, toSheet } from '../../schema/sheet.ts';
import { type CurveModel, leastWidthOf, pointsAlong, spanOf } from '../../smoothing/curve-points.ts';
import type { Interval } from '../../smoothing/density/input.ts';
import { coarseWarnings, evenPoints } from '../../smoothing/grid-axis.ts';
import type { Axis } from './axis.ts';
import { type CurveOptions, type FittedCurve, nameOfRole } from './groups.ts';

/** The most points of the curves along one axis together. */
const MOST_POINTS = 10_000_000;

export function extentAlong(axis: Axis, { extent }: CurveOptions): Interval | undefined {
  const ends = axis.interval('extent', extent);
  if (ends?.every(Number.isFinite) === false) throw optionError('extent', 'finite', extent);
  return ends;
}

/** The points of some curves along one axis. They share them, unless they are trimmed. */
function gridsOf(curves: readonly FittedCurve[], options: CurveOptions, warn?: (sentence: string) => void) {
  const { size, trim } = options;
  const { axis } = curves[0];
  if (size) parseOptions({ size: whole(2, Math.floor(MOST_POINTS / curves.length)) }, { size });
  const gridFor = (models: CurveModel[], span: Interval) => {
    const given = extentAlong(axis, options) ?? span;
    const extent: Interval = trim ? [Math.max(span[0], given[0]), Math.min(span[1], given[1])] : given;
    if (!(extent[0] < extent[1])) return Float64Array.from(extent[0] === extent[1] ? [extent[0]] : []);
    const check = (count: number) => {
      const narrowest = Math.min(...models.map(leastWidthOf));
      for (const sentence of coarseWarnings(extent, count, narrowest, `grid of ${show(axis.name)}`))
        warn?.(sentence);
    };
    if (size) check(size);
    return axis.rounded(size ? evenPoints(extent, size) : pointsAlong(models, extent, check));
  };
  const models = curves.map(({ model }) => model);
  const shared = trim ? undefined : gridFor(models, spanOf(models));
  return models.map((model) => shared ?? gridFor([model], model.extent));
}

/**
 * Curves along one axis, one below the other: the group, the point, then what `valuesAt` gives. With `labelled`, as
 * when other axes follow, the first column has the axis's name and the point's column is `value`.
 */
export function tableOf<Curve extends FittedCurve>(
  curves: readonly Curve[],
  valuesAt: (curve: Curve, points: Float64Array) => Record<string, Float64Array>,
  options: CurveOptions & { labelled?: boolean; warn?(sentence: string): void },
): Sheet {
  const { by, labelled, warn } = options;
  const { axis } = curves[0];
  const grids = gridsOf(curves, options, warn);
  const values = curves.map((curve, k) => valuesAt(curve, grids[k]));
  const points = concatenate(grids);
  const columns: (false | Record<string, ArrayLike<Cell | undefined>> | undefined)[] = [
    labelled && { column: Array(points.length).fill(axis.name) },
    by !== undefined && {
      [nameOfRole(by, 'group')]: curves.flatMap(({ group }, k) => Array(grids[k].length).fill(group)),
    },
    {
      [labelled ? 'value' : axis.name]: axis.dated ? Array.from(points, (point) => axis.cell(point)) : points,
    },
    ...Object.keys(values[0]).map((name) => ({ [name]: concatenate(values.map((each) => each[name])) })),
  ];
  const [first, ...others] = columns.filter((column) => !!column);
  return others.reduce((sheet: Sheet, column) => sheet.append(column), toSheet(first));
}
