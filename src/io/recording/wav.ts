// WAV files. The wavefile package codes their samples and cue points, and is given no other chunk: it drops
// those that it does not know, misreads a second list, and does not pad one of odd length.
import type { WaveFile } from 'wavefile';
import { KernelkitError, show } from '../../core/errors.ts';
import { numberedNames } from '../../core/table.ts';
import { extentOf } from '../../numeric/moments.ts';
import { affine } from '../../numeric/standardize.ts';
import { badFile } from '../limits.ts';
import type { Recording } from './recording.ts';
import { type Chunk, joinChunks, numberAt, splitChunks, textAt } from './riff.ts';

/** The fields that the package leaves untyped. */
type Wave = WaveFile & {
  fmt: {
    audioFormat: number;
    numChannels: number;
    sampleRate: number;
    blockAlign: number;
    dwChannelMask: number;
    subformat: number[];
  };
  data: { chunkSize: number; samples: Uint8Array };
};

interface Cue {
  /** In milliseconds. */
  position: number;
  end?: number | null;
  label?: string;
}

/** Codes of formats. An extensible file gives its real one as its subformat, which the package ignores. */
const [PCM, FLOAT, A_LAW, MU_LAW, EXTENSIBLE] = [1, 3, 6, 7, 0xfffe];

async function createWave(): Promise<Wave> {
  // Node gets the package's CommonJS build, and a bundler its module.
  const loaded = await import('wavefile');
  return new (loaded.default ?? loaded).WaveFile() as Wave;
}

/** The stored values of silence, and of full scale above that. */
function levelsOf(bitDepth: string): { zero: number; full: number } {
  if (bitDepth === '32f' || bitDepth === '64') return { zero: 0, full: 1 };
  return { zero: bitDepth === '8' ? 128 : 0, full: 2 ** (8 * Math.ceil(Number(bitDepth) / 8) - 1) };
}

/** Field recorders name their tracks in iXML. */
function trackNames(chunks: readonly Chunk[], count: number): string[] {
  const iXml = new TextDecoder().decode(chunks.find(({ id }) => id === 'iXML')?.body);
  const names = Array.from(iXml.matchAll(/<TRACK>.{0,400}?<NAME>([^<]+)</gs), ([, name]) =>
    name.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&'),
  );
  return names.length === count ? names : numberedNames('channel', count);
}

const holdsCues = ({ id, body }: Chunk) => id === 'cue ' || (id === 'LIST' && textAt(body, 0) === 'adtl');
/** These hold the samples, or describe them and so would go stale. */
const OF_SAMPLES = ['fmt ', 'data', 'fact', 'PEAK', 'levl'];
const CUE_BYTES = 24;

export async function readWav(bytes: Uint8Array, name: string): Promise<Recording> {
  const chunks = splitChunks(bytes, name);
  const wave = await createWave();
  try {
    const coded = [
      ...['fmt ', 'data', 'cue '].map((id) => chunks.find((chunk) => chunk.id === id)),
      chunks.find((chunk) => chunk.id === 'LIST' && holdsCues(chunk)),
    ];
    if (coded[2] && CUE_BYTES * numberAt(coded[2].body, 0) > coded[2].body.length)
      throw new Error('it lacks some of its cue points');
    wave.fromBuffer(joinChunks(coded.filter((chunk) => chunk !== undefined)));
  } catch (error) {
    throw badFile(`${name} is damaged: ${(error as Error).message.replace(/\.$/, '')}.`);
  }
  const { audioFormat, subformat, numChannels, sampleRate: rate, blockAlign, dwChannelMask } = wave.fmt;
  const format = audioFormat === EXTENSIBLE ? subformat[0] : audioFormat;
  const isCompanded = audioFormat === A_LAW || audioFormat === MU_LAW;
  if (format !== PCM && format !== FLOAT && !isCompanded)
    throw badFile(`${name} is compressed (format ${format}). Save it as PCM.`);
  const width = Math.ceil(Number.parseInt(wave.bitDepth, 10) / 8);
  if (
    !(
      rate > 0 &&
      blockAlign > 0 &&
      blockAlign === width * numChannels &&
      (width <= 4 || wave.bitDepth === '64')
    ) ||
    wave.data.chunkSize % blockAlign
  )
    throw badFile(`${name} is damaged: its rate or the size of its samples is impossible.`);
  // The package includes the byte that pads a chunk to an even length.
  wave.data.samples = wave.data.samples.subarray(0, wave.data.chunkSize);
  const cues = wave.listCuePoints() as Cue[];
  const others = chunks.filter((chunk) => !OF_SAMPLES.includes(chunk.id) && !holdsCues(chunk));
  if (isCompanded) wave[audioFormat === A_LAW ? 'fromALaw' : 'fromMuLaw']();
  if (format === FLOAT && audioFormat === EXTENSIBLE) {
    wave.fmt.audioFormat = FLOAT;
    wave.fromBuffer(wave.toBuffer());
  }
  const { bitDepth } = wave;
  const { zero, full } = levelsOf(bitDepth);
  const labels = trackNames(others, numChannels);
  return {
    channels: [wave.getSamples()]
      .flat()
      .map((samples, j) => ({ label: labels[j], rate, samples: affine(samples, zero, 1 / full) })),
    annotations: cues.map(({ position, end, label }) => ({
      onset: position / 1000,
      ...(end && { duration: (end - position) / 1000 }),
      text: label ?? '',
    })),
    wav: {
      bitDepth,
      channelMask: dwChannelMask,
      chunks: others.map(({ id, body }) => ({ id, body: Uint8Array.from(body) })),
    },
  };
}

/** Nothing is clipped: samples that the file's own depth cannot hold are written as floats. */
export async function writeWav({ channels, annotations, wav }: Recording): Promise<Uint8Array> {
  const rate = Math.round(channels[0].rate);
  const odd = channels.find(
    (each) => Math.abs(each.rate / rate - 1) > 1e-6 || each.samples.length !== channels[0].samples.length,
  );
  if (odd) {
    throw new KernelkitError(
      'invalid-data',
      `The channels of a WAV file share one length and one whole rate, but ${show(odd.label)} has ${odd.samples.length} samples at ${odd.rate} Hz. Write EDF.`,
    );
  }
  const own = levelsOf(wav?.bitDepth ?? '32f');
  const fits = channels
    .map(({ samples }) => extentOf(samples))
    .every(({ min, max }) => min >= -1 && Math.round(max * own.full) < own.full);
  const bitDepth = wav && (fits || own.full === 1) ? wav.bitDepth : '32f';
  const { zero, full } = levelsOf(bitDepth);
  const stored = channels.map(({ samples }) =>
    full === 1 ? samples : samples.map((value) => Math.round(value * full) + zero),
  );
  const wave = await createWave();
  wave.fromScratch(channels.length, rate, full === 1 ? bitDepth : String(Math.log2(2 * full)), stored);
  if (full === 1 && wave.fmt.subformat.length > 0) wave.fmt.subformat[0] = FLOAT;
  if (wav) wave.fmt.dwChannelMask = wav.channelMask;
  const labels = channels.map(({ label }) => label);
  let others = wav?.chunks ?? [];
  if (trackNames(others, labels.length).join() !== labels.join())
    others = [
      ...others.filter(({ id }) => id !== 'iXML'),
      { id: 'iXML', body: new TextEncoder().encode(trackList(labels)) },
    ];
  return joinChunks([...splitChunks(wave.toBuffer()), ...(await cueChunks(annotations, rate)), ...others]);
}

async function cueChunks(annotations: Recording['annotations'], rate: number): Promise<Chunk[]> {
  const wave = await createWave();
  wave.fromScratch(1, rate, '16', []);
  for (const { onset, duration, text } of annotations) {
    // The package rounds down to a sample, so each time is put a little past its own.
    const at = (seconds: number, past: number) => (1000 * (Math.round(seconds * rate) + past)) / rate;
    wave.setCuePoint({
      position: at(Math.max(0, onset), 0.25),
      label: text,
      ...(duration && { end: at(onset + duration, 0.5) }),
    });
  }
  return splitChunks(wave.toBuffer()).filter(holdsCues);
}

function trackList(labels: readonly string[]): string {
  const tracks = labels.map((label, j) => {
    const name = label.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    return `<TRACK><CHANNEL_INDEX>${j + 1}</CHANNEL_INDEX><INTERLEAVE_INDEX>${j + 1}</INTERLEAVE_INDEX><NAME>${name}</NAME></TRACK>`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?><BWFXML><TRACK_LIST><TRACK_COUNT>${labels.length}</TRACK_COUNT>${tracks.join('')}</TRACK_LIST></BWFXML>`;
}
