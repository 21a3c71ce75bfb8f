import * as v from 'valibot';
import type { Data } from '../core/columns.ts';
import type { Decision } from '../core/decisions.ts';
import { show, showAll } from '../core/errors.ts';
import { parseOptions } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { descendingOrder, dot } from '../numeric/vectors.ts';
import type { IcaModel } from '../pursuit/ica/model.ts';
import { type IcaOptions, icaOptions, planIca } from '../pursuit/ica.ts';
import { type ColumnOptions, type Selection, select, selectOptions } from '../schema/select.ts';
import { toSheet } from '../schema/sheet.ts';
import { decisionsOf } from './decisions.ts';
import { clockStep, isMarker, rateOf } from './separate/clocks.ts';

export interface SeparateOptions extends IcaOptions, ColumnOptions {
  /** The column of times, which is no channel and gives the `rate`. Default: one that rises steadily, if any does. */
  time?: string;
  /** A column of labels, which is no channel. Default: none. */
  target?: string;
}

/** What tells a blink or a heartbeat from the other sources. */
export interface SourceSummary {
  name: string;
  /** Its share of the variance that the sources bring to the standardized channels, after any high-pass filter. */
  share: number;
  /** The three channels of which it makes up the most. */
  strongest: string[];
  negentropy: number;
}

export interface Separation {
  model: IcaModel;
  sources: SourceSummary[];
  /** The channels and the complete rows. It puts results back beside the other columns. */
  selection: Selection;
  time: string | undefined;
  /** Rows in a second, if that is known. */
  rate: number | undefined;
  decisions: Decision[];
}

const name = v.optional(v.string());
const separateOptions = { ...selectOptions, ...icaOptions, time: name, target: name };

/**
 * Chooses the channels of any table, and finds their independent sources. Clocks and triggers are no channels.
 *
 * @example const { model, sources } = separate(eeg, { highPass: 1 }); model.remove(eeg, [sources[0].name])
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
  const { selection, time, passed } = chooseChannels(data, { columns, exclude, types, target, time: given });
  const rate = settings.rate ?? (time === undefined ? undefined : rateOf(selection.field(time)));
  const model = yield* planIca(selection.data, { ...settings, rate });
  const reasons = {
    ...(time &&
      !given && {
        time: `Took ${show(time)} as the clock. To make it a channel, name it in option columns.`,
      }),
    ...(passed.length > 0 && {
      exclude: `Passed through, as clocks or triggers: ${showAll(passed)}. Option columns can change that.`,
    }),
    ...(settings.highPass &&
      !settings.rate && {
        rate: `By the clock there are ${rate} rows in a second. Option rate can change that.`,
      }),
  };
  const chosen = {
    ...settings,
    components: model.components.length,
    rate,
    time,
    target,
    exclude: [...(exclude ?? []), ...passed],
  };
  const decisions = [...selection.decisions, ...decisionsOf(chosen, options, reasons)];
  return { model, sources: summarise(model), selection, time, rate, decisions };
}

function chooseChannels(data: Data, { time: given, ...options }: Omit<SeparateOptions, keyof IcaOptions>) {
  const { sheet, names } = select(toSheet(data), { ...options, roles: [given] });
  // Named columns are channels whatever they look like.
  const candidates = options.columns ? [] : names.map((each) => sheet.field(each));
  const others = sheet.fields.filter((field) => !names.includes(field.name) && field.name !== options.target);
  const clocks = [...candidates, ...others].filter((field) => clockStep(field) !== undefined);
  const time = given ?? (clocks.find((field) => rateOf(field)) ?? clocks[0])?.name;
  const rest = candidates.filter((field) => field.name !== time);
  const markers = rest.filter(isMarker);
  // If every column holds its value, as mixtures of square waves do, they are the signal.
  const passed = rest
    .filter((field) => clocks.includes(field) || (markers.includes(field) && markers.length < rest.length))
    .map((field) => field.name);
  const exclude = [...(options.exclude ?? []), ...passed];
  const selection = select(sheet, { ...options, exclude, roles: [time], measurements: true, complete: true });
  return { selection, time, passed };
}

function summarise({ components, columns, loadings = [], negentropies }: IcaModel): SourceSummary[] {
  const total = loadings.flat().reduce((sum, loading) => sum + loading ** 2, 0);
  return loadings.map((row, k) => {
    const sizes = Float64Array.from(row, Math.abs);
    return {
      name: components[k],
      share: dot(sizes, sizes) / total,
      strongest: descendingOrder(sizes)
        .slice(0, 3)
        .map((j) => columns.names[j]),
      negentropy: negentropies[k],
    };
  });
}
