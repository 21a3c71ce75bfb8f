// What `density` and `smooth` share: groups of rows, and a fitted curve for each.
import * as v from 'valibot';
import { requireFinite, totalWeight } from '../../core/checks.ts';
import { KernelkitError, show, showAll } from '../../core/errors.ts';
import { encodeLabels, type Label, rowsByClass } from '../../core/labels.ts';
import { flag, whole } from '../../core/options.ts';
import { gather, type Table } from '../../core/table.ts';
import { type ColumnOptions, type Role, type Selection, selectOptions } from '../../schema/select.ts';
import type { CurveModel } from '../../smoothing/curve-points.ts';
import { MAX_GRID_SIZE, MOST_GROUPS } from '../../smoothing/density-grid.ts';
import { roleOption } from '../roles.ts';
import { type Axis, type Ends, endsOption } from './axis.ts';

export interface CurveOptions extends ColumnOptions {
  /** A curve for each value of this column: its name, or a value for each row. */
  by?: Role;
  /** Each row's weight, likewise. */
  weights?: Role;
  /** The number of equally spaced points in the table. By default 512, or as many as the curves need. */
  size?: number;
  /** The table's first and last point. By default it holds all of the data. */
  extent?: Ends;
  /** Whether each curve ends at its own data, instead of sharing one grid. `false` by default. */
  trim?: boolean;
}

export const curveOptions = {
  ...selectOptions,
  by: roleOption,
  weights: roleOption,
  size: v.optional(whole(2, MAX_GRID_SIZE)),
  extent: endsOption,
  trim: v.optional(flag),
};

/** A fitted curve. Its group is `undefined` without `by`. */
export interface FittedCurve<Model extends CurveModel = CurveModel> {
  model: Model;
  axis: Axis;
  group: Label | undefined;
  /** The number of rows behind it. */
  count: number;
}

/** The rows of one group: their columns, their weights, and their indices in the selection. */
export interface Part {
  group: Label | undefined;
  data: Table;
  weights: Float64Array | undefined;
  rows?: Int32Array;
}

export const nameOfRole = (given: Role, option: string) => (typeof given === 'string' ? given : option);

/** Splits columns by group, in the groups' order. Bad cells are refused first, while their rows are known. */
export function splitByGroup(rows: Selection, data: Table, { by, weights: role }: CurveOptions): Part[] {
  const weights = role === undefined ? undefined : rows.numbers(role);
  if (weights) totalWeight(weights, nameOfRole(role as Role, 'weights'));
  for (const [j, column] of data.columns.entries()) requireFinite(column, data.names[j]);
  if (by === undefined) return [{ group: undefined, data, weights }];
  const labels = encodeLabels(rows.labels(by), data.rowCount);
  requireFewGroups(labels.classes.length);
  return rowsByClass(labels).map((own, code) => ({
    group: labels.classes[code],
    data: data.take(own),
    weights: weights && gather(weights, own),
    rows: own,
  }));
}

export function requireFewGroups(count: number): void {
  if (count > MOST_GROUPS)
    throw new KernelkitError(
      'limit-exceeded',
      `Option by has over ${MOST_GROUPS} different values. Choose a column of groups.`,
    );
}

/** `Column "mass", group "Adelie"`: how a message names some curves of one column. */
export function curveName(column: string, ...groups: (Label | undefined)[]): string {
  const which = groups[0] === undefined ? '' : `, group${groups.length > 1 ? 's' : ''} ${showAll(groups)}`;
  return `Column ${show(column)}${which}`;
}

/** Each of the models' warnings once: with its groups if it is of one column, and otherwise with its columns. */
export function warningsOf(curves: readonly FittedCurve[]): string[] {
  return Array.from(new Set(curves.flatMap(({ model }) => model.warnings)), (warning) => {
    if (curves.length === 1) return warning;
    const own = curves.filter(({ model }) => model.warnings.includes(warning));
    const columns = [...new Set(own.map(({ axis }) => axis.name))];
    const groups = own.map(({ group }) => group);
    return `${columns.length > 1 ? `Columns ${showAll(columns)}` : curveName(columns[0], ...groups)}: ${warning}`;
  });
}
