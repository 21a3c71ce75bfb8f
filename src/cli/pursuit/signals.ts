// Recordings as the input and output of `ica` and `apply`.
import type { Applier } from '../../analysis/apply.ts';
import { KernelkitError } from '../../core/errors.ts';
import type { RecordingFormat, Signals, SignalsOptions } from '../../io/recording/index.ts';
import type { Sheet } from '../../schema/sheet.ts';
import type { Context } from '../framework/context.ts';
import { isRecording } from '../input/pictures.ts';

const recordings = () => import('../../io/recording/index.ts');

/** One recording, with what is needed to write it back, or else any files as one table. */
export async function readSignals(
  context: Context,
  paths: readonly string[],
  { columns, exclude }: SignalsOptions,
): Promise<{ sheet: Sheet; signals?: Signals }> {
  const [name] = paths;
  if (paths.length > 1 && paths.some(isRecording) && isRecording(context.flags.output ?? ''))
    throw new KernelkitError(
      'invalid-option',
      'Recordings are written one at a time. Give one, or write a table.',
    );
  if (paths.length > 1 || !isRecording(name)) return { sheet: await context.read(paths) };
  const { readRecording, toSignals } = await recordings();
  const signals = toSignals(await readRecording(await context.readBytes(name), name), {
    name,
    columns,
    exclude,
  });
  context.note(...signals.sheet.notes);
  return { sheet: signals.sheet, signals };
}

/** Writes a recording if `--output` names one, and otherwise a table. `sources` have no scale of their own. */
export async function writeSignals(
  context: Context,
  sheet: Sheet,
  { time, rate, update }: Partial<Signals>,
  sources: readonly string[],
): Promise<void> {
  const { output = '' } = context.flags;
  if (!isRecording(output)) return context.write(sheet);
  if (!rate)
    throw new KernelkitError(
      'invalid-option',
      `To write ${output}, give the rows in a second with option rate.`,
    );
  const { channelsOf, toFullScale, writeRecording } = await recordings();
  const format = output.slice(-3).toLowerCase() as RecordingFormat;
  const { channels, ...rest } = update?.(sheet) ?? {
    channels: channelsOf(sheet, rate, [time]),
    annotations: [],
  };
  const audible = channels.map((channel) =>
    format === 'wav' && sources.includes(channel.label) ? toFullScale(channel) : channel,
  );
  await context.writeFile(output, await writeRecording({ ...rest, channels: audible }, format));
}

export async function applyToRecording(
  context: Context,
  paths: readonly string[],
  applier: Applier,
): Promise<void> {
  if ('inverse' in context.options && paths.some((path) => /\.wav$/i.test(path)))
    throw new KernelkitError(
      'invalid-option',
      'The sources in a WAV file have lost their scale, so option inverse cannot take them. Use option remove.',
    );
  const { columns = applier.columns.named ? applier.columns.names : undefined, exclude }: SignalsOptions =
    context.options;
  const { sheet, signals = {} } = await readSignals(context, paths, { columns, exclude });
  const output = applier.apply(sheet);
  await writeSignals(
    context,
    output,
    signals,
    output.names.filter((name) => !sheet.find(name)),
  );
}
