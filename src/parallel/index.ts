import { listen } from './listen.ts';
import { openPool, type Pool } from './pool.ts';
import type { PoolOptions } from './runner.ts';
import { WORKER_NAME, webThread } from './web-thread.ts';

export type * from './types.ts';

// Vite's development server copies this module to its cache without the worker's script. There, the copy
// itself is started as the worker, and knows that by its name.
if (globalThis.self?.name === WORKER_NAME && !('document' in globalThis)) listen();

/**
 * A pool of web workers. They start only for a job that gains from them. No memory is shared, so the
 * page needs no cross-origin isolation.
 *
 * @example await createPool().crossValidate(data, labels, { steps: ['standardize', 'svm'] })
 */
export function createPool(options?: PoolOptions): Pool {
  return openPool(webThread, navigator.hardwareConcurrency, options);
}
