import { KernelkitError, show } from '../../core/errors.ts';
import { extentOf } from '../../numeric/moments.ts';
import {
  BLOCK_BYTES,
  DURATION,
  EDF_FORMATS,
  END_LIST,
  END_TEXT,
  FILE_FIELDS,
  SIGNAL_FIELDS,
} from './edf-fields.ts';
import {
  type Annotation,
  type Calibration,
  type Channel,
  type EdfHeader,
  isTrigger,
  type Recording,
} from './recording.ts';

/** The characters of a number in the header. */
const DIGITS = 8;
/** How EDF+ says that the patient and the date are not known. */
const UNKNOWN = {
  patient: 'X X X X',
  recording: 'Startdate X X X X',
  startDate: '01.01.85',
  startTime: '00.00.00',
};
/** A number this close to a whole one differs from it only by the rounding of doubles. */
const ROUNDING = 1e-6;

const isWhole = (value: number) => Math.abs(value - Math.round(value)) < ROUNDING;

/** Nothing is clipped: a channel that has outgrown its range gets a wider one. */
export function writeEdf(
  { channels, annotations, edf }: Recording,
  format: keyof typeof EDF_FORMATS,
): Uint8Array {
  const { version, bytes: width } = EDF_FORMATS[format];
  const header = edf ?? { ...UNKNOWN, recordDuration: durationFor(channels), recordOnsets: [] };
  const { recordDuration } = header;
  const lengths = channels.map(({ label, rate }) => {
    if (Math.abs(Math.round(rate * recordDuration) / recordDuration / rate - 1) < ROUNDING)
      return Math.round(rate * recordDuration);
    throw unwritable(
      `Records of ${recordDuration} s cannot hold ${show(label)}, at ${rate} Hz. Resample it.`,
    );
  });
  const records = Math.max(1, ...channels.map(({ samples }, j) => Math.ceil(samples.length / lengths[j])));
  const end = Math.min(...channels.map(({ samples, rate }) => samples.length / rate));
  const padded = channels.some(({ samples }, j) => samples.length < records * lengths[j]);
  const events = padded
    ? [...annotations, { onset: end, duration: records * recordDuration - end, text: 'Padding' }]
    : annotations;
  const onsets = Array.from(
    { length: records },
    (_, record) => header.recordOnsets?.[record] ?? record * recordDuration,
  );
  const lists = header.recordOnsets || events.length > 0 ? encodeAnnotations(events, onsets) : [];
  const calibrations = channels.map((channel) => calibrate(channel, 2 ** (8 * width - 1)));
  const signals = channels.map(({ label, unit, edf }, j) => ({
    label,
    unit,
    ...edf,
    ...calibrations[j],
    samples: lengths[j],
  }));
  const listLength = Math.ceil(lists.reduce((most, { length }) => Math.max(most, length), 0) / width);
  const kind = format.toUpperCase();
  const notes = {
    label: `${kind} Annotations`,
    physical: [-1, 1],
    digital: fullRange(2 ** (8 * width - 1)),
    samples: listLength,
  };
  const all = listLength ? [...signals, notes] : signals;
  const isContinuous = onsets.every(
    (onset, record) => Math.abs(onset - onsets[0] - record * recordDuration) < ROUNDING,
  );
  const start = BLOCK_BYTES * (1 + all.length);
  const bytes = new Uint8Array(start + records * width * all.reduce((sum, { samples }) => sum + samples, 0));
  writeFields(bytes, FILE_FIELDS, [
    {
      ...(listLength ? asPlus(header) : header),
      version,
      headerBytes: start,
      reserved: listLength ? `${kind}+${isContinuous ? 'C' : 'D'}` : format === 'bdf' ? '24BIT' : '',
      records,
      signals: all.length,
    },
  ]);
  writeFields(
    bytes.subarray(BLOCK_BYTES),
    SIGNAL_FIELDS,
    all.map(({ physical: [physicalMin, physicalMax], digital: [digitalMin, digitalMax], ...rest }) => ({
      ...rest,
      physicalMin,
      physicalMax,
      digitalMin,
      digitalMax,
    })),
  );
  const toDigital = calibrations.map(digitiser);
  for (let record = 0, at = start; record < records; record++) {
    for (const [j, { samples }] of channels.entries()) {
      for (let i = record * lengths[j]; i < (record + 1) * lengths[j]; i++) {
        const value = Math.round(toDigital[j](samples[Math.min(i, samples.length - 1)]));
        for (let k = 0; k < width; k++) bytes[at++] = value >> (8 * k);
      }
    }
    if (listLength) bytes.set(lists[record], at);
    at += width * listLength;
  }
  return bytes;
}

const unwritable = (message: string) => new KernelkitError('invalid-data', message);

/** EDF+ wants its own subfields before any free text. */
function asPlus(header: EdfHeader): EdfHeader {
  if (header.recordOnsets) return header;
  const [patient, recording] = (['patient', 'recording'] as const).map((field) =>
    `${UNKNOWN[field]} ${header[field]}`.slice(0, FILE_FIELDS[field]),
  );
  return { ...header, patient, recording };
}

/** The longest record of up to a second that divides the samples evenly, or else about a second. */
function durationFor(channels: readonly Channel[]): number {
  const { rate, samples } = channels[0];
  if (channels.some((channel) => channel.rate !== rate)) return 1;
  const rounded = (length: number) => Number((length / rate).toFixed(DIGITS).slice(0, DIGITS));
  for (let length = Math.ceil(rate); length > 0; length--) {
    if (samples.length % length === 0 && Math.abs((rounded(length) * rate) / length - 1) < ROUNDING / 2)
      return rounded(length);
  }
  return rounded(Math.ceil(rate));
}

const fullRange = (limit: number) => [-limit, limit - 1] as const;

function digitiser({ physical, digital }: Calibration): (value: number) => number {
  const steps = (digital[1] - digital[0]) / (physical[1] - physical[0]);
  return (value) => digital[0] + (value - physical[0]) * steps;
}

/** The channel's own calibration if it still serves, or one that is exact for codes, or else the finest. */
function calibrate({ label, samples, edf }: Channel, limit: number): Calibration {
  const digital = fullRange(limit);
  const isStorable = (value: number) => value > -limit - 0.5 && value < limit - 0.5;
  if (edf?.digital.every(isStorable)) {
    const toDigital = digitiser(edf);
    // Recorders store values beyond the range that they declare, and those stay as they were.
    const fits = (value: number) =>
      (value > edf.digital[0] - 0.5 && value < edf.digital[1] + 0.5) || (isWhole(value) && isStorable(value));
    if (samples.every((value) => fits(toDigital(value))))
      return { physical: edf.physical, digital: edf.digital };
  }
  const { min, max } = extentOf(samples);
  if (samples.every(Number.isInteger) && max - min < 2 * limit) {
    const shift = isStorable(min) && isStorable(max) ? 0 : min + limit;
    const physical = [shift - limit, shift + limit - 1] as const;
    if (physical.every((end) => numberText(end).length <= DIGITS)) return { physical, digital };
  }
  if (isTrigger(label))
    throw unwritable(
      `The codes of channel ${show(label)} do not fit in ${Math.log2(2 * limit)} bits. Write BDF or a table.`,
    );
  return { physical: [roundedOut(min, -1), roundedOut(max, 1)], digital };
}

/** A number beyond this one, in the given direction, that the header has room for. */
function roundedOut(value: number, direction: number): number {
  for (let digits = DIGITS; ; digits--) {
    const step = 10 ** (Math.floor(Math.log10(Math.abs(value) || 1)) + 1 - digits);
    const end = Number((value + direction * step).toPrecision(digits));
    if (numberText(end).length <= DIGITS || digits === 1) return end;
  }
}

function numberText(value: number): string {
  const forms = [
    String(value),
    String(value).replace(/^(-?)0\./, '$1.'),
    value.toExponential().replace('+', ''),
  ];
  return forms.find(({ length }) => length <= DIGITS) ?? forms[0];
}

function writeFields(
  bytes: Uint8Array,
  fields: Record<string, number>,
  items: readonly Record<string, unknown>[],
): void {
  let at = 0;
  for (const [field, length] of Object.entries(fields)) {
    for (const { [field]: value = '' } of items) {
      const text = typeof value === 'number' ? numberText(value) : String(value);
      if (text.length > length || /[^\0-\xff]/.test(text))
        throw unwritable(
          `The ${field} ${show(text)} does not fit in the ${length} Latin characters that EDF gives it. Change it, or write a table.`,
        );
      for (const character of text.padEnd(length)) bytes[at++] = character.charCodeAt(0);
    }
  }
}

/** Each record's start, and an equal share of the annotations: EDF+ lets any record hold any of them. */
function encodeAnnotations(annotations: readonly Annotation[], onsets: readonly number[]): Uint8Array[] {
  const share = Math.ceil(annotations.length / onsets.length);
  const seconds = (value: number) => value.toFixed(9).replace(/\.?0*$/, '');
  const encode = ({ onset, duration, text }: Annotation) =>
    [
      `${onset < 0 ? '' : '+'}${seconds(onset)}${duration === undefined ? '' : DURATION + seconds(duration)}`,
      text.replace(/[^\t\n\r\P{Cc}]/gu, ' '),
      END_LIST,
    ].join(END_TEXT);
  return onsets.map((onset, record) =>
    new TextEncoder().encode(
      [{ onset, text: '' }, ...annotations.slice(record * share, (record + 1) * share)].map(encode).join(''),
    ),
  );
}
