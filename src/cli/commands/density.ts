import { KernelkitError } from '../../core/errors.ts';
import { BANDWIDTH_RULES, type BandwidthRule } from '../../smoothing/bandwidth.ts';
import type { DensityModel } from '../../smoothing/density.ts';
import { defineCommand } from '../framework/command.ts';
import { flag, shared, toFlagName } from '../framework/flags.ts';
import { aligned, listed } from '../framework/messages.ts';
import { scan } from '../input/scan.ts';
import {
  type Fitted,
  givenExtent,
  gridsOf,
  groupFlags,
  saveCurves,
  shapeFlags,
  stackCurves,
} from '../smoothing/curves.ts';
import { fitDensities } from '../smoothing/fit-densities.ts';
import { writeJointDensity } from '../smoothing/joint-density.ts';

/** The summary lists the modes that stand out by this share of the highest peak. */
const PROMINENCE = 0.05;

export default defineCommand({
  summary: 'Estimate the density of each numeric column, by group if asked',
  description: 'Writes the curves as a table of points. Files of any size are streamed.',
  examples: [
    'kernelkit density geyser.csv --columns eruptions --plot eruptions.svg',
    'kernelkit density penguins.csv --columns mass --by species --trim',
    'kernelkit density part-*.csv.gz --columns price --bounds 0,inf --model price.json',
    'kernelkit density geyser.csv --columns eruptions,waiting --joint --plot joint.svg',
  ],
  options: {
    bandwidth: flag.value<number | BandwidthRule>(
      'NUMBER|RULE',
      `the kernel's standard deviation (for dates, in days or as 12h), or one of ${BANDWIDTH_RULES.join(', ')} (default: the first)`,
    ),
    ...shapeFlags,
  },
  flags: {
    columns: shared.columns,
    target: { ...shared.target, help: 'a column to leave out' },
    bounds: flag.text('LOW,HIGH', 'limits that the values cannot pass, such as 0,inf'),
    counts: flag.switch('the weights count repeats of each row'),
    joint: flag.switch('the density of two columns together; --extent then takes four numbers'),
    ...groupFlags,
  },
  async run(context) {
    const { by, weights, bounds, counts, trim, joint } = context.flags;
    const { bandwidth, adjust } = context.options;
    if (counts && weights === undefined)
      throw new KernelkitError('invalid-option', '--counts needs --weights, the column of counts.');
    if (joint) {
      const given = { ...context.flags, ...context.options };
      const stray = ['by', 'bounds', 'trim', 'model', 'kernel'].find((key) => key in given);
      if (stray) throw new KernelkitError('invalid-option', `--joint does not take ${toFlagName(stray)}.`);
      return writeJointDensity(context, { bandwidth, adjust, counts });
    }
    const input = await scan(context, { roles: [by, weights], complete: 'roles' });
    const curves = await fitDensities(context, input, (axis) => ({
      ...context.options,
      counts,
      bandwidth: axis.bandwidth(bandwidth),
      bounds: bounds === undefined ? undefined : axis.interval('bounds', bounds),
    }));
    await saveCurves(context, curves);
    const grids = gridsOf(context, curves);
    const dates = curves.filter(({ axis }) => axis.dated).map(({ axis }) => axis.name);
    const extent = givenExtent(context, curves[0].axis);
    await context.plot((plots) => plots.plotDensity(curves, { by, trim, dates, extent }));
    const densities = curves.map(({ model, axis }, k) => ({
      density: model.pdf(grids[k]).map((density) => density * axis.unit),
    }));
    await context.write(stackCurves(curves, grids, by, densities));
    const { facts, lines } = summarise(curves, by);
    context.report({ rows: input.rowCount, curves: facts }, ...lines);
  },
});

function summarise(curves: readonly Fitted<DensityModel>[], by: string | undefined) {
  const modes = curves.map(({ model }) => Array.from(model.modes({ prominence: PROMINENCE })));
  const facts = curves.map(({ model, axis, group, count, borrowed }, k) => ({
    column: axis.name,
    group,
    count,
    bandwidth: model.bandwidth / axis.unit,
    borrowed,
    modes: modes[k].map((mode) => axis.cell(mode)),
  }));
  const rows = curves.map(({ model, axis, group, count }, k) => [
    axis.name,
    ...(by === undefined ? [] : [String(group)]),
    String(count),
    axis.length(model.bandwidth),
    listed(
      modes[k].map((mode) => axis.place(mode, model.bandwidth)),
      6,
    ),
  ]);
  return {
    facts,
    lines: aligned([
      ['column', ...(by === undefined ? [] : [by]), 'values', 'bandwidth', 'main modes'],
      ...rows,
    ]),
  };
}
