// What `density` and `smooth` share: groups of rows, the points to write each group's curve at, and flags.
import { requireFinite, totalWeight } from '../../core/checks.ts';
import { KernelkitError, show, showAll } from '../../core/errors.ts';
import { encodeLabels, type Label, rowsByClass } from '../../core/labels.ts';
import { optionError, parseOptions, whole } from '../../core/options.ts';
import { gather, type Table } from '../../core/table.ts';
import type { Selection } from '../../schema/select.ts';
import { toSheet } from '../../schema/sheet.ts';
import type { Cell } from '../../schema/survey.ts';
import { type CurveModel, pointsAlong, spanOf } from '../../smoothing/curve-points.ts';
import type { Interval } from '../../smoothing/density/input.ts';
import { MAX_GRID_SIZE } from '../../smoothing/density-grid.ts';
import { coarseWarnings, evenPoints } from '../../smoothing/grid-axis.ts';
import type { Context } from '../framework/context.ts';
import { flag, shared } from '../framework/flags.ts';
import { unifiedLabels } from '../input/spellings.ts';
import { kernelFlag } from '../scaling/flags.ts';
import type { Axis } from './axis.ts';

const MOST_GROUPS = 1000;
const MOST_ROWS = 10_000_000;

export const shapeFlags = {
  adjust: flag.number('multiply the bandwidth (default: 1)'),
  kernel: kernelFlag,
};

export const groupFlags = {
  by: flag.text('NAME', 'a curve for each value of this column'),
  weights: flag.text('NAME', "the column of each row's weight"),
  size: flag.number(
    'write this many equally spaced points (default: 512, or more if the curve needs them)',
    'N',
  ),
  extent: flag.text('LOW,HIGH', 'the first and last point (default: all of the data)'),
  trim: flag.switch("end each curve at its own group's data, instead of sharing one grid"),
  exclude: shared.exclude,
  model: shared.model,
  plot: shared.plot,
};

export type CurveContext = Context<Record<never, never>, typeof groupFlags>;

/** A fitted curve. Its group is `undefined` without `--by`. */
export interface Fitted<Model extends CurveModel = CurveModel> {
  model: Model;
  axis: Axis;
  group: Label | undefined;
  /** The number of rows behind it. */
  count: number;
  /** Whether it took the other groups' bandwidth. */
  borrowed?: boolean;
}

/** The rows of one group: their columns, their weights, and their indices in the selection. */
export interface Part {
  group: Label | undefined;
  data: Table;
  weights: Float64Array | undefined;
  rows?: Int32Array;
}

/** Splits columns by `--by`, in the groups' order. Bad cells are refused first, while their lines are known. */
export function splitByGroup(
  context: CurveContext,
  rows: Selection,
  data = rows.data,
  earlier?: Iterable<Label | undefined>,
): Part[] {
  const { flags } = context;
  const weights = flags.weights === undefined ? undefined : rows.numbers(flags.weights);
  if (weights) totalWeight(weights, flags.weights as string);
  for (const [j, column] of data.columns.entries()) requireFinite(column, data.names[j]);
  if (flags.by === undefined) return [{ group: undefined, data, weights }];
  const labels = encodeLabels(unifiedLabels(context, rows, flags.by, earlier), data.rowCount);
  requireFewGroups(labels.classes.length, flags.by);
  return rowsByClass(labels).map((own, code) => ({
    group: labels.classes[code],
    data: data.take(own),
    weights: weights && gather(weights, own),
    rows: own,
  }));
}

export function requireFewGroups(count: number, by: string): void {
  if (count <= MOST_GROUPS) return;
  throw new KernelkitError(
    'limit-exceeded',
    `Column ${show(by)} has more than ${MOST_GROUPS} different values, too many for --by. Choose a column of groups.`,
  );
}

/** `Column "mass", group "Adelie"`: how a message names some curves of one column. */
export function curveName(column: string, ...groups: (Label | undefined)[]): string {
  const which = groups[0] === undefined ? '' : `, group${groups.length > 1 ? 's' : ''} ${showAll(groups)}`;
  return `Column ${show(column)}${which}`;
}

/** Passes on the warnings about curves, and saves the model if there is only one. */
export async function saveCurves(context: CurveContext, curves: readonly Fitted[]): Promise<void> {
  if (curves.length === 1) return context.save(curves[0].model);
  if (context.flags.model !== undefined) {
    throw new KernelkitError(
      'invalid-option',
      `--model saves one curve, but there are ${curves.length}. Choose one column with --columns, and leave out --by.`,
    );
  }
  // Each warning is given once: by its groups if it is of one column, and otherwise by its columns.
  for (const warning of new Set(curves.flatMap(({ model }) => model.warnings))) {
    const own = curves.filter(({ model }) => model.warnings.includes(warning));
    const columns = [...new Set(own.map(({ axis }) => axis.name))];
    const which =
      columns.length > 1
        ? `Columns ${showAll(columns)}`
        : curveName(columns[0], ...own.map(({ group }) => group));
    context.warn(`${which}: ${warning}`);
  }
}

/** `--extent`, if it was given. */
export function givenExtent({ flags }: CurveContext, axis: Axis): Interval | undefined {
  const extent = flags.extent === undefined ? undefined : axis.interval('extent', flags.extent);
  if (extent?.every(Number.isFinite) === false) throw optionError('extent', 'finite', flags.extent);
  return extent;
}

/** The points to write each curve at. Curves along one axis share them, unless they are trimmed. */
export function gridsOf(context: CurveContext, curves: readonly Fitted[]): Float64Array[] {
  const { size, trim } = context.flags;
  if (size !== undefined)
    parseOptions(
      { size: whole(2, Math.min(MAX_GRID_SIZE, Math.floor(MOST_ROWS / curves.length))) },
      { size },
    );
  const gridFor = (models: CurveModel[], axis: Axis, span: Interval) => {
    const given = givenExtent(context, axis) ?? span;
    const extent: Interval = trim ? [Math.max(span[0], given[0]), Math.min(span[1], given[1])] : given;
    if (!(extent[0] < extent[1])) return Float64Array.from(extent[0] === extent[1] ? [extent[0]] : []);
    const narrowest = Math.min(...models.map(({ bandwidth }) => bandwidth));
    const check = (count: number) =>
      context.warn(...coarseWarnings(extent, count, narrowest, `grid of ${show(axis.name)}`));
    if (size) check(size);
    return axis.rounded(size ? evenPoints(extent, size) : pointsAlong(models, extent, check));
  };
  const grids = new Map<Axis, Float64Array>();
  return curves.map(({ model, axis }) => {
    if (trim) return gridFor([model], axis, model.extent);
    const models = curves.filter((curve) => curve.axis === axis).map((curve) => curve.model);
    if (!grids.has(axis)) grids.set(axis, gridFor(models, axis, spanOf(models)));
    return grids.get(axis) as Float64Array;
  });
}

/** The curves one below the other: the column's name if there are several, the group, the point, then `values`. */
export function stackCurves(
  curves: readonly Fitted[],
  grids: readonly Float64Array[],
  by: string | undefined,
  values: readonly Record<string, Float64Array>[],
) {
  const repeated = (cell: (curve: Fitted, point: number) => Cell | undefined) =>
    curves.flatMap((curve, k) => Array.from(grids[k], (point) => cell(curve, point)));
  const several = curves.some(({ axis }) => axis !== curves[0].axis);
  const columns = [
    several && { column: repeated(({ axis }) => axis.name) },
    by !== undefined && { [by]: repeated(({ group }) => group) },
    { [several ? 'value' : curves[0].axis.name]: repeated(({ axis }, point) => axis.cell(point)) },
    ...Object.keys(values[0]).map((name) => ({
      [name]: Float64Array.from(values.flatMap((each) => Array.from(each[name]))),
    })),
  ].filter((column) => column !== false);
  return columns.slice(1).reduce((sheet, column) => sheet.append(column), toSheet(columns[0]));
}
