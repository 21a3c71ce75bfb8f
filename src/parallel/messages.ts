import type { ErrorCode } from '../core/errors.ts';

/** To a worker: the task that the next pieces belong to, one piece, or `null` to forget the task. */
export type Request = { task: string; shared: unknown } | { piece: unknown } | null;

/** A `KernelkitError` taken apart, since a structured clone would drop its class and fields. */
export interface Refusal {
  code: ErrorCode;
  message: string;
  row: number | undefined;
  column: string | undefined;
}

/** From a worker, one for each piece. */
export type Reply = { result: unknown } | { refusal: Refusal };

/** A worker, whichever platform it runs on. */
export interface Thread {
  /** The buffers in `moved` are handed over, not copied. */
  send(request: Request, moved?: ArrayBuffer[]): void;
  stop(): void;
  /** Whether this thread should keep the process running. */
  keepAlive?(alive: boolean): void;
}

/** Starts a worker. `onFailure` is called if it cannot load, crashes or exits. */
export type Spawn = (onReply: (reply: Reply) => void, onFailure: (cause: string) => void) => Thread;
