import { type Plan, runPlan } from '../core/plan.ts';
import { flag, type Values } from './flags.ts';

/** Flags that every command takes, about how its long jobs are run. */
export const runFlags = {
  threads: flag.number('the most threads to use (default: every core)', 'N'),
};

/** Called once, before the command starts. */
export function configureRun(_flags: Values<typeof runFlags>): void {}

/** Runs a long job of a command. */
export async function run<Result>(plan: Plan<Result>): Promise<Result> {
  return runPlan(plan);
}
