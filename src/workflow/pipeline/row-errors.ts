// Errors from a job on some of the rows, made to name each row as the caller numbers it.
import { KernelkitError } from '../../core/errors.ts';
import type { Plan } from '../../core/plan.ts';

const IN_FOLD = 'In one fold of the cross-validation: ';

/** Runs a job on some of a fold's rows. */
export function onRows<Result>(rows: Int32Array, job: () => Result): Result {
  try {
    return job();
  } catch (error) {
    if (!(error instanceof KernelkitError) || error.code !== 'insufficient-data' || error.row !== undefined)
      throw renumbered(error, rows);
    throw new KernelkitError(error.code, IN_FOLD + error.message.replace(IN_FOLD, ''), error);
  }
}

/** Likewise a plan on some of a table's rows. */
export function* planOnRows<Result>(rows: Int32Array, plan: Plan<Result>): Plan<Result> {
  try {
    return yield* plan;
  } catch (error) {
    throw renumbered(error, rows);
  }
}

function renumbered(error: unknown, rows: Int32Array): unknown {
  if (!(error instanceof KernelkitError) || error.row === undefined) return error;
  const row = rows[error.row];
  const message = error.message.replace(/\b(row) \d+/i, `$1 ${row + 1}`);
  return new KernelkitError(error.code, message, { row, column: error.column });
}
