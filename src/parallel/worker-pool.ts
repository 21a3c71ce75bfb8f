import { KernelkitError } from '../core/errors.ts';
import type { Batch } from '../core/plan.ts';
import type { Reply, Spawn, Thread } from './messages.ts';
import { scheduler } from './scheduler.ts';
import { workerFailure } from './serve.ts';

interface Listener {
  reply(thread: Thread, reply: Reply): void;
  fail(error: unknown): void;
}

/** A set of workers, started when they are first needed, that does one batch at a time. */
export class WorkerPool {
  private readonly spawn: Spawn;
  private readonly size: number;
  private threads: Thread[] = [];
  private listener: Listener | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(spawn: Spawn, size: number) {
    this.spawn = spawn;
    this.size = size;
  }

  get started(): boolean {
    return this.threads.length > 0;
  }

  /** The results of a batch's pieces, in their order. `onPiece` is called as each is done. */
  run(batch: Batch, signal: AbortSignal, onPiece: () => void): Promise<unknown[]> {
    return new Promise((resolve, reject) => {
      // A call that is still waiting for its turn must hear of an abort too.
      const abort = () => reject(signal.reason);
      signal.addEventListener('abort', abort);
      this.queue = this.queue
        .then(() => this.distribute(batch, signal, onPiece))
        .then(resolve, reject)
        .then(() => signal.removeEventListener('abort', abort));
    });
  }

  /** Ends every worker, even in the middle of a piece. The next batch starts new ones. */
  stop(): void {
    for (const thread of this.threads.splice(0)) thread.stop();
  }

  private async distribute({ task, shared, pieces }: Batch, signal: AbortSignal, onPiece: () => void) {
    signal.throwIfAborted();
    const results: unknown[] = new Array(pieces.length);
    const held = new Map<Thread, number>();
    const nextPiece = scheduler<Thread>(pieces.length, Math.min(this.size, pieces.length));
    let done = 0;
    const sendNext = (thread: Thread) => {
      const index = nextPiece(thread);
      if (index === undefined) return;
      held.set(thread, index);
      thread.send({ piece: pieces[index] });
    };
    const abort = () => this.listener?.fail(signal.reason);
    signal.addEventListener('abort', abort);
    try {
      await new Promise<void>((resolve, fail) => {
        const reply: Listener['reply'] = (thread, answer) => {
          if ('refusal' in answer) {
            throw new KernelkitError(answer.refusal.code, answer.refusal.message, answer.refusal);
          }
          results[held.get(thread) as number] = answer.result;
          sendNext(thread);
          onPiece();
          if (++done === pieces.length) resolve();
        };
        this.listener = { reply, fail };
        for (const thread of this.start(Math.min(this.size, pieces.length))) {
          thread.keepAlive?.(true);
          thread.send({ task: task.name, shared });
          sendNext(thread);
        }
      });
      for (const thread of this.threads) {
        thread.send(null);
        thread.keepAlive?.(false);
      }
      return results;
    } catch (error) {
      this.stop();
      throw error;
    } finally {
      this.listener = undefined;
      signal.removeEventListener('abort', abort);
    }
  }

  private start(count: number): Thread[] {
    while (this.threads.length < count) {
      // A thread that was stopped may still deliver events, which belong to no batch.
      const thread: Thread = this.spawn(
        (reply) => {
          try {
            if (this.threads.includes(thread)) this.listener?.reply(thread, reply);
          } catch (error) {
            this.listener?.fail(error);
          }
        },
        (cause) => {
          if (!this.threads.includes(thread)) return;
          this.stop();
          this.listener?.fail(workerFailure(cause));
        },
      );
      this.threads.push(thread);
    }
    return this.threads.slice(0, count);
  }
}
