import * as v from 'valibot';
import { flag, parseOptions, whole } from '../core/options.ts';
import type { Plan } from '../core/plan.ts';
import type { Spawn } from './messages.ts';
import { type Executor, type RunOptions, runShared } from './run.ts';
import { WorkerPool } from './worker-pool.ts';

export interface PoolOptions {
  /** The most workers to use, up to 256. Default: one for each core. */
  threads?: number;
  /** Whether every batch goes to the workers, even if it is too small to gain or there is one thread. Default false. */
  eager?: boolean;
}

/** The part of a pool that runs plans. */
export interface Runner {
  readonly threads: number;
  /** Runs a plan, which gives the same bits as running it in one thread. */
  run<Result>(plan: Plan<Result>, options?: RunOptions): Promise<Result>;
  /** Cancels any running jobs and ends the workers. A later job starts new ones. */
  close(): void;
}

const MOST_THREADS = 256;

export const threadCount = whole(1, MOST_THREADS);

export function openRunner(
  spawn: Spawn,
  cores: number,
  options: PoolOptions | undefined,
  tasks: Executor['tasks'],
): Runner {
  const { threads, eager } = parseOptions(
    {
      threads: v.optional(threadCount, Math.min(cores, MOST_THREADS)),
      eager: v.optional(flag, false),
    },
    options,
  );
  const workers = new WorkerPool(spawn, threads);
  const running = new Set<AbortController>();

  async function run<Result>(plan: Plan<Result>, { signal, onProgress }: RunOptions = {}) {
    signal?.throwIfAborted();
    const job = new AbortController();
    const cancel = () => job.abort(signal?.reason);
    signal?.addEventListener('abort', cancel);
    running.add(job);
    try {
      return await runShared(plan, { workers, threads, tasks, eager }, job.signal, onProgress);
    } finally {
      running.delete(job);
      signal?.removeEventListener('abort', cancel);
    }
  }

  function close() {
    for (const job of running) job.abort();
    workers.stop();
  }

  return { threads, run, close };
}
