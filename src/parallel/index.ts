import { listen } from './listen.ts';
import type { Spawn } from './messages.ts';
import { openPool, type Pool } from './pool.ts';
import type { PoolOptions } from './runner.ts';

export type * from './types.ts';

// Vite's development server copies this module to its cache without the worker's script. There, the copy
// itself is started as the worker, and knows that by its name.
const WORKER_NAME = 'kernelkit-pool';
if (globalThis.self?.name === WORKER_NAME && !('document' in globalThis)) listen();

const spawn: Spawn = (onReply, onFailure) => {
  const worker = /\/deps\/[^/]+\.js\?v=/.test(import.meta.url)
    ? new Worker(import.meta.url, { type: 'module', name: WORKER_NAME })
    : new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }) => onReply(data);
  worker.onmessageerror = () => onFailure('its result could not be read');
  worker.onerror = (event) => onFailure(event.message ?? 'its script did not load');
  return { send: (request) => worker.postMessage(request), stop: () => worker.terminate() };
};

/**
 * A pool of web workers. They start only for a job that gains from them. No memory is shared, so the
 * page needs no cross-origin isolation.
 *
 * @example await createPool().crossValidate(data, labels, { steps: ['standardize', 'svm'] })
 */
export function createPool(options?: PoolOptions): Pool {
  return openPool(spawn, navigator.hardwareConcurrency, options);
}
