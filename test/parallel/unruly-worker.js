import { parentPort } from 'node:worker_threads';
import { serve } from '../../dist/parallel/serve.js';

const acts = {
  throw() {
    throw new TypeError('no such thing');
  },
  exit: () => process.exit(3),
  block: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  unclonable: () => () => 1,
};
const task = { name: 'act', prepare: (factor) => (piece) => acts[piece]?.() ?? piece * factor };

parentPort.on(
  'message',
  serve([task], (reply) => parentPort.postMessage(reply)),
);
