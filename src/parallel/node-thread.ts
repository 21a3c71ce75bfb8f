import { Worker } from 'node:worker_threads';
import type { Spawn } from './messages.ts';

/** Starts Node workers that run the script at `url`. */
export function nodeThreads(url: URL): Spawn {
  return (onReply, onFailure) => {
    // The parent's flags, such as --input-type, may not be ones that a worker can start with.
    const worker = new Worker(url, { execArgv: [] })
      .on('message', onReply)
      .on('messageerror', (error) => onFailure(error.message))
      .on('error', (error) => onFailure(error.message))
      .on('exit', (code) => onFailure(`it exited with code ${code}`));
    return {
      send: (request, moved) => worker.postMessage(request, moved),
      stop: () => void worker.terminate(),
      keepAlive: (alive) => (alive ? worker.ref() : worker.unref()),
    };
  };
}
