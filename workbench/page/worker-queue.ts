// The page's side of the worker: one request at a time, each of which can be given up.
import { proxy, type Remote, wrap } from 'comlink';
import type { Progress } from '../../src/core/plan.ts';
import type { Engine } from '../engine/engine.ts';
import { SERVER_GONE } from './input.ts';

export type Request<Result> = (engine: Remote<Engine>) => Promise<Result>;

/** Milliseconds that an unwanted job has to stop, before its worker is replaced and the files are read again. */
const STOP_TIMEOUT = 2000;

let files: File[] = [];
let version = 0;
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
    explain(new Error('The worker stopped. It may have run out of memory.')).then(started.fail);
  };
  return started;
}

/** A part of the engine is loaded when it is first needed, so a fault may mean that the server has stopped. */
function explain(error: Error): Promise<Error> {
  return fetch('./icon.svg', { cache: 'no-store' }).then(
    () => error,
    () => new Error(SERVER_GONE),
  );
}

function restart(): void {
  current.worker.terminate();
  current.fail(new Error('The job was cancelled.'));
  current = start();
}

/** Browsers word this differently, but all name the module. */
const isLoadFault = ({ message }: Error) => /import\w* (?:a )?module/i.test(message);

/** Makes a request that needs no open file, without waiting for a long job to end. */
export function ask<Result>(request: Request<Result>): Promise<Result> {
  const asked = start();
  return new Promise<Result>((resolve, reject) => {
    asked.fail = reject;
    request(asked.engine).then(resolve, reject);
  }).finally(() => asked.worker.terminate());
}

/** Sets the files that later requests work on, and gives a number that tells them from the earlier ones. */
export function openFiles(opened: File[]): number {
  files = opened;
  return ++version;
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
        request(engine).then(resolve, async (error) =>
          reject(isLoadFault(error) ? await explain(error) : error),
        );
      });
    } finally {
      signal.removeEventListener('abort', abort);
      clearTimeout(timer);
    }
  });
  last = result.catch(() => {});
  return result;
}
