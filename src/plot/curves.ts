// What the pictures of densities and smoothers share.

import { toDigits } from '../core/errors.ts';
import type { Label } from '../core/labels.ts';
import { gather } from '../core/table.ts';
import { type CurveModel, DAY } from '../smoothing/curve-points.ts';
import type { Interval } from '../smoothing/density/input.ts';
import { byGroup, COLORS, groupColors } from './theme.ts';
import { thinLine } from './thin.ts';

/** One of several curves in a figure, and the group of rows that it was fitted to. */
export interface Curve<Model> {
  model: Model;
  group?: Label;
}

export interface CurvePlotOptions {
  /** The title of the groups' legend. None by default. */
  by?: string;
  /** The names of the columns that hold milliseconds since 1970, to be shown as dates. None by default. */
  dates?: readonly string[];
  /** The ends of the horizontal axis. By default it holds the data, but for very long tails. */
  extent?: Interval;
}

export const nameOf = ({ model }: Curve<CurveModel>) => model.columns.names[0];
export const percent = (share: number) => `${toDigits(100 * share, 4)}%`;

export function within([low, high]: Interval, [least, most]: Interval): Interval {
  return [Math.min(most, Math.max(low, least)), Math.max(least, Math.min(high, most))];
}

export function thinned(x: Float64Array, y: Float64Array, most?: number) {
  const rows = thinLine(y, most);
  return { rows, x: gather(x, rows), y: gather(y, rows) };
}

export function colorOf({ group }: Curve<CurveModel>, count: number) {
  return group === undefined ? COLORS.blue : byGroup(Array(count).fill(String(group)));
}

export function groupLegend(curves: readonly Curve<CurveModel>[], { by }: CurvePlotOptions) {
  return curves[0].group === undefined
    ? undefined
    : groupColors(new Set(curves.map(({ group }) => String(group))), by);
}

export function bandwidthCaption(
  curves: readonly Curve<CurveModel>[],
  { dates }: CurvePlotOptions,
  adjust = 1,
): string | undefined {
  if (curves.length > 1) return undefined;
  const dated = dates?.includes(nameOf(curves[0]));
  return `Bandwidth ${toDigits((adjust * curves[0].model.bandwidth) / (dated ? DAY : 1))}${dated ? ' days' : ''}`;
}

/** The options of an axis along a column, of which the share `hidden` lies outside `domain`. */
export function axisOf(name: string, domain: Interval, hidden: number, dated = false) {
  return {
    label: hidden ? `${name} (the outer ${percent(toDigits(hidden, 1))} is cut off)` : name,
    domain,
    type: dated ? ('utc' as const) : ('linear' as const),
    // In full, such numbers would run into each other.
    tickFormat: !dated && domain[1] - domain[0] >= 1e7 ? 's' : undefined,
  };
}
