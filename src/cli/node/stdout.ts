import type { Contents } from '../../io/node/outputs.ts';
import { fileError } from '../../io/node/system-errors.ts';
import { recycle } from '../../io/recycle.ts';
import { clearProgress } from './progress.ts';

/** Writes to standard output no faster than it is read. If the reader goes away, the rest is dropped. */
export async function print(contents: Contents): Promise<void> {
  const whole = typeof contents === 'string' || contents instanceof Uint8Array;
  for await (const chunk of whole ? [contents] : contents) {
    if (process.stdout.isTTY) clearProgress();
    const error = await new Promise<NodeJS.ErrnoException | null | undefined>((done) =>
      process.stdout.write(chunk, done),
    );
    if (error?.code === 'EPIPE' || error?.code === 'ERR_STREAM_DESTROYED') return;
    if (error) throw fileError(error, 'write', 'to standard output');
    if (typeof chunk !== 'string') recycle(chunk);
  }
}
