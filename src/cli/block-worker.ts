// A worker that reads and writes blocks of text. It loads none of the methods, so it starts sooner than a pool's.
import { parentPort } from 'node:worker_threads';
import { splitRecordsTask } from '../io/json/scan-records.ts';
import { delimitedTask, recordsTask } from '../io/text/encode.ts';
import { splitTask } from '../io/text/split-lines.ts';
import { carried } from '../parallel/block-workers.ts';
import { largeBuffersIn } from '../parallel/buffers.ts';
import type { Reply } from '../parallel/messages.ts';
import { serve } from '../parallel/serve.ts';

const send = (reply: Reply) => parentPort?.postMessage(reply, largeBuffersIn(reply));

parentPort?.on(
  'message',
  serve([carried(splitTask), carried(splitRecordsTask), carried(delimitedTask), carried(recordsTask)], send),
);
// The first reply answers nothing, and says that the worker is ready.
send({ result: undefined });
