import { availableParallelism } from 'node:os';
import * as v from 'valibot';
import { parseOptions } from '../../core/options.ts';
import type { Plan } from '../../core/plan.ts';
import { openRunner, type Runner, threadCount } from '../../parallel/runner.ts';
import { flag, type Values } from '../framework/flags.ts';
import { showProgress } from './progress.ts';

/** Flags that every command takes, about how its long jobs are run. */
export const runFlags = {
  threads: flag.number('the most threads to use (default: every core, for a job that gains)', 'N'),
};

let threads: number | undefined;
let runner: Runner | undefined;

/** Called once, before the command starts. */
export function configureRun(flags: Values<typeof runFlags>): void {
  threads = parseOptions({ threads: v.optional(threadCount) }, flags).threads;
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
