// The rule by which cross-validation settles every option, in a method or in a pipeline.
import { type Plan, runPlan } from '../core/plan.ts';

/** How one candidate did on held-out rows. */
export interface Trial {
  loss: number;
  /** Whether later candidates are known to be no better. */
  final?: boolean;
}

export interface Rule {
  /** A share of the loss. Default 0.2%, below which two fits are alike to a user. */
  margin?: number;
  /** The search ends after this many candidates in a row have lost. Default 2. */
  patience?: number;
  /** It also ends at a loss that exceeds the best by this share. Default: never. */
  setback?: number;
}

/**
 * Tries candidates in order, from the simplest or the default on. One replaces the best so far only if it
 * lowers the held-out loss by more than the margin.
 */
export function* planChoice<Value, Result extends Trial>(
  values: readonly Value[],
  trial: (value: Value) => Result | Plan<Result>,
  { margin = 0.002, patience = 2, setback = Infinity }: Rule = {},
): Plan<Result & { value: Value }> {
  let best: (Result & { value: Value }) | undefined;
  let misses = 0;
  for (const value of values) {
    const started = trial(value);
    const next = { ...('loss' in started ? started : yield* started), value };
    if (!best || next.loss < best.loss * (1 - margin * Math.sign(best.loss))) [best, misses] = [next, 0];
    else if (++misses >= patience || next.loss - best.loss > setback * Math.abs(best.loss)) break;
    if (next.final) break;
  }
  return best as Result & { value: Value };
}

/** {@link planChoice}, in this thread. */
export function choose<Value, Result extends Trial>(
  values: readonly Value[],
  trial: (value: Value) => Result,
  rule?: Rule,
): Result & { value: Value } {
  return runPlan(planChoice<Value, Result>(values, trial, rule));
}

/** About the standard error of a loss on this many rows, as a share of it. */
export function noiseOf(rowCount: number): number {
  return 1 / Math.sqrt(rowCount);
}
