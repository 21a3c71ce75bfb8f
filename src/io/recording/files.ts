import { KernelkitError } from '../../core/errors.ts';
import { optionError } from '../../core/options.ts';
import { badFile } from '../limits.ts';
import { type Recording, requireSamples } from './recording.ts';

const RECORDING_FORMATS = ['wav', 'edf', 'bdf'] as const;
export type RecordingFormat = (typeof RECORDING_FORMATS)[number];

/**
 * Reads a WAV, EDF or BDF file. The format is told from the contents, and `name` is what errors call the file.
 *
 * @example const { channels, annotations } = await readRecording(await file.bytes(), file.name)
 */
export async function readRecording(bytes: Uint8Array, name = 'the file'): Promise<Recording> {
  const head = String.fromCharCode(...bytes.subarray(0, 8));
  if (head.startsWith('RIFF')) return (await import('./wav.ts')).readWav(bytes, name);
  if (/^(?:0 {7}|\xffBIOSEMI)/.test(head)) return (await import('./read-edf.ts')).readEdf(bytes, name);
  throw badFile(`${name} does not start as a WAV, EDF or BDF recording does.`);
}

/** The contents of a file that holds a recording. Samples that were read from that format come back unchanged. */
export async function writeRecording(recording: Recording, format: RecordingFormat): Promise<Uint8Array> {
  if (!RECORDING_FORMATS.includes(format))
    throw optionError('format', RECORDING_FORMATS.join(' or '), format);
  if (
    !(
      recording.channels.length > 0 &&
      recording.channels.every(({ samples, rate }) => samples.length > 0 && rate > 0 && rate < Infinity)
    )
  )
    throw new KernelkitError(
      'invalid-data',
      'A recording needs channels, each with samples and a positive rate.',
    );
  recording.channels.forEach(requireSamples);
  if (format === 'wav') return (await import('./wav.ts')).writeWav(recording);
  return (await import('./write-edf.ts')).writeEdf(recording, format);
}
