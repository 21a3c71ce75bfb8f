import { availableParallelism } from 'node:os';
import * as v from 'valibot';
import { parseOptions } from '../../core/options.ts';
import type { Plan } from '../../core/plan.ts';
import { nextTurn } from '../../io/node/next-turn.ts';
import { type SharedBlocks, shareBlocks } from '../../parallel/block-workers.ts';
import { openRunner, type Runner, threadCount } from '../../parallel/runner.ts';
import { flag, type Values } from '../framework/flags.ts';
import { showProgress } from './progress.ts';

/** Flags that every command takes, about how its long jobs are run. */
export const runFlags = {
  threads: flag.number('the most threads to use (default: every core, for a job that gains)', 'N'),
};

let threads: number | undefined;
let runner: Runner | undefined;
let helpers: SharedBlocks | undefined;

/** Called once, before the command starts. */
export function configureRun(flags: Values<typeof runFlags>): void {
  threads = parseOptions({ threads: v.optional(threadCount) }, flags).threads;
}

/** The threads that help to read and write large files of text, unless there is only this one. */
export function blockWorkers(): SharedBlocks | undefined {
  const most = threads ?? availableParallelism();
  const spawn = async () =>
    (await import('../../parallel/node-thread.ts')).nodeThreads(
      new URL('./block-worker.js', import.meta.url),
    );
  if (most > 1) helpers ??= shareBlocks(spawn, most, nextTurn);
  return helpers;
}

/** Runs a long job of a command: on several threads if that pays, and with its progress shown. */
export async function run<Result>(plan: Plan<Result>): Promise<Result> {
  const { nodeThreads } = await import('../../parallel/node-thread.ts');
  runner ??= openRunner(
    nodeThreads(new URL('./node-worker.js', import.meta.url)),
    availableParallelism(),
    { threads },
    async () => (await import('../../parallel/tasks.ts')).tasks,
  );
  return runner.run(plan, { onProgress: showProgress });
}
