import { KernelkitError, show, showAll } from '../../core/errors.ts';
import { Table } from '../../core/table.ts';
import { chooseFields } from '../../schema/choose.ts';
import type { Field } from '../../schema/field.ts';
import type { Selection } from '../../schema/select.ts';
import type { Sheet } from '../../schema/sheet.ts';
import type { SmootherRule } from '../../smoothing/smoother/bandwidth.ts';
import { type Band, type BandOptions, fitSmoother, type SmootherModel } from '../../smoothing/smoother.ts';
import { defineCommand } from '../framework/command.ts';
import { flag } from '../framework/flags.ts';
import { aligned, brief } from '../framework/messages.ts';
import { Axis } from '../smoothing/axis.ts';
import {
  type CurveContext,
  curveName,
  type Fitted,
  givenExtent,
  gridsOf,
  groupFlags,
  type Part,
  saveCurves,
  shapeFlags,
  splitByGroup,
  stackCurves,
} from '../smoothing/curves.ts';

export default defineCommand({
  summary: 'Fit a smooth curve of one column against another, with a confidence band',
  description:
    'Writes the curve as a table of points. x may be dates. In a file of two columns, x is the first.',
  examples: [
    'kernelkit smooth crash.csv --columns time --target acceleration --plot crash.svg',
    'kernelkit smooth stocks.csv --columns date --target price --by symbol --trim',
    'kernelkit smooth weather.csv --columns date --target temperature --bandwidth 14d --fitted',
  ],
  options: {
    bandwidth: flag.value<number | SmootherRule>(
      'NUMBER|RULE',
      "the kernel's standard deviation (for dates, in days or as 12h), leave-one-out (the default) or plug-in",
    ),
    degree: flag.value<0 | 1>('0|1', '1 fits local lines and 0 local means (default: 1)'),
    ...shapeFlags,
  },
  flags: {
    columns: flag.names('the column of x, or of x and y', 'X[,Y]'),
    target: flag.text('NAME', 'the column of y'),
    level: flag.number("the band's confidence (default: 0.95)"),
    fitted: flag.switch("write the file's own rows with the curve at each, instead of a grid"),
    ...groupFlags,
  },
  async run(context) {
    const { by, level, fitted } = context.flags;
    const { axis, target, parts, rowCount, rows } = await readParts(context, fitted);
    const options = { ...context.options, bandwidth: axis.bandwidth(context.options.bandwidth) };
    const curves = parts.map(({ group, data, weights }) => {
      const model = fitSmoother({ [axis.name]: data.columns[0] }, data.columns[1], { ...options, weights });
      return { model, axis, group, count: data.rowCount };
    });
    await saveCurves(context, curves);
    const view = {
      by,
      level,
      target,
      dates: axis.dated ? [axis.name] : [],
      extent: givenExtent(context, axis),
    };
    await context.plot((plots) => plots.plotSmoother(curves, view));
    if (rows) await context.write(rows.append({ ...atRows(rows, parts, curves, { level }) }));
    else {
      const grids = gridsOf(context, curves);
      await context.write(
        stackCurves(
          curves,
          grids,
          by,
          curves.map(({ model }, k) => ({ ...model.band(grids[k], { level }) })),
        ),
      );
    }
    const table = curves.map(({ model, group, count }) => [
      String(group),
      String(count),
      axis.length(model.bandwidth),
    ]);
    context.report(
      {
        rows: rowCount,
        x: axis.name,
        y: target,
        curves: curves.map(({ model, group, count }) => ({
          group,
          count,
          bandwidth: model.bandwidth / axis.unit,
        })),
      },
      `Smoothed ${target} against ${axis.name}, with a ${brief(100 * (level ?? 0.95))}% band.`,
      ...aligned(
        [[by ?? '', 'rows', 'bandwidth'], ...table].map((row) => row.slice(by === undefined ? 1 : 0)),
      ),
    );
  },
});

/** The x and y of each group. The file's own rows take far more memory, so they are let go unless they are wanted. */
async function readParts(context: CurveContext, keepRows: boolean | undefined) {
  const { by, weights } = context.flags;
  const sheet = await context.read();
  const [x, y] = chooseAxes(context, sheet);
  const axis = new Axis(x);
  const rows = context.select(sheet, {
    columns: [x.name],
    exclude: [],
    target: y.name,
    roles: [by, weights],
    complete: true,
  });
  const parts = splitByGroup(
    context,
    rows,
    new Table([rows.data.columns[0], rows.numbers()], [x.name, y.name]),
  ).filter((part) => {
    if (by === undefined || !part.weights || part.weights.some(Boolean)) return true;
    context.warn(`${curveName(y.name, part.group)} has no weight, so it has no curve.`);
    return false;
  });
  if (parts.length === 0)
    throw new KernelkitError(
      'insufficient-data',
      `No row has both ${show(x.name)} and ${show(y.name)}${by || weights ? ', with a group and a weight where those are asked for' : ''}.`,
    );
  context.rows = undefined;
  return { axis, target: y.name, parts, rowCount: rows.data.rowCount, rows: keepRows ? rows : undefined };
}

/** The columns of x and y. Whichever the flags leave open must be plain from the file. */
function chooseAxes({ flags }: CurveContext, sheet: Sheet): Field[] {
  const { columns, exclude, target, by, weights } = flags;
  const choose = (named: string[] | undefined) =>
    chooseFields(sheet, { columns: named, exclude, target, roles: [by, weights], dates: true });
  let fields = choose(columns);
  const dates = fields.filter(({ type }) => type === 'date');
  if (!columns && dates.length === 1)
    fields = target ? dates : [...dates, ...fields.filter((field) => field !== dates[0])];
  if (target !== undefined) fields.push(sheet.field(target));
  else if (columns && fields.length === 1) fields = [...new Set([...fields, ...choose(undefined)])];
  if (fields.length === 2) return fields;
  const found =
    fields.length === 1 ? `only ${show(fields[0].name)}` : showAll(fields.map(({ name }) => name));
  throw new KernelkitError(
    'invalid-option',
    `A curve needs two columns, but got ${found}. Name x with --columns and y with --target.`,
  );
}

/** Each row's place on its own group's curve. */
function atRows(rows: Selection, parts: Part[], curves: Fitted<SmootherModel>[], options: BandOptions): Band {
  const empty = () => new Float64Array(rows.data.rowCount).fill(Number.NaN);
  const all = { fit: empty(), lower: empty(), upper: empty() };
  for (const [k, { data, rows: own }] of parts.entries()) {
    const band = curves[k].model.band(data.columns[0], options);
    for (const key of ['fit', 'lower', 'upper'] as const) {
      for (let i = 0; i < data.rowCount; i++) all[key][own ? own[i] : i] = band[key][i];
    }
  }
  return all;
}
