// A recording as a table, and back.
import { KernelkitError, showAll, toDigits } from '../../core/errors.ts';
import { Table } from '../../core/table.ts';
import { Sheet, toSheet } from '../../schema/sheet.ts';
import { badFile } from '../limits.ts';
import { type Source, wholeBytes } from '../source.ts';
import { readRecording } from './files.ts';
import { type Channel, isTrigger, type Recording } from './recording.ts';

/** The channels of a recording that share one rate. */
export interface Signals {
  /** The time in seconds, and then each of those channels. Triggers are set aside. */
  sheet: Sheet;
  /** The name of the column of times. */
  time: string;
  rate: number;
  /** The recording after the sheet's columns have been changed, dropped or added to. Other channels stay. */
  update(sheet: Sheet): Recording;
}

export interface SignalsOptions {
  /** What messages call the recording. */
  name?: string;
  /** Channels that must be in the table. They settle its rate, as leaving out the others does. */
  columns?: readonly string[];
  exclude?: readonly string[];
}

/**
 * Lays the channels of a recording side by side. Channels at different rates are refused by name.
 *
 * @example const { sheet, update } = toSignals(recording); update(sheet.replace(model.remove(sheet, ['ic1'])))
 */
export function toSignals(
  recording: Recording,
  { name = 'the recording', columns, exclude }: SignalsOptions = {},
): Signals {
  // Labels may repeat, and a sheet numbers those that do. Its rows are left out, since lengths differ.
  const labels = [...recording.channels.map(({ label }, j) => label || `channel${j + 1}`), 'time'];
  const heads = labels.reduce(
    (sheet, label) => sheet.append({ [label]: [] }),
    new Sheet([], { source: name }),
  );
  const byName = new Map(recording.channels.map((channel, j) => [heads.names[j], channel]));
  const time = heads.names[byName.size];
  const [wanted, unwanted] = [columns, exclude].map((names) => names?.map((each) => heads.field(each).name));
  const chosen = [...byName].filter(
    ([key, { label }]) => (wanted ? wanted.includes(key) : !isTrigger(label)) && !unwanted?.includes(key),
  );
  const rate = commonRate(chosen, name);
  const inTable = new Map([...byName].filter(([, channel]) => channel.rate === rate));
  const samples = [...inTable.values()].map((channel) => channel.samples);
  const table = new Table(
    [timesOf(recording, rate, samples[0].length), ...samples],
    [time, ...inTable.keys()],
  );
  const others = [...byName.keys()].filter((key) => !inTable.has(key));
  const notes =
    others.length > 0
      ? [`Not at ${toDigits(rate, 6)} Hz, and so kept only in an EDF or BDF output: ${showAll(others)}.`]
      : [];
  const fields = toSheet(table).fields.map((field) =>
    isTrigger(field.name) ? field.with({ aside: 'trigger' }) : field,
  );
  return {
    sheet: new Sheet(fields, { source: name, notes }),
    time,
    rate,
    update(sheet) {
      const kept = [...byName].flatMap(([key, channel]) => {
        if (!inTable.has(key)) return [channel];
        return sheet.names.includes(key) ? [{ ...channel, samples: sheet.field(key).numbers() }] : [];
      });
      return { ...recording, channels: [...kept, ...channelsOf(sheet, rate, table.names)] };
    },
  };
}

/** A sheet's columns as channels, but for some. */
export function channelsOf(
  { fields }: Sheet,
  rate: number,
  without: readonly (string | undefined)[],
): Channel[] {
  return fields
    .filter(({ name }) => !without.includes(name))
    .map((field) => ({ label: field.name, rate, samples: field.numbers() }));
}

function commonRate(channels: readonly [string, Channel][], name: string): number {
  const rates = [...new Set(channels.map(([, { rate }]) => rate))];
  if (rates.length === 1) return rates[0];
  if (rates.length === 0) throw badFile(`There are no channels to use in ${name}.`);
  const groups = rates.map((rate) => {
    const names = channels.filter(([, channel]) => channel.rate === rate).map(([key]) => key);
    return `${showAll(names)} at ${toDigits(rate, 6)} Hz`;
  });
  throw new KernelkitError(
    'invalid-file',
    `${name} has ${groups.join('; ')}. Only the commands ica and apply can choose among them: give them option columns.`,
  );
}

function timesOf({ edf }: Recording, rate: number, count: number): Float64Array {
  const onsets = edf?.recordOnsets ?? [0];
  const length = count / onsets.length;
  // Counted in samples, so that a time is the nearest double to its decimal.
  return new Float64Array(count).map(
    (_, row) => (onsets[Math.floor(row / length)] * rate + (row % length)) / rate,
  );
}

/** The reader of recordings, for commands that take any table. */
export async function* readRecordingSheet(source: Source, { name }: { name: string }): AsyncGenerator<Sheet> {
  yield toSignals(await readRecording(await wholeBytes(source, name), name), { name }).sheet;
}
