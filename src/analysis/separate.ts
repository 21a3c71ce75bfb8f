import * as v from 'valibot';
import type { Data } from '../core/columns.ts';
import type { Decision } from '../core/decisions.ts';
import { show } from '../core/errors.ts';
import { parseOptions } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import type { IcaModel } from '../pursuit/ica/model.ts';
import { type IcaOptions, icaOptions, planIca } from '../pursuit/ica.ts';
import { type ColumnOptions, type Selection, select, selectOptions } from '../schema/select.ts';
import { toSheet } from '../schema/sheet.ts';
import { findAxes } from '../schema/structure.ts';
import { decisionsOf } from './decisions.ts';

export interface SeparateOptions extends IcaOptions, ColumnOptions {
  /** The column of times, which is no channel. Default: one that rises in even steps, if there is one. */
  time?: string;
  /** A column of labels, which is no channel. Default: none. */
  target?: string;
}

export interface Separation {
  model: IcaModel;
  /** The channels and the complete rows. It puts results back beside the other columns. */
  selection: Selection;
  time: string | undefined;
  decisions: Decision[];
}

const name = v.optional(v.string());
const separateOptions = { ...selectOptions, ...icaOptions, time: name, target: name };

/**
 * Chooses the channels of any table, and finds their independent sources.
 *
 * @example const { model } = separate(recording); model.remove(recording, ['ic1'])
 */
export function separate(data: Data, options?: SeparateOptions): Separation {
  return runPlan(planSeparation(data, options));
}

export function* planSeparation(data: Data, options: SeparateOptions = {}): Plan<Separation> {
  const {
    columns,
    exclude,
    types,
    target,
    time: given,
    ...settings
  } = parseOptions(separateOptions, options);
  const sheet = toSheet(data);
  const time = given ?? (columns ? undefined : findAxes(sheet).find((axis) => axis.even)?.name);
  const selection = select(sheet, {
    columns,
    exclude,
    types,
    target,
    roles: [time],
    measurements: true,
    complete: true,
  });
  const model = yield* planIca(selection.data, settings);
  const reasons =
    time && !given
      ? { time: `Took ${show(time)} as the clock. To make it a channel, name it in option columns.` }
      : undefined;
  const chosen = { ...settings, components: model.components.length, time, target };
  return {
    model,
    selection,
    time,
    decisions: [...selection.decisions, ...decisionsOf(chosen, options, reasons)],
  };
}
