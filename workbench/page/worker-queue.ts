// The page's side of the worker: one request at a time, each of which can be given up.
import { proxy, type Remote, wrap } from 'comlink';
import type { Progress } from '../../src/core/plan.ts';
import type { Engine } from '../engine/engine.ts';

export type Request<Result> = (engine: Remote<Engine>) => Promise<Result>;

/** Milliseconds that an unwanted job has to stop, before its worker is replaced and the files are read again. */
const STOP_TIMEOUT = 2000;

let files: File[] = [];
let listener: ((progress: Progress) => void) | undefined;
let last: Promise<unknown> = Promise.resolve();
let current = start();

function start() {
  const worker = new Worker(new URL('../engine/worker.ts', import.meta.url), { type: 'module' });
  const engine = wrap<Engine>(worker);
  const started = {
    worker,
    engine,
    files: undefined as File[] | undefined,
    fail: (_error: Error) => {},
    broken: false,
  };
  worker.onerror = () => {
    started.broken = true;
    started.fail(new Error('The worker stopped. It may have run out of memory, or the server may be gone.'));
  };
  return started;
}

function restart(): void {
  current.worker.terminate();
  current.fail(new Error('The job was cancelled.'));
  current = start();
}

/** Sets the files that later requests work on. */
export function openFiles(opened: File[]): void {
  files = opened;
}

/** Makes a request when the earlier ones are done. One that is aborted while it waits is never made. */
export function enqueue<Result>(
  request: Request<Result>,
  signal = new AbortController().signal,
  onProgress?: typeof listener,
): Promise<Result> {
  const result = last.then(async () => {
    signal.throwIfAborted();
    if (current.broken) restart();
    const { engine } = current;
    if (current.files !== files) {
      current.files = files;
      engine.open(
        files,
        proxy((progress) => listener?.(progress)),
      );
    }
    listener = onProgress;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const abort = () => {
      engine.abort();
      timer = setTimeout(restart, STOP_TIMEOUT);
    };
    signal.addEventListener('abort', abort);
    try {
      return await new Promise<Result>((resolve, reject) => {
        current.fail = reject;
        request(engine).then(resolve, reject);
      });
    } finally {
      signal.removeEventListener('abort', abort);
      clearTimeout(timer);
    }
  });
  last = result.catch(() => {});
  return result;
}
