/**
 * Work that can be done in any thread. `prepare` runs once in each thread that takes part, and gives the
 * function that does one piece. What goes in and comes out must survive a structured clone.
 */
export interface Task<Shared = never, Piece = never, Result = unknown> {
  /** The key that a worker finds the task by. */
  name: string;
  prepare(shared: Shared): (piece: Piece) => Result;
  /**
   * Whether one piece plainly takes a good part of a second. A pool then shares the pieces out at once.
   * Otherwise it first times one, which wastes much of the gain if there are only a few.
   */
  isLong?(shared: Shared): boolean;
}

/** Independent pieces of one task, of about equal cost. */
export interface Batch {
  task: Task;
  shared: unknown;
  pieces: readonly unknown[];
}

/** How far a sequential stage of a long job has come. */
export interface Progress {
  stage: string;
  /** From 0 to 1. */
  fraction: number;
}

/**
 * A long job, written once for both ways of running it: `runPlan` does its batches in this thread,
 * and a worker pool shares them out. It may yield {@link Progress} too, where a pool reports or cancels.
 * An error in a batch is thrown where the plan yielded it.
 */
export type Plan<Result> = Generator<Batch | Progress, Result, unknown[] | undefined>;

/** Within a plan, `yield* inPieces(…)` gives each piece's result, in the order of the pieces. */
export function* inPieces<Shared, Piece, Result>(
  task: Task<Shared, Piece, Result>,
  shared: Shared,
  pieces: readonly Piece[],
): Plan<Result[]> {
  return (yield { task, shared, pieces }) as Result[];
}

/** Runs a plan to its end in this thread. */
export function runPlan<Result>(plan: Plan<Result>): Result {
  let step = plan.next();
  while (!step.done) {
    let results: unknown[] | undefined;
    try {
      if ('task' in step.value) results = runBatch(step.value);
    } catch (error) {
      step = plan.throw(error);
      continue;
    }
    step = plan.next(results);
  }
  return step.value;
}

function runBatch({ task, shared, pieces }: Batch): unknown[] {
  const run = task.prepare(shared as never);
  return pieces.map((piece) => run(piece as never));
}
