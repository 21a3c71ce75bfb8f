import type { Spawn } from './messages.ts';
import { type PooledMethods, poolMethods } from './methods.ts';
import { openRunner, type PoolOptions, type Runner } from './runner.ts';
import { tasks } from './tasks.ts';

/** The library's long functions, asynchronous and with `signal` and `onProgress` among their options. */
export interface Pool extends PooledMethods, Omit<Runner, 'run'> {}

export function openPool(spawn: Spawn, cores: number, options: PoolOptions | undefined): Pool {
  const { run, ...runner } = openRunner(spawn, cores, options, () => tasks);
  return Object.freeze({ ...poolMethods(run), ...runner });
}
