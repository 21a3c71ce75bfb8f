import type { Data } from '../core/columns.ts';
import type { Decision } from '../core/decisions.ts';
import { KernelkitError, showAll } from '../core/errors.ts';
import { parseOptions } from '../core/options.ts';
import { type Selection, type SelectOptions, select, selectOptions } from '../schema/select.ts';
import { type Sheet, toSheet } from '../schema/sheet.ts';
import { refuseNegative } from '../smoothing/density/fit.ts';
import {
  type DensityGrid2d,
  type DensityGrid2dOptions,
  densityGrid2d,
  grid2dOptions,
} from '../smoothing/density-grid-2d.ts';
import { Axis } from './curves/axis.ts';
import { type CurveOptions, curveName, curveOptions, splitByGroup } from './curves/groups.ts';
import { decisionsOf } from './decisions.ts';

export interface JointDensityOptions
  extends Omit<DensityGrid2dOptions, 'weights'>,
    Pick<CurveOptions, 'columns' | 'exclude' | 'types' | 'weights'> {}

export interface JointDensity {
  grid: DensityGrid2d;
  /** Whether each axis holds dates, which are milliseconds in the grid and dates in the table. */
  dated: boolean[];
  /** A row for each point of the grid. A density along dates is per day. */
  table: Sheet;
  decisions: Decision[];
  warnings: string[];
}

const entries = { ...grid2dOptions, ...selectOptions, weights: curveOptions.weights };

/**
 * The density of two columns of any table together, on a grid.
 *
 * @example jointDensity(movies, { columns: ['budget', 'gross'] }).grid
 */
export function jointDensity(data: Data, options: JointDensityOptions = {}): JointDensity {
  return jointDensityOf(select(data, jointSelection(options)), options);
}

export function jointSelection({
  columns,
  exclude,
  types,
  weights,
}: Omit<CurveOptions, 'size' | 'extent'>): SelectOptions {
  return { columns, exclude, types, roles: [weights], complete: true, least: 2 };
}

/** As {@link jointDensity}, for columns that are already chosen. */
export function jointDensityOf(rows: Selection, options: JointDensityOptions): JointDensity {
  const { columns: _, exclude, types, ...settings } = parseOptions(entries, options);
  const { names, columns } = rows.data;
  if (names.length !== 2) {
    const message = `A joint density takes two columns, but got ${showAll(names)}. Choose them with option columns.`;
    throw new KernelkitError('invalid-option', message);
  }
  if (settings.warp === 'log') for (const j of [0, 1]) refuseNegative(columns[j], names[j], 'warp: "log"');
  const [{ weights }] = splitByGroup(rows, rows.data, { weights: options.weights });
  const grid = densityGrid2d(columns[0], columns[1], { ...settings, weights });
  const reasons: Record<string, string> = {};
  const { x, y, density, warp } = grid;
  const warped = names.filter((_, axis) => warp[axis] !== 'none');
  if (warped.length > 0 && (settings.warp ?? 'auto') === 'auto')
    reasons.warp = `Kernels widen in the long tail of ${showAll(warped)}, and each density is the mean over a cell. For one width, pass warp: "none".`;
  const axes = names.map((name) => new Axis(rows.field(name)));
  const along = (j: number, placeOf: (at: number) => number) => {
    const points = axes[j].rounded([x, y][j]);
    const values = density.map((_, at) => points[placeOf(at)]);
    return { [names[j]]: axes[j].dated ? Array.from(values, (value) => axes[j].cell(value)) : values };
  };
  const table = toSheet(along(0, (at) => at % x.length))
    .append(along(1, (at) => Math.floor(at / x.length)))
    .append({ density: density.map((height) => height * axes[0].unit * axes[1].unit) });
  return {
    grid,
    dated: axes.map(({ dated }) => dated),
    table,
    decisions: [...rows.decisions, ...decisionsOf({ ...settings, warp }, options, reasons)],
    warnings: grid.warnings.map((text) =>
      text.replace(/^Along ([xy])/, (_, axis) => curveName(names[+(axis === 'y')])),
    ),
  };
}
