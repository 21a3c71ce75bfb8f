import { createRandom, sequence } from './random.ts';

/** One split of the rows, as ascending zero-based indices. */
export interface Fold {
  train: Int32Array;
  test: Int32Array;
}

/**
 * Splits the rows at random into at most `count` folds of nearly equal size. With `strata`, a code for
 * each row, every stratum is spread over the folds as evenly as its size allows.
 */
export function randomFolds(rowCount: number, count: number, seed: number, strata?: Int32Array): Fold[] {
  const order = createRandom(seed).shuffle(sequence(rowCount));
  if (strata) order.sort((a, b) => strata[a] - strata[b]);
  const assignment = new Int32Array(rowCount);
  for (let i = 0; i < rowCount; i++) assignment[order[i]] = i % count;
  return foldsFrom(assignment, Math.min(count, rowCount));
}

/** The folds that test each row in the fold that `assignment` gives it. */
export function foldsFrom(assignment: Int32Array, count: number): Fold[] {
  const rows = sequence(assignment.length);
  return Array.from({ length: count }, (_, fold) => ({
    train: rows.filter((row) => assignment[row] !== fold),
    test: rows.filter((row) => assignment[row] === fold),
  }));
}
