import type { Batch, Plan, Progress, Task } from '../core/plan.ts';
import { paceAfter, type Trial, workersAreFaster } from './cost-model.ts';
import type { WorkerPool } from './worker-pool.ts';

export interface RunOptions {
  /** Cancels the job: its promise rejects with the signal's reason, and its workers are stopped. */
  signal?: AbortSignal;
  /** Told how far the job's current stage has come. */
  onProgress?: (progress: Progress) => void;
}

/** The workers that a plan may use, and when. */
export interface Executor {
  workers: WorkerPool;
  threads: number;
  /** The tasks that its workers know. Asked for late, since they bring in most of the library. */
  tasks(): readonly Task[] | Promise<readonly Task[]>;
  /** Whether to use them even where they would not be faster. */
  eager: boolean;
}

/** Work in the calling thread stops for events at the first chance after this many milliseconds. */
const TIME_SLICE = 40;

/** Runs a plan, doing each batch in this thread until it proves long enough to share out. */
export async function runShared<Result>(
  plan: Plan<Result>,
  { workers, threads, tasks, eager }: Executor,
  signal: AbortSignal,
  onProgress: RunOptions['onProgress'],
): Promise<Result> {
  let sliceStart = performance.now();
  async function yieldToEvents() {
    if (performance.now() - sliceStart > TIME_SLICE) {
      await new Promise((resolve) => setTimeout(resolve));
      sliceStart = performance.now();
    }
    signal.throwIfAborted();
  }

  async function runBatch(batch: Batch, stage: string): Promise<unknown[]> {
    const { task, shared, pieces } = batch;
    const results: unknown[] = [];
    const trial: Trial = { done: 0, pace: 0, lastResult: undefined };
    const count = () => {
      trial.done++;
      onProgress?.({ stage, fraction: trial.done / pieces.length });
    };
    let run: ((piece: never) => unknown) | undefined;
    onProgress?.({ stage, fraction: 0 });
    while (trial.done < pieces.length) {
      const worthwhile = eager || workersAreFaster(batch, trial, threads, workers.started);
      if (worthwhile && (await tasks()).includes(task)) {
        run = undefined;
        return results.concat(
          await workers.run({ ...batch, pieces: pieces.slice(trial.done) }, signal, count),
        );
      }
      await yieldToEvents();
      run ??= task.prepare(shared as never);
      const start = performance.now();
      trial.lastResult = run(pieces[trial.done] as never);
      trial.pace = paceAfter(trial, performance.now() - start);
      results.push(trial.lastResult);
      count();
    }
    return results;
  }

  signal.throwIfAborted();
  try {
    // A stage that a plan announces at 0, just before a batch, names that batch.
    let announced: string | undefined;
    let step = plan.next();
    while (!step.done) {
      const { value } = step;
      let results: unknown[] | undefined;
      try {
        if ('task' in value) results = await runBatch(value, announced ?? value.task.name);
      } catch (error) {
        signal.throwIfAborted();
        step = plan.throw(error);
        continue;
      }
      announced = 'task' in value || value.fraction > 0 ? undefined : value.stage;
      if (!('task' in value)) onProgress?.(value);
      await yieldToEvents();
      step = plan.next(results);
    }
    return step.value;
  } finally {
    plan.return(undefined as never);
  }
}
