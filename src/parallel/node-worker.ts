import { parentPort } from 'node:worker_threads';
import { serve } from './serve.ts';
import { tasks } from './tasks.ts';

const handle = serve(tasks, (reply) => parentPort?.postMessage(reply));
parentPort?.on('message', handle).on('messageerror', (error) => {
  throw error;
});
