import { show } from '../../core/errors.ts';
import { sumOf } from '../../numeric/vectors.ts';
import { badFile } from '../limits.ts';
import {
  BLOCK_BYTES,
  DURATION,
  EDF_FORMATS,
  END_LIST,
  END_TEXT,
  FILE_FIELDS,
  SIGNAL_FIELDS,
} from './edf-fields.ts';
import type { Annotation, Channel, Recording } from './recording.ts';

type Signal = Record<keyof typeof SIGNAL_FIELDS, string>;

/** Reads EDF or BDF, with or without the plus. */
export function readEdf(bytes: Uint8Array, name: string): Recording {
  const requireBytes = (count: number) => {
    if (bytes.length < count)
      throw badFile(`${name} is cut short: it has ${bytes.length} of its ${count} bytes. Copy it again.`);
  };
  const damaged = (what: string, text: string) => badFile(`${name} is damaged: ${what} is ${show(text)}.`);
  const count = (text: string, what: string) => {
    if (/^\+?0*[1-9]\d*$/.test(text)) return Number(text);
    throw damaged(what, text);
  };
  requireBytes(BLOCK_BYTES);
  const [file] = readFields(bytes, FILE_FIELDS, 1);
  const start = BLOCK_BYTES * (1 + count(file.signals, 'its number of signals'));
  requireBytes(start);
  const signals = readFields(bytes.subarray(BLOCK_BYTES), SIGNAL_FIELDS, Number(file.signals));
  const width = EDF_FORMATS[file.version === EDF_FORMATS.bdf.version ? 'bdf' : 'edf'].bytes;
  const sizes = signals.map(
    ({ label, samples }) => width * count(samples, `the number of samples of ${show(label)}`),
  );
  const recordBytes = sumOf(sizes);
  const present = (bytes.length - start) / recordBytes;
  // A recorder leaves −1 there until it stops.
  const records =
    file.records === '-1' ? Math.max(1, Math.ceil(present)) : count(file.records, 'its number of records');
  requireBytes(start + records * recordBytes);
  if (present >= records + 1)
    throw damaged(`it holds ${Math.floor(present)} records, but their number`, file.records);
  const recordDuration = Number(file.recordDuration);

  const channels: Channel[] = [];
  const lists: Annotation[][][] = [];
  for (let j = 0, offset = start; j < signals.length; offset += sizes[j++]) {
    const part = (record: number) => bytes.subarray(offset + record * recordBytes).subarray(0, sizes[j]);
    const { label, unit, transducer, prefilter } = signals[j];
    if (/^[EB]DF Annotations$/.test(label)) {
      lists.push(Array.from({ length: records }, (_, record) => readAnnotations(part(record))));
      continue;
    }
    if (!(recordDuration > 0 && recordDuration < Infinity))
      throw damaged('the length of its records', file.recordDuration);
    const calibration = calibrationOf(signals[j]);
    if (!calibration) throw badFile(`${name} is damaged: channel ${show(label)} has no range of values.`);
    const length = sizes[j] / width;
    const samples = new Float64Array(records * length);
    for (let record = 0; record < records; record++)
      decode(part(record), width, samples.subarray(record * length));
    const { physical, digital } = calibration;
    const step = (physical[1] - physical[0]) / (digital[1] - digital[0]);
    for (let i = 0; i < samples.length; i++) samples[i] = physical[0] + (samples[i] - digital[0]) * step;
    channels.push({
      label,
      unit,
      rate: length / recordDuration,
      samples,
      edf: { ...calibration, transducer, prefilter },
    });
  }
  // The first annotation of each record has no text, and says when the record starts.
  const recordOnsets = lists[0]?.map(([first]) => first?.onset);
  const all = Array.from({ length: records }, (_, record) => lists.flatMap((list) => list[record])).flat();
  if ([...(recordOnsets ?? []), ...all.map(({ onset }) => onset)].some((onset) => !Number.isFinite(onset)))
    throw badFile(`${name} is damaged: a record or an annotation has no time.`);
  const { patient, recording, startDate, startTime } = file;
  return {
    channels,
    annotations: all.filter(({ text }) => text),
    edf: { patient, recording, startDate, startTime, recordDuration, recordOnsets },
  };
}

/** Each byte is taken as a character, so that a "µ" from any recorder is written back as it was. */
function readFields<Name extends string>(bytes: Uint8Array, fields: Record<Name, number>, count: number) {
  const items = Array.from({ length: count }, () => ({}) as Record<Name, string>);
  let at = 0;
  for (const [field, length] of Object.entries(fields) as [Name, number][]) {
    for (const item of items) {
      item[field] = String.fromCharCode(...bytes.subarray(at, at + length)).replace(/^ +|[ \0]+$/g, '');
      at += length;
    }
  }
  return items;
}

function calibrationOf({ physicalMin, physicalMax, digitalMin, digitalMax }: Signal) {
  const ends = [physicalMin, physicalMax, digitalMin, digitalMax].map((text) =>
    Number(text.replace(',', '.') || Number.NaN),
  );
  if (!ends.every(Number.isFinite) || ends[0] === ends[1] || ends[2] === ends[3]) return undefined;
  return { physical: [ends[0], ends[1]], digital: [ends[2], ends[3]] } as const;
}

/** Little-endian signed whole numbers of `width` bytes. */
function decode(bytes: Uint8Array, width: number, samples: Float64Array): void {
  const shift = 32 - 8 * width;
  for (let at = 0, i = 0; at < bytes.length; at += width) {
    samples[i++] = ((bytes[at] | (bytes[at + 1] << 8) | (bytes[at + width - 1] << 16)) << shift) >> shift;
  }
}

function readAnnotations(bytes: Uint8Array): Annotation[] {
  const lists = new TextDecoder().decode(bytes).split(END_LIST).filter(Boolean);
  return lists.flatMap((list) => {
    const [times, ...texts] = list.split(END_TEXT);
    const [onset, duration] = times.split(DURATION).map(Number);
    return texts
      .slice(0, Math.max(1, texts.length - 1))
      .map((text) => ({ onset, ...(duration >= 0 && { duration }), text }));
  });
}
