import { extentAlong } from '../../analysis/curves/table.ts';
import { planSmoothOf, type SmoothOptions, smoothSelection } from '../../analysis/smooth.ts';
import { smoother } from '../../smoothing/estimators.ts';
import { bandOptions, smootherOptions } from '../../smoothing/smoother.ts';
import { defineCommand } from '../framework/command.ts';
import { flag, withDefault } from '../framework/flags.ts';
import { aligned, brief, counted } from '../framework/messages.ts';
import { methodFlags } from '../framework/method-flags.ts';
import { bandwidthOf, curveFlags, outputFlags, saveCurve } from '../smoothing/curves.ts';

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
    columns: flag.names('the column of x, or of x and y', 'X[,Y]'),
    ...methodFlags([smoother]),
    degree: flag.value<0 | 1>(
      '0|1',
      withDefault('1 fits local lines and 0 local means', smootherOptions.degree),
    ),
    level: flag.number(withDefault("the band's confidence", bandOptions.level)),
    fitted: flag.switch("write the file's own rows with the curve at each, instead of a grid"),
    ...curveFlags,
  },
  flags: { target: flag.text('NAME', 'the column of y'), ...outputFlags },
  async run(context) {
    const options: SmoothOptions = context.options;
    const sheet = await context.read();
    const rows = context.select(sheet, smoothSelection(sheet, context.flags.target, options));
    const plan = planSmoothOf(rows, context.flags.target, options);
    const { target, curves, level, table, decisions, warnings } = await context.run(plan);
    context.decide(decisions);
    context.warn(...warnings);
    await saveCurve(context, curves);
    const { by } = context.options;
    const [{ axis }] = curves;
    const view = { by, level, target, extent: extentAlong(axis, options) };
    await context.plot((plots) => plots.plotSmoother(curves, view));
    await context.write(table);
    const facts = curves.map(({ model, group, count }) => ({
      group,
      count,
      bandwidth: model.bandwidth / axis.unit,
    }));
    const outliers = curves.reduce((sum, { model }) => sum + model.outlierCount, 0);
    const lines = curves.map((curve) => [String(curve.group), String(curve.count), bandwidthOf(curve)]);
    context.report(
      { rows: rows.data.rowCount, x: axis.name, y: target, outliers, curves: facts },
      `Smoothed ${target} against ${axis.name}, with a ${brief(100 * level)}% band${options.robust ? `, giving no weight to ${counted(outliers, 'outlier')}` : ''}.`,
      ...aligned(
        [[by ?? '', 'rows', 'bandwidth'], ...lines].map((row) => row.slice(by === undefined ? 1 : 0)),
      ),
    );
  },
});
