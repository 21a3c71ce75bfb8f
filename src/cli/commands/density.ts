import { extentAlong } from '../../analysis/curves/table.ts';
import {
  type DensityAnalysisOptions,
  type DensityCurve,
  densityScan,
  densitySelection,
} from '../../analysis/density.ts';
import { jointDensityOf, jointSelection } from '../../analysis/joint-density.ts';
import { DAY } from '../../core/dates.ts';
import { KernelkitError } from '../../core/errors.ts';
import { density } from '../../smoothing/estimators.ts';
import { defineCommand } from '../framework/command.ts';
import type { Context } from '../framework/context.ts';
import { flag, shared, toFlagName } from '../framework/flags.ts';
import { aligned, brief, counted, listed } from '../framework/messages.ts';
import { methodFlags } from '../framework/method-flags.ts';
import { scan } from '../input/scan.ts';
import { bandwidthOf, curveFlags, endsFlag, outputFlags, saveCurve } from '../smoothing/curves.ts';

const LISTED = 200;

export default defineCommand({
  summary: 'Estimate the density of each numeric column, by group if asked',
  description: 'Writes the curves as a table of points. Files of any size are streamed.',
  examples: [
    'kernelkit density geyser.csv --columns eruptions --plot eruptions.svg',
    'kernelkit density penguins.csv --columns mass --by species --trim',
    'kernelkit density wind.csv --columns direction --period 360',
    'kernelkit density geyser.csv --columns eruptions,waiting --joint --plot joint.svg',
  ],
  options: {
    columns: shared.columns,
    ...methodFlags([density]),
    bounds: endsFlag('limits that the values cannot pass, such as 0,inf'),
    ...curveFlags,
  },
  flags: {
    target: { ...shared.target, help: 'a column to leave out' },
    joint: flag.switch('the density of two columns together; --extent then takes four numbers'),
    ...outputFlags,
  },
  async run(context) {
    const options: DensityAnalysisOptions = context.options;
    if (context.flags.joint) return writeJoint(context, options);
    const input = await scan(context, densitySelection(options));
    const { curves, tables, tableCount, decisions, warnings } = await densityScan(input, options, (plan) =>
      context.run(plan),
    );
    context.decide(decisions);
    context.warn(...warnings);
    await saveCurve(context, curves);
    const { by, trim } = context.options;
    const extent = extentAlong(curves[0].axis, options);
    await context.plot((plots) => plots.plotDensity(curves, { by, trim, extent }));
    async function* batches() {
      let done = 0;
      for (const batch of tables((sentence) => context.warn(sentence))) {
        yield batch;
        context.progress('Writing the curves', ++done / tableCount);
      }
    }
    if (!context.flags.json || context.flags.output !== undefined) await context.write(batches());
    context.report({ rows: input.rowCount, curves: curves.map(factsOf) }, ...linesOf(curves, by));
  },
});

function factsOf({ model, axis, group, count, borrowed, modes }: DensityCurve) {
  const { warp, zeroShare } = model;
  const bandwidth = model.bandwidth / axis.unit;
  return {
    column: axis.name,
    group,
    count,
    bandwidth,
    warp,
    zeroShare,
    borrowed,
    modes: Array.from(modes, (mode) => axis.cell(mode)),
  };
}

function linesOf(curves: readonly DensityCurve[], by: string | undefined): string[] {
  const shown = curves.slice(0, LISTED);
  const columns: [heading: string | false | undefined, cell: (curve: DensityCurve) => string][] = [
    ['column', ({ axis }) => axis.name],
    [by, ({ group }) => String(group)],
    ['values', ({ count }) => String(count)],
    [
      shown.some(({ model }) => model.zeroShare) && 'zeros',
      ({ model }) => (model.zeroShare ? `${brief(100 * model.zeroShare, 3)}%` : ''),
    ],
    [shown.some(({ model }) => model.warp !== 'none') && 'warp', ({ model }) => model.warp],
    ['bandwidth', bandwidthOf],
    [
      'main modes',
      ({ axis, modes, widths }) =>
        listed(
          Array.from(modes, (mode, k) => placeOf(mode, widths[k], axis.dated)),
          6,
        ),
    ],
  ];
  const used = columns.filter(([heading]) => heading);
  const lines = aligned([
    used.map(([heading]) => String(heading)),
    ...shown.map((curve) => used.map(([, cell]) => cell(curve))),
  ]);
  return curves.length > LISTED ? [...lines, `--json lists the other ${curves.length - LISTED}.`] : lines;
}

/** A place, in enough digits to tell it from one `precision` away. */
function placeOf(value: number, precision: number, dated: boolean): string {
  if (dated) return new Date(value).toISOString().slice(0, precision < DAY ? 19 : 10);
  if (Math.abs(value) < precision / 100) return '0';
  return brief(value, Math.min(15, Math.max(1, Math.ceil(Math.log10(Math.abs(value) / precision)) + 2)));
}

async function writeJoint(context: Context, { extent, ...options }: DensityAnalysisOptions): Promise<void> {
  const given = { ...context.flags, ...options };
  const stray = ['by', 'bounds', 'trim', 'model', 'kernel', 'period', 'zeroInflated'].find(
    (key) => key in given,
  );
  if (stray) throw new KernelkitError('invalid-option', `--joint does not take ${toFlagName(stray)}.`);
  const rows = context.select(await context.read(), jointSelection(options));
  const placed = { ...options, extent: extent && [extent.slice(0, 2), extent.slice(2)] };
  const { grid, dated, table, decisions, warnings } = jointDensityOf(rows, placed as never);
  const { names, columns, rowCount } = rows.data;
  const { bandwidth, warp } = grid;
  context.decide(decisions);
  context.warn(...warnings);
  await context.plot((plots) => plots.plotDensity2d(grid, { names, points: columns, dated }));
  await context.write(table);
  const widths = names.map(
    (name, j) =>
      `${dated[j] ? `${brief(bandwidth[j] / DAY)} days` : brief(bandwidth[j])} for ${warp[j] === 'log' ? 'the log of ' : ''}${name}`,
  );
  context.report(
    { rows: rowCount, columns: names, bandwidth, warp },
    `Joint density of ${counted(rowCount, 'row')}, with bandwidths ${widths.join(' and ')}.`,
  );
}
