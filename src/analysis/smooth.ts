import * as v from 'valibot';
import type { Data } from '../core/columns.ts';
import type { Decision } from '../core/decisions.ts';
import { KernelkitError, show, showAll } from '../core/errors.ts';
import { encodeLabels } from '../core/labels.ts';
import { flag, parseOptions } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { Table } from '../core/table.ts';
import { type Role, type Selection, select } from '../schema/select.ts';
import { type Sheet, toSheet } from '../schema/sheet.ts';
import type { SmootherRule } from '../smoothing/smoother/bandwidth.ts';
import {
  type BandOptions,
  bandOptions,
  familyOf,
  fitSmoother,
  type SmootherModel,
  type SmootherOptions,
  smootherOptions,
} from '../smoothing/smoother.ts';
import { Axis, type Length, lengthOption } from './curves/axis.ts';
import {
  type CurveOptions,
  curveName,
  curveOptions,
  type FittedCurve,
  nameOfRole,
  type Part,
  splitByGroup,
  warningsOf,
} from './curves/groups.ts';
import { tableOf } from './curves/table.ts';
import { decisionsOf } from './decisions.ts';

export interface SmoothOptions
  extends CurveOptions,
    BandOptions,
    Omit<SmootherOptions, 'bandwidth' | 'weights'> {
  /** As for `fitSmoother`, but that along dates it is in days. */
  bandwidth?: Length | SmootherRule;
  /** Whether the table is the data's own rows with the curve at each, instead of a grid. `false` by default. */
  fitted?: boolean;
}

export interface SmoothAnalysis {
  /** The name of y. */
  target: string;
  /** One for each group. */
  curves: FittedCurve<SmootherModel>[];
  /** The band's confidence. */
  level: number;
  /** The points, with `fit`, `lower` and `upper`. */
  table: Sheet;
  decisions: Decision[];
  warnings: string[];
}

const entries = {
  ...smootherOptions,
  ...curveOptions,
  ...bandOptions,
  bandwidth: v.optional(lengthOption.wrapped, smootherOptions.bandwidth.default),
  fitted: v.optional(flag),
};

/**
 * Fits a curve of one column of any table against another, by group if asked. Option `columns` names x, or x and y.
 * Either may be left out if the table makes it plain: of two columns x is the first, and a lone column of dates is x.
 *
 * @example smooth(stocks, 'price', { by: 'symbol', bandwidth: '90d' }).table
 */
export function smooth(data: Data, target?: Role, options: SmoothOptions = {}): SmoothAnalysis {
  return runPlan(planSmooth(data, target, options));
}

function* planSmooth(data: Data, target?: Role, options: SmoothOptions = {}): Plan<SmoothAnalysis> {
  const sheet = toSheet(data);
  const rows = select(sheet, smoothSelection(sheet, target, options));
  const analysis = yield* planSmoothOf(rows, target, options);
  return { ...analysis, warnings: [...rows.warnings, ...analysis.warnings] };
}

/** The options of `select` for the columns of x and y. */
export function smoothSelection(sheet: Sheet, target: Role | undefined, options: SmoothOptions) {
  const { columns, exclude, types, by, weights } = parseOptions(entries, options);
  const roles = [by, weights];
  const wanted = target === undefined ? 2 : 1;
  const candidates = (counters: boolean) => {
    const { names, schema } = select(sheet, { exclude, types, target, roles, dates: true, counters });
    const dates = names.filter((_, j) => schema[j].type === 'date');
    return dates.length === 1 && !columns ? [...dates, ...(wanted === 2 ? names : [])] : names;
  };
  const named = columns?.map((name) => sheet.field(name).name) ?? [];
  let names = named.filter((name) => typeof target !== 'string' || name !== sheet.field(target).name);
  // Consecutive whole numbers, such as doses or years, are x only if nothing else is.
  for (const counters of [false, true])
    if (names.length < wanted) names = [...new Set([...named, ...candidates(counters)])];
  if (names.length === wanted)
    return { columns: [names[0]], exclude: [], types, target: target ?? names[1], roles, complete: true };
  const found = [...names, ...(target === undefined ? [] : [nameOfRole(target, 'target')])];
  const message = `A curve needs two columns, but got ${found.length === 1 ? 'only ' : ''}${showAll(found)}. Name x with option columns and y with option target.`;
  throw new KernelkitError('invalid-option', message);
}

/** As {@link smooth}, for rows that {@link smoothSelection} chose. */
export function* planSmoothOf(
  rows: Selection,
  given: Role | undefined,
  options: SmoothOptions,
): Plan<SmoothAnalysis> {
  const { columns, exclude, types, ...settings } = parseOptions(entries, options);
  const { degree, adjust, kernel, robust, level } = settings;
  const axis = new Axis(rows.field(rows.names[0]));
  const { y, target, event } = outcomeOf(rows);
  const family = familyOf(y, target, settings.family);
  const warnings: string[] = [];
  const parts = splitByGroup(
    rows,
    new Table([rows.data.columns[0], y], [axis.name, target]),
    settings,
  ).filter((part) => {
    const weightless = part.group !== undefined && part.weights?.every((weight) => weight === 0);
    if (weightless) warnings.push(`${curveName(target, part.group)} has no weight, so it has no curve.`);
    return !weightless;
  });
  if (parts.length === 0)
    throw new KernelkitError(
      'insufficient-data',
      `No row has ${show(axis.name)}, ${show(target)} and any weight.`,
    );
  const bandwidth = axis.length<SmootherRule>('bandwidth', settings.bandwidth);
  const curves: FittedCurve<SmootherModel>[] = [];
  for (const { group, data, weights } of parts) {
    yield { stage: 'Fitting curves', fraction: curves.length / parts.length };
    const x = new Table([data.columns[0]], [axis.name], rows.schema);
    const model = fitSmoother(x, data.columns[1], {
      degree,
      adjust,
      kernel,
      robust,
      bandwidth,
      family,
      weights,
    });
    curves.push({ model, axis, group, count: data.rowCount });
  }
  const bandAt = ({ model }: FittedCurve<SmootherModel>, at: Float64Array) => ({
    ...model.band(at, { level }),
  });
  const table = settings.fitted
    ? rows.append(atRows(rows, parts, (k) => bandAt(curves[k], parts[k].data.columns[0])))
    : tableOf(curves, bandAt, { ...settings, warn: (sentence) => warnings.push(sentence) });
  const logistic = `Column ${show(target)} has two outcomes, so the curve is the probability of ${show(event)}, by local logistic regression.`;
  const chosen = {
    columns: given === undefined ? [axis.name, target] : [axis.name],
    ...(types && { types }),
    ...settings,
    family,
  };
  const reasons: Record<string, string> =
    family === 'binomial' && options.family !== family ? { family: logistic } : {};
  return {
    target,
    curves,
    level,
    table,
    decisions: decisionsOf(chosen, options, reasons),
    warnings: [...warnings, ...warningsOf(curves)],
  };
}

/** The values of y. Of two classes, the second in order counts as 1. */
function outcomeOf(rows: Selection) {
  const target = rows.target ?? 'target';
  const labels = rows.field().type === 'category' ? encodeLabels(rows.labels(), rows.rows.length) : undefined;
  if (labels?.classes.length !== 2) return { y: rows.numbers(), target, event: 1 };
  return { y: Float64Array.from(labels.codes), target, event: labels.classes[1] };
}

/** Each row's place on its own group's curve. */
function atRows(
  rows: Selection,
  parts: readonly Part[],
  bandOf: (part: number) => Record<string, Float64Array>,
) {
  const all: Record<string, Float64Array> = {};
  for (const [k, { rows: own }] of parts.entries()) {
    for (const [name, values] of Object.entries(bandOf(k))) {
      all[name] ??= new Float64Array(rows.rows.length).fill(Number.NaN);
      for (let i = 0; i < values.length; i++) all[name][own ? own[i] : i] = values[i];
    }
  }
  return all;
}
