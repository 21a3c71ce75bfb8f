import { KernelkitError } from '../core/errors.ts';
import { adopt, recycle } from '../io/recycle.ts';
import { type BlockTask, type BlockWorkers, blockTask, type Offered } from '../io/workers.ts';
import { byteLengthOf, type Carried, gathered } from './buffers.ts';
import type { Reply, Spawn, Thread } from './messages.ts';
import { workerFailure } from './serve.ts';

/** Workers repay their start on this much input. Measured on two cores: CSV of 34 MB lost 8%, and of 71 MB gained 7%. */
const LONG_BYTES = 64e6;
/** Where the size is not known, they start after as many blocks as that much input has, read twice. */
const BLOCKS_ALONE = 128;
/** A worker holds this many blocks, which last it through the 20 ms for which a fit may keep this thread busy. */
const BLOCKS_HELD = 8;
/** This thread's own share of the work is about a third, so more workers than this would only wait for it. */
const MOST_WORKERS = 3;
/** The blocks of a wide table are large, so fewer are on offer: no more than these bytes, which twelve usual ones take. */
const BYTES_AHEAD = 12 * 2 ** 20;

interface Block {
  task: BlockTask<unknown, unknown>;
  input: unknown;
  outcome?: { result: unknown } | { error: unknown };
}

/** A worker, with the blocks that it has been sent, in order. It has none until it has said that it is ready. */
interface Worker {
  thread: Thread;
  blocks?: Block[];
}

export interface SharedBlocks extends BlockWorkers {
  /** Tells of a file that is about to be read. */
  expect(bytes: number): void;
}

/**
 * Shares the blocks of files among this thread and up to `threads` − 1 workers. Workers take the blocks on offer
 * in order. This thread takes one only when it would otherwise wait, so the load balances itself.
 *
 * @param nextTurn Waits until the messages that have come are delivered.
 */
export function shareBlocks(
  spawn: () => Promise<Spawn>,
  threads: number,
  nextTurn: () => Promise<unknown>,
): SharedBlocks {
  const workers: Worker[] = [];
  const waiting = new Set<Block>();
  let [offered, expected] = [0, 0];
  let started = false;
  let latest: unknown;
  let failure: KernelkitError | undefined;
  let wake = () => {};

  function fail(cause: string): void {
    failure = workerFailure(cause);
    wake();
  }

  async function startAll(): Promise<void> {
    started = true;
    const spawnOne = await spawn();
    while (workers.length < Math.min(threads - 1, MOST_WORKERS)) start(spawnOne);
  }

  function start(spawnOne: Spawn): void {
    const worker: Worker = {
      thread: spawnOne((reply) => {
        const block = worker.blocks?.shift();
        if (block) block.outcome = outcomeOf(reply);
        worker.blocks ??= [];
        feed();
        wake();
      }, fail),
    };
    worker.thread.keepAlive?.(false);
    workers.push(worker);
  }

  function feed(): void {
    for (const { thread, blocks } of workers) {
      for (const block of waiting) {
        if (!blocks || blocks.length >= BLOCKS_HELD) break;
        const piece = gathered(block.input);
        thread.send({ task: block.task.name, shared: undefined });
        thread.send({ piece }, [piece.carrier.buffer as ArrayBuffer]);
        blocks.push(block);
        waiting.delete(block);
      }
      thread.keepAlive?.(!!blocks?.length);
    }
  }

  function runHere(block: Block): void {
    waiting.delete(block);
    try {
      block.outcome = { result: block.task.prepare(undefined)(block.input) };
    } catch (error) {
      block.outcome = { error };
    }
  }

  async function resultOf(block: Block): Promise<unknown> {
    while (!block.outcome) {
      await nextTurn();
      if (failure) throw failure;
      if (block.outcome) break;
      if (waiting.size > 0) runHere(waiting.has(block) ? block : [...waiting][0]);
      else await new Promise<void>((resolve) => (wake = resolve));
    }
    if ('error' in block.outcome) throw block.outcome.error;
    return block.outcome.result;
  }

  return {
    get lookAhead() {
      return workers.length && Math.min(1.5 * BLOCKS_HELD, Math.ceil(BYTES_AHEAD / byteLengthOf(latest)));
    },
    expect(bytes) {
      expected += bytes;
    },
    offer<Input, Output>(task: BlockTask<Input, Output>, input: Input): Offered<Output> {
      if (!started && (++offered >= BLOCKS_ALONE || expected >= LONG_BYTES))
        startAll().catch((error) => fail(error.message));
      latest = input;
      const block = { task, input } as Block;
      waiting.add(block);
      feed();
      return { result: () => resultOf(block) as Promise<Output>, withdraw: () => waiting.delete(block) };
    },
  };
}

function outcomeOf(reply: Reply): Block['outcome'] {
  if ('refusal' in reply)
    return { error: new KernelkitError(reply.refusal.code, reply.refusal.message, reply.refusal) };
  const { value, carrier } = reply.result as Carried<unknown>;
  if (value === carrier) adopt(carrier);
  else recycle(adopt(carrier));
  return { result: value };
}

/**
 * A task as a worker does it. One buffer goes back for each that comes, so that neither thread needs new ones: the
 * bytes that were written, or else the input's.
 */
export function carried<Input, Output>(
  task: BlockTask<Input, Output>,
): BlockTask<Carried<Input>, Carried<Output>> {
  return blockTask(task.name, ({ value: input, carrier }) => {
    const value = task.prepare(undefined)(input);
    if (!(value instanceof Uint8Array)) return { value, carrier };
    recycle(adopt(carrier));
    return { value, carrier: value };
  });
}
