import type { Spawn } from './messages.ts';

export const WORKER_NAME = 'kernelkit-pool';

/** Starts a web worker. */
export const webThread: Spawn = (onReply, onFailure) => {
  const worker = /\/deps\/[^/]+\.js\?v=/.test(import.meta.url)
    ? new Worker(import.meta.url, { type: 'module', name: WORKER_NAME })
    : new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }) => onReply(data);
  worker.onmessageerror = () => onFailure('its result could not be read');
  worker.onerror = (event) => onFailure(event.message ?? 'its script did not load');
  return { send: (request) => worker.postMessage(request), stop: () => worker.terminate() };
};
