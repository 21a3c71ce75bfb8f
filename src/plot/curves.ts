// What the pictures of densities and smoothers share.

import { DAY } from '../core/dates.ts';
import { toDigits } from '../core/errors.ts';
import type { Label } from '../core/labels.ts';
import { gather } from '../core/table.ts';
import type { CurveModel } from '../smoothing/curve-points.ts';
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
  /** The names of the columns that hold milliseconds since 1970, to be shown as dates. By default, those fitted as dates. */
  dates?: readonly string[];
  /** The ends of the horizontal axis. By default it holds the data, but for very long tails. */
  extent?: Interval;
}

export const nameOf = ({ model }: Curve<CurveModel>) => model.columns.names[0];
export const isDated = (curve: Curve<CurveModel>, { dates }: CurvePlotOptions) =>
  dates?.includes(nameOf(curve)) ?? curve.model.columns.schema?.[0].type === 'date';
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
  options: CurvePlotOptions,
  adjust = 1,
): string | undefined {
  if (curves.length > 1) return undefined;
  const { model } = curves[0];
  const dated = isDated(curves[0], options);
  const warp = model.kind === 'density' ? model.warp : 'none';
  if (warp === 'log') return `Bandwidth ${toDigits(adjust * model.bandwidth)} on the log scale`;
  const width = `${readable((adjust * model.bandwidth) / (dated ? DAY : 1))}${dated ? ' days' : ''}`;
  return `Bandwidth ${width}${warp === 'kdi' ? ' where the values are densest, and more in the tails' : ''}`;
}

const readable = (value: number) =>
  value >= 1e4 && value < 1e15 ? toDigits(value).toLocaleString('en') : toDigits(value);

const compact = (tick: number) =>
  tick.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 12 });

/** The format of ticks up to this size. In full, very large or small numbers are rows of zeros that run into each other. */
export function tickFormatFor(size: number) {
  if (size >= 1e15 || size < 1e-3) return (tick: number) => (tick ? toDigits(tick, 12).toExponential() : '0');
  return size >= 1e5 ? compact : undefined;
}

/** The options of an axis along a column, of which the share `hidden` lies outside `domain`. */
export function axisOf(name: string, domain: Interval, hidden: number, dated = false) {
  return {
    label: hidden ? `${name} (the outer ${percent(toDigits(hidden, 1))} is cut off)` : name,
    domain,
    type: dated ? ('utc' as const) : ('linear' as const),
    tickFormat: dated ? undefined : tickFormatFor(domain[1] - domain[0] || 1),
  };
}

/** If the 95th percentile of a warped column is this many times its 5th, its axis is logarithmic. */
export const MOST_RATIO = 300;

/** As {@link axisOf}, with at most seven ticks, at powers of ten. */
export function logAxisOf(name: string, domain: Interval, hidden: number) {
  const [first, last] = [Math.ceil(Math.log10(domain[0])), Math.floor(Math.log10(domain[1]))];
  const step = Math.ceil((last - first + 1) / 7) || 1;
  return {
    ...axisOf(name, domain, hidden),
    type: 'log' as const,
    ticks: Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, k) =>
      Number(`1e${first + k * step}`),
    ),
    tickFormat: (tick: number) => (tick >= 1e-3 && tick < 1e15 ? compact(tick) : tick.toExponential()),
  };
}
