// What the commands `density` and `smooth` share.
import type { Ends } from '../../analysis/curves/axis.ts';
import type { FittedCurve } from '../../analysis/curves/groups.ts';
import { KernelkitError } from '../../core/errors.ts';
import type { Context } from '../framework/context.ts';
import { type Flag, flag, shared } from '../framework/flags.ts';
import { brief } from '../framework/messages.ts';
import { kernelFlag } from '../scaling/flags.ts';

/** Numbers or dates with commas between them. An empty one is an open side. */
export const endsFlag = (help: string): Flag<Ends> => ({
  takes: 'LOW,HIGH',
  help,
  parse: (text) => text.split(',').map((end) => (end.trim() ? flag.value('', '').parse(end.trim()) : null)),
});

export const curveFlags = {
  kernel: kernelFlag,
  by: flag.text('NAME', 'a curve for each value of this column'),
  weights: flag.text('NAME', "the column of each row's weight"),
  size: flag.number(
    'write this many equally spaced points (default: 512, or more if the curve needs them)',
    'N',
  ),
  extent: endsFlag('the first and last point (default: all of the data)'),
  trim: flag.switch("end each curve at its own group's data, instead of sharing one grid"),
  exclude: shared.exclude,
  types: shared.types,
};

export const outputFlags = { model: shared.model, plot: shared.plot };

export async function saveCurve(context: Context, curves: readonly FittedCurve[]): Promise<void> {
  if (curves.length === 1) return context.save(curves[0].model);
  if (context.flags.model === undefined) return;
  const message = `--model saves one curve, but there are ${curves.length}. Choose one column with --columns, and leave out --by.`;
  throw new KernelkitError('invalid-option', message);
}

export const bandwidthOf = ({ model, axis }: FittedCurve) =>
  brief(model.bandwidth / axis.unit) + (axis.dated ? ' days' : '');
