import { expect, it } from 'vitest';
import { KernelkitError } from '../core/errors.ts';
import { nextTurn } from '../io/node/next-turn.ts';
import { borrow, recycle } from '../io/recycle.ts';
import { blockTask, resultsOf } from '../io/workers.ts';
import { carried, shareBlocks } from './block-workers.ts';
import { largeBuffersIn } from './buffers.ts';
import { serve } from './serve.ts';

/** Fills a block with its one value, and refuses 255. */
const fill = blockTask('fill', ({ values: [value] }) => {
  if (value === 255) throw new KernelkitError('invalid-file', 'A bad block.');
  return borrow(200_000).fill(value);
});

/** Workers in this thread, whose messages are cloned and delivered later, as real ones are. */
function fakeWorkers({ diesAfter = Infinity, bytes = 1e9 } = {}) {
  const counts = { started: 0, replies: 0 };
  const spawn = (onReply, onFailure) => {
    const later = (deliver) => (message, transfer) =>
      setImmediate(deliver, structuredClone(message, { transfer }));
    const handle = serve([carried(fill)], (reply) =>
      ++counts.replies > diesAfter
        ? onFailure('it ran out of memory')
        : later(onReply)(reply, largeBuffersIn(reply)),
    );
    counts.started++;
    setImmediate(onReply, { result: undefined });
    return { send: later(handle), stop() {} };
  };
  const workers = shareBlocks(async () => spawn, 3, nextTurn);
  workers.expect(bytes);
  return { counts, workers };
}

async function filled(values, workers, seen = []) {
  async function* inputs() {
    for (const value of values) {
      if (value instanceof Error) throw value;
      yield { values: Int32Array.of(0, value).subarray(1) };
    }
  }
  for await (const bytes of resultsOf(inputs(), fill, workers)) {
    seen.push(bytes[0] === bytes.at(-1) ? bytes[0] : -1);
    recycle(bytes);
  }
  return seen;
}

const upTo = (count) => Array.from({ length: count }, (_, i) => i);

it('gives results in order, from the workers and from this thread', async () => {
  const { counts, workers } = fakeWorkers();
  expect(await filled(upTo(200), workers)).toEqual(upTo(200));
  expect(counts.started).toBe(2);
  expect(counts.replies).toBeGreaterThan(50);
});

it('starts workers for input of no known size only once it has proved long', async () => {
  const { counts, workers } = fakeWorkers({ bytes: 0 });
  await filled(upTo(100), workers);
  expect(counts.started).toBe(0);
  await filled(upTo(100), workers);
  expect(counts.started).toBe(2);
});

it.each([255, new Error('A bad block.')])(
  'fails only after the blocks before the failure: %s',
  async (bad) => {
    const seen = [];
    await expect(filled([...upTo(100), bad, ...upTo(20)], fakeWorkers().workers, seen)).rejects.toThrow(
      'A bad block.',
    );
    expect(seen).toEqual(upTo(100));
  },
);

it('says so if a worker dies', async () => {
  await expect(filled(upTo(200), fakeWorkers({ diesAfter: 20 }).workers)).rejects.toMatchObject({
    code: 'worker-failed',
  });
});
