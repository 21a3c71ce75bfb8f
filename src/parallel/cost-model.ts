import type { Batch } from '../core/plan.ts';

/** What it costs, in milliseconds, to start workers and for their code to be compiled as it runs. */
const START_UP = 300;
/** The same for workers that are already running. */
const WAKE_UP = 10;
/** The same for one message and its answer. */
const ROUND_TRIP = 0.2;
/** Copying between threads, in bytes a millisecond. */
const COPY_RATE = 300_000;
/** Threads share memory, and the cores that collect their garbage, so each runs this much slower than one alone. */
const CONTENTION = 1.2;

/** What has been seen of a batch from doing its first pieces in the calling thread. */
export interface Trial {
  done: number;
  /** Milliseconds for one piece. */
  pace: number;
  lastResult: unknown;
}

/** The pace after a piece that took `time`. The first pieces are slowed by compilation, so they count for less. */
export function paceAfter({ done, pace }: Trial, time: number): number {
  return done ? (pace + time) / 2 : Math.max(time / 2, time - START_UP);
}

/** Whether workers would finish the rest of a batch sooner than this thread would. */
export function workersAreFaster(batch: Batch, trial: Trial, threads: number, started: boolean): boolean {
  const left = batch.pieces.length - trial.done;
  const workers = Math.min(threads, left);
  if (workers < 2) return false;
  if (trial.done === 0) return batch.task.isLong?.(batch.shared as never) ?? false;
  const saved = trial.pace * (left - CONTENTION * Math.ceil(left / workers)) - (started ? WAKE_UP : START_UP);
  if (saved <= 0) return false;
  const eachPiece = bytesIn(batch.pieces[trial.done]) + bytesIn(trial.lastResult);
  return (
    saved > (workers * bytesIn(batch.shared) + left * eachPiece) / COPY_RATE + (left * ROUND_TRIP) / workers
  );
}

/** Roughly what a structured clone of a value copies. A view takes its whole buffer with it. */
function bytesIn(value: unknown, seen = new Set<unknown>()): number {
  if (typeof value !== 'object' || value === null) return 8;
  const whole = ArrayBuffer.isView(value) ? value.buffer : value;
  if (seen.has(whole)) return 0;
  seen.add(whole);
  if (whole instanceof ArrayBuffer) return whole.byteLength;
  const parts = value instanceof Map ? [...value.values()] : Object.values(value);
  return parts.reduce((total: number, part) => total + bytesIn(part, seen), 0);
}
