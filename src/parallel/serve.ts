import { KernelkitError, show } from '../core/errors.ts';
import type { Task } from '../core/plan.ts';
import type { Reply, Request } from './messages.ts';

/** A worker's message handler, which does pieces of these tasks. */
export function serve(tasks: readonly Task[], reply: (reply: Reply) => void): (request: Request) => void {
  let job: { task: string; shared: unknown; run?: (piece: never) => unknown } | null = null;

  function doPiece(piece: unknown): unknown {
    const task = tasks.find(({ name }) => name === job?.task);
    if (!job || !task) throw new Error(`there is no task ${show(job?.task)}`);
    job.run ??= task.prepare(job.shared as never);
    return job.run(piece as never);
  }

  return (request) => {
    if (request === null || 'task' in request) {
      job = request;
      return;
    }
    try {
      reply({ result: doPiece(request.piece) });
    } catch (error) {
      const { code, message, row, column } =
        error instanceof KernelkitError ? error : workerFailure(String(error));
      reply({ refusal: { code, message, row, column } });
    }
  };
}

export function workerFailure(cause: string): KernelkitError {
  return new KernelkitError('worker-failed', `A worker thread failed: ${cause}. Try again with one thread.`);
}
