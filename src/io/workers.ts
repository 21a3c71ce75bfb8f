// How readers and writers hand blocks of a file to other threads. A block's result depends on nothing but the block,
// so the bytes are the same whichever thread takes it.
import type { Task } from '../core/plan.ts';

/** A task whose pieces are blocks, and share nothing. */
export type BlockTask<Input, Output> = Task<undefined, Input, Output>;

export const blockTask = <Input, Output>(
  name: string,
  run: (input: Input) => Output,
): BlockTask<Input, Output> => ({
  name,
  prepare: () => run,
});

/** A block that has been offered to the workers. */
export interface Offered<Output> {
  result(): Output | Promise<Output>;
  /** Says that the result is no longer wanted. */
  withdraw(): void;
}

/** The threads that may take blocks. `parallel/block-workers.ts` makes them. */
export interface BlockWorkers {
  /** How many blocks should be on offer beyond the one that is needed next. */
  readonly lookAhead: number;
  offer<Input, Output>(task: BlockTask<Input, Output>, input: Input): Offered<Output>;
}

const THIS_THREAD: BlockWorkers = {
  lookAhead: 0,
  offer: (task, input) => ({ result: () => task.prepare(undefined)(input), withdraw() {} }),
};

/**
 * Gives each item, in order, with a function that gives the task's result for it, if `inputOf` had an input. The
 * workers start on later items meanwhile. A failure to get an item is thrown only after the items before it.
 */
export async function* withResults<Item, Input, Output>(
  items: AsyncIterable<Item>,
  task: BlockTask<Input, Output>,
  inputOf: (item: Item) => Input | undefined,
  workers = THIS_THREAD,
): AsyncGenerator<[Item, Offered<Output> | undefined]> {
  const queue: [Item, Offered<Output> | undefined][] = [];
  async function* drainTo(length: number) {
    for (; queue.length > length; queue.shift()?.[1]?.withdraw()) yield queue[0];
  }
  try {
    for await (const item of items) {
      const input = inputOf(item);
      queue.push([item, input && workers.offer(task, input)]);
      yield* drainTo(workers.lookAhead);
    }
  } catch (error) {
    yield* drainTo(0);
    throw error;
  }
  yield* drainTo(0);
}

/** The task's result for each input, in order. */
export async function* resultsOf<Input, Output>(
  inputs: AsyncIterable<Input>,
  task: BlockTask<Input, Output>,
  workers?: BlockWorkers,
): AsyncGenerator<Output> {
  for await (const [, offered] of withResults(inputs, task, (input) => input, workers))
    yield (offered as Offered<Output>).result();
}
