import { cellError } from '../../core/errors.ts';
import { extentOf } from '../../numeric/moments.ts';
import { affine } from '../../numeric/standardize.ts';

/** Maps stored whole numbers to values: the ends of `digital` to those of `physical`. */
export interface Calibration {
  physical: readonly [number, number];
  digital: readonly [number, number];
}

export interface Channel {
  label: string;
  /** Samples in a second. */
  rate: number;
  /** In `unit`. Those of a sound run from −1 to 1. */
  samples: Float64Array;
  unit?: string;
  /** What an EDF or BDF file says of the channel. */
  edf?: Calibration & { transducer: string; prefilter: string };
}

/** An event. Times are seconds from the start. */
export interface Annotation {
  onset: number;
  duration?: number;
  text: string;
}

/** The fields of an EDF or BDF header, as typed. */
export interface EdfHeader {
  patient: string;
  recording: string;
  startDate: string;
  startTime: string;
  /** Seconds in each data record. */
  recordDuration: number;
  /** When each record starts, in EDF+. There may be pauses between them. */
  recordOnsets?: readonly number[];
}

/** What a WAV file says besides its samples and cue points. */
export interface WavHeader {
  /** As the wavefile package names it: `'16'`, `'24'`, `'32f'`, …. */
  bitDepth: string;
  /** Which loudspeakers the channels are for. */
  channelMask: number;
  /** Its other chunks, such as tags and broadcast details, as they were. */
  chunks: readonly { id: string; body: Uint8Array }[];
}

/** Signals in time, with all that is needed to write them back as they came. */
export interface Recording {
  channels: readonly Channel[];
  annotations: readonly Annotation[];
  edf?: EdfHeader;
  wav?: WavHeader;
}

/** Refuses a channel with a gap, which no format of recording can hold. */
export function requireSamples({ label, samples }: Channel): void {
  const row = samples.findIndex((value) => !Number.isFinite(value));
  if (row >= 0)
    throw cellError(
      'missing-value',
      row,
      label,
      'has no value, but a recording cannot have gaps. Write a table.',
    );
}

/** EDF has no field for a channel's type, so BioSemi, Neuromag and EEGLAB mark their event codes by these labels. */
export function isTrigger(label: string): boolean {
  return /^(?:status|trig(?:ger)?s?|sti|events?|markers?)[ _]?\d*$/i.test(label);
}

/** A sound may peak at −1 dB, which leaves room for the overshoot of a converter (EBU R 128). */
const PEAK = 10 ** (-1 / 20);

/** A channel as loud as a WAV file can play it without clipping. */
export function toFullScale(channel: Channel): Channel {
  const { min, max } = extentOf(channel.samples);
  return { ...channel, samples: affine(channel.samples, 0, PEAK / (Math.max(-min, max) || 1)) };
}
