import type { Batch, Plan, Progress, Task } from '../core/plan.ts';
import type { Crew } from './crew.ts';
import { paceAfter, type Trial, workersPay } from './payoff.ts';

export interface RunOptions {
  /** Cancels the job: its promise rejects with the signal's reason, and its workers are stopped. */
  signal?: AbortSignal;
  /** Told how far the job's current stage has come. */
  onProgress?: (progress: Progress) => void;
}

/** Who can take work off the calling thread. */
export interface Workforce {
  crew: Crew;
  threads: number;
  /** The tasks that its workers know. Asked for late, since they bring in most of the library. */
  tasks(): readonly Task[] | Promise<readonly Task[]>;
  /** Whether to use them without asking if they pay. */
  eager: boolean;
}

/** Work in the calling thread stops for events at the first chance after this many milliseconds. */
const TURN = 40;

/** Runs a plan, doing each batch in this thread until it proves long enough to share out. */
export async function runShared<Result>(
  plan: Plan<Result>,
  { crew, threads, tasks, eager }: Workforce,
  signal: AbortSignal,
  onProgress: RunOptions['onProgress'],
): Promise<Result> {
  let turnStart = performance.now();
  async function giveWay() {
    if (performance.now() - turnStart > TURN) {
      await new Promise((resolve) => setTimeout(resolve));
      turnStart = performance.now();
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
      const worthwhile = eager || workersPay(batch, trial, threads, crew.started);
      if (worthwhile && (await tasks()).includes(task)) {
        run = undefined;
        return results.concat(await crew.run({ ...batch, pieces: pieces.slice(trial.done) }, signal, count));
      }
      await giveWay();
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
      const results = 'task' in value ? await runBatch(value, announced ?? value.task.name) : undefined;
      announced = 'task' in value || value.fraction > 0 ? undefined : value.stage;
      if (!('task' in value)) onProgress?.(value);
      await giveWay();
      step = plan.next(results);
    }
    return step.value;
  } finally {
    plan.return(undefined as never);
  }
}
