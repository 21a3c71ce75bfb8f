import { describe, expect, it } from 'vitest';
import { expectClose } from '../../../test/support/expect.ts';
import { createRandom } from '../../core/random.ts';
import { select } from '../../schema/select.ts';
import { readRecording, writeRecording } from './files.ts';
import { toSignals } from './sheet.ts';

const random = createRandom(1);
const channel = (label, rate, seconds = 2) => ({
  label,
  rate,
  unit: 'µV',
  samples: new Float64Array(rate * seconds).map(random.normal),
});
const through = async (recording, format) => readRecording(await writeRecording(recording, format));
const samplesOf = ({ channels }) => channels.map(({ samples }) => samples);
const annotations = [
  { onset: 0.25, duration: 0.5, text: 'blink é' },
  { onset: 1.5, text: 'tone' },
];

/** A plain EDF file by the specification: one signal, in two records of two samples. */
function handMadeEdf(records = '2') {
  const fields = [
    ['0', 8],
    ['P', 80],
    ['R', 80],
    ['02.03.04', 8],
    ['05.06.07', 8],
    ['512', 8],
    ['', 44],
    [records, 8],
    ['0.5', 8],
    ['1', 4],
    ['EEG Cz', 16],
    ['cup', 80],
    ['uV', 8],
    ['-10', 8],
    ['30', 8],
    ['-100', 8],
    ['100', 8],
    ['HP', 80],
    ['2', 8],
    ['', 32],
  ];
  const header = fields.map(([text, length]) => text.padEnd(length)).join('');
  return Buffer.concat([Buffer.from(header), Buffer.from(Int16Array.of(-100, 0, 50, 300).buffer)]);
}

describe('EDF and BDF', () => {
  it('reads a file by the specification, and writes the same bytes', async () => {
    const recording = await readRecording(handMadeEdf());
    expect(recording.channels).toMatchObject([
      { label: 'EEG Cz', unit: 'uV', rate: 4, samples: Float64Array.of(-10, 10, 20, 70) },
    ]);
    expect(Buffer.from(await writeRecording(recording, 'edf'))).toEqual(handMadeEdf());
    expect(await readRecording(handMadeEdf('-1'))).toEqual(recording);
    await expect(readRecording(handMadeEdf('1'))).rejects.toThrow(/holds 2 records/);
  });

  it.each([
    ['edf', 2e-4],
    ['bdf', 1e-6],
  ])('keeps labels, units, rates, codes and annotations in %s', async (format, absolute) => {
    const status = { label: 'Status', rate: 100, samples: new Float64Array(200).with(7, 65_280) };
    const given = { channels: [channel('a', 100), channel('slow', 10), status], annotations };
    const first = await through(given, format);
    expect(first).toMatchObject({
      channels: [{ label: 'a', unit: 'µV', rate: 100 }, { rate: 10 }, status],
      annotations,
    });
    expectClose(samplesOf(first), samplesOf(given), { absolute });
    expect(await through(first, format)).toEqual(first);
  });

  it.each([1e-9, 1, 1e12])('widens a range in place of clipping, at a scale of %d', async (scale) => {
    const recording = await readRecording(handMadeEdf());
    const samples = Float64Array.of(-7.7e3, 0.1, 3.3, 5.1e4).map((value) => value * scale);
    const { edf, ...bare } = recording.channels[0];
    const channels = [{ ...bare, ...(scale >= 1 && { edf }), samples }];
    expectClose(samplesOf(await through({ ...recording, channels }, 'edf')), samples, { absolute: scale });
  });

  it('keeps the pauses of a discontinuous recording', async () => {
    const recording = await readRecording(handMadeEdf());
    const paused = await through({ ...recording, edf: { ...recording.edf, recordOnsets: [0, 10] } }, 'edf');
    expect([...toSignals(paused).sheet.field('time').numbers()]).toEqual([0, 0.25, 10, 10.25]);
  });

  it('marks the padding of a last record, and refuses what the format cannot hold', async () => {
    const odd = await through({ channels: [channel('a', 256, 257 / 256)], annotations: [] }, 'edf');
    expect(odd.annotations).toEqual([{ onset: 257 / 256, duration: 255 / 256, text: 'Padding' }]);
    const write = (changes) =>
      writeRecording({ channels: [{ ...channel('a', 2, 1), ...changes }], annotations: [] }, 'edf');
    await expect(write({ label: 'a label of twenty-six letters' })).rejects.toThrow(/16 Latin characters/);
    await expect(write({ label: 'Status', samples: Float64Array.of(0, 1e6) })).rejects.toThrow(/Write BDF/);
    await expect(write({ samples: Float64Array.of(0, Number.NaN) })).rejects.toThrow(/Row 2 of column "a"/);
  });
});

describe('WAV', () => {
  const quiet = (label) => ({
    label,
    rate: 44_100,
    samples: new Float64Array(301).map(() => random.uniform() - 0.5),
  });
  const wav = {
    channelMask: 0,
    chunks: [{ id: 'LIST', body: new TextEncoder().encode('INFOINAM\x03\0\0\0Hi\0') }],
  };

  it.each(['8', '16', '24', '32', '32f', '64'])(
    'keeps samples, labels and tags at a depth of %s',
    async (bitDepth) => {
      for (const labels of [['a<b'], ['left', 'right', 'rear']]) {
        const given = {
          channels: labels.map(quiet),
          annotations: [{ onset: 13 / 44_100, text: 'click' }],
          wav: { ...wav, bitDepth },
        };
        const first = await through(given, 'wav');
        expect(first).toMatchObject({
          channels: labels.map((label) => ({ label, rate: 44_100 })),
          wav: { bitDepth, chunks: expect.arrayContaining(wav.chunks) },
        });
        expectClose(samplesOf(first), samplesOf(given), {
          absolute: Math.max(1e-7, 2 ** -Number.parseInt(bitDepth, 10)),
        });
        expectClose(first.annotations[0].onset, 13 / 44_100, { relative: 1e-12 });
        expect(await through(first, 'wav')).toEqual(first);
      }
    },
  );

  it('turns to floats in place of clipping', async () => {
    const given = { channels: [channel('a', 100)], annotations, wav: { ...wav, bitDepth: '16' } };
    const loud = await through(given, 'wav');
    expect(loud).toMatchObject({ annotations, wav: { bitDepth: '32f' } });
    expectClose(samplesOf(loud), samplesOf(given), { relative: 1e-7 });
  });
});

it.each(['edf', 'bdf', 'wav'])(
  'refuses a %s file that is cut short anywhere, and a damaged one in words',
  async (format) => {
    const bytes = await writeRecording(
      { channels: [channel('a', 20), channel('b', 20)], annotations },
      format,
    );
    for (let length = 8; length < bytes.length - 1; length += 5)
      await expect(readRecording(bytes.subarray(0, length), 'r')).rejects.toThrow(/^r is cut short[^\n]*$/);
    for (let trial = 0; trial < 400; trial++) {
      const outcome = readRecording(bytes.with(random.index(bytes.length), random.index(256))).then(
        () => 'read',
        (error) => error.code ?? error.stack,
      );
      expect(await outcome).toMatch(/^(?:read|invalid-file)$/);
    }
  },
);

describe('toSignals', () => {
  const recording = {
    channels: [channel('a', 100), channel('Resp', 10), channel('a', 100), channel('Status', 100)],
    annotations,
  };

  it('refuses channels at different rates by name', () => {
    expect(() => toSignals(recording)).toThrow(/"a", "a_2" at 100 Hz; "Resp" at 10 Hz/);
    expect(toSignals(recording, { columns: ['resp'] }).sheet.names).toEqual(['time', 'Resp']);
  });

  it('puts changed columns back among the other channels', () => {
    const { sheet, update } = toSignals(recording, { exclude: ['Resp'] });
    expect([sheet.names, select(sheet).unused]).toEqual([
      ['time', 'a', 'a_2', 'Status'],
      [{ name: 'Status', reason: 'trigger' }],
    ]);
    const zeros = new Float64Array(200);
    expect(update(sheet.replace({ a_2: zeros }).drop(['a']).append({ ic1: zeros })).channels).toEqual([
      recording.channels[1],
      { ...recording.channels[2], samples: zeros },
      recording.channels[3],
      { label: 'ic1', rate: 100, samples: zeros },
    ]);
  });
});
