import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { concatBytes, fullChunks, type Source, sourceOfBytes, sourceOfRanges } from '../source.ts';
import { readRange } from './inputs.ts';
import { nextTurn } from './next-turn.ts';
import { fileError } from './system-errors.ts';

const HELD_CHUNKS = 16;

/** A source that can be read more than once. What comes down a pipe is kept: in memory or, if long, on disk. */
export async function replayable(source: Source): Promise<Source> {
  if (source.ranges) return source;
  const chunks = fullChunks(source.chunks());
  const held: Uint8Array[] = [];
  while (held.length < HELD_CHUNKS) {
    const { done, value } = await chunks.next();
    if (done) return { ...source, ...sourceOfBytes(concatBytes(held)) };
    held.push(value);
  }
  const { mkdtemp, open, rm } = await import('node:fs/promises');
  try {
    const folder = await mkdtemp(join(tmpdir(), 'kernelkit-'));
    const file = await open(join(folder, 'input'), 'wx+');
    // A file without a name lasts while it is open, and no longer, however the process ends.
    await rm(folder, { recursive: true });
    for (const part of [held, chunks]) for await (const chunk of part) await file.writeFile(chunk);
    const { size } = await file.stat();
    return {
      ...source,
      ...sourceOfRanges({
        size,
        read: (start, end) => nextTurn().then(() => readRange(file.fd, start, end, 'The copy of the input')),
      }),
    };
  } catch (error) {
    throw fileError(error, 'write', `a copy of the input to ${tmpdir()}`);
  }
}
