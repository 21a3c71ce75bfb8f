import type { Spawn } from './messages.ts';
import { openPool, type Pool, type PoolOptions } from './pool.ts';

export type * from './types.ts';

const spawn: Spawn = (onReply, onFailure) => {
  // Bundlers find the worker's script by this exact form.
  const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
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
