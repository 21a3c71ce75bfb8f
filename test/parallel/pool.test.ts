import { afterEach, expect, it, vi } from 'vitest';
import { inPieces } from '../../src/core/plan.ts';
import { nodeThreads } from '../../src/parallel/node-thread.ts';
import { openRunner } from '../../src/parallel/runner.ts';

const task = { name: 'act', prepare: (factor) => (piece) => piece * factor };
const act = (...pieces) => inPieces(task, 10, pieces);
let pool;

function open(options = { eager: true }, script = './unruly-worker.js', tasks = [task]) {
  const spawn = vi.fn(nodeThreads(new URL(script, import.meta.url)));
  pool = openRunner(spawn, 2, options, () => tasks);
  return spawn;
}

afterEach(() => pool.close());

it('gives results in order to calls that overlap, and reports progress up to 1', async () => {
  const spawn = open();
  const fractions = [];
  const onProgress = ({ fraction }) => fractions.push(fraction);
  const results = await Promise.all([
    pool.run(act(1, 2, 3, 4), { onProgress }),
    pool.run(act(5)),
    pool.run(act()),
  ]);
  expect(results).toEqual([[10, 20, 30, 40], [50], []]);
  expect(fractions).toEqual([0, 0.25, 0.5, 0.75, 1]);
  expect(spawn).toHaveBeenCalledTimes(2);
});

it('starts no worker for a small job', async () => {
  const spawn = open({});
  expect(await pool.run(act(1, 2, 3))).toEqual([10, 20, 30]);
  expect(spawn).not.toHaveBeenCalled();
});

it('hands a batch over once its first piece proves slow', async () => {
  const slow = {
    name: 'act',
    prepare: () => () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500),
  };
  open({}, undefined, [slow]);
  expect(await pool.run(inPieces(slow, 10, [1, 2, 3, 4, 5]))).toEqual(['timed-out', 20, 30, 40, 50]);
});

it.each([
  ['throw', /no such thing/],
  ['exit', /code 3/],
  ['unclonable', /could not be cloned/],
])('rejects when a worker does this: %s, and then works again', async (piece, message) => {
  open();
  const failure = { code: 'worker-failed', message: expect.stringMatching(message) };
  await expect(pool.run(act('block', piece))).rejects.toMatchObject(failure);
  expect(await pool.run(act(1, 2))).toEqual([10, 20]);
});

it('rejects when the worker cannot load', async () => {
  open(undefined, './absent.js');
  await expect(pool.run(act(1))).rejects.toMatchObject({ code: 'worker-failed' });
});

it('cancels a running call, a waiting one and one that has not begun', async () => {
  open();
  const running = pool.run(act('block', 'block'), { signal: AbortSignal.timeout(200) });
  const waiting = pool.run(act(1), { signal: AbortSignal.timeout(10) });
  const next = pool.run(act(2));
  await expect(waiting).rejects.toMatchObject({ name: 'TimeoutError' });
  await expect(running).rejects.toMatchObject({ name: 'TimeoutError' });
  expect(await next).toEqual([20]);
  await expect(pool.run(act(1), { signal: AbortSignal.abort('enough') })).rejects.toBe('enough');
});

it('cancels a plan that runs in this thread, and lets it clean up', async () => {
  open();
  const cleanUp = vi.fn();
  function* endless() {
    try {
      for (;;) yield { stage: 'spinning', fraction: 0.5 };
    } finally {
      cleanUp();
    }
  }
  await expect(pool.run(endless(), { signal: AbortSignal.timeout(5) })).rejects.toThrow();
  expect(cleanUp).toHaveBeenCalled();
});

it('rejects running calls when it is closed, or when onProgress throws', async () => {
  open();
  const running = pool.run(act('block'));
  setTimeout(pool.close, 20);
  await expect(running).rejects.toMatchObject({ name: 'AbortError' });
  const onProgress = ({ fraction }) => expect(fraction).toBe(0);
  await expect(pool.run(act(1, 2), { onProgress })).rejects.toThrow(/to be/);
});
