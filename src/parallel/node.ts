/** @module kernelkit/parallel */

import { availableParallelism } from 'node:os';
import { nodeThreads } from './node-thread.ts';
import { openPool, type Pool } from './pool.ts';
import type { PoolOptions } from './runner.ts';

export type * from './types.ts';

/**
 * A pool of worker threads. They start only for a job that gains from them, and while idle they do not
 * keep the process running.
 *
 * @example await createPool().crossValidate(data, labels, { steps: ['standardize', 'svm'] })
 */
export function createPool(options?: PoolOptions): Pool {
  return openPool(nodeThreads(new URL('./node-worker.js', import.meta.url)), availableParallelism(), options);
}
