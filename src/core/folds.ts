import { concatenate } from './arrays.ts';
import { KernelkitError } from './errors.ts';
import { encodeLabels, type Label } from './labels.ts';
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
  // Rows go to the folds in turn, one stratum after another.
  const turns = strata ? firstTurns(strata) : new Int32Array(1);
  const assignment = new Int32Array(rowCount);
  for (let i = 0; i < rowCount; i++) assignment[order[i]] = turns[strata ? strata[order[i]] : 0]++ % count;
  return foldsFrom(assignment, Math.min(count, rowCount));
}

/** For each stratum, the number of rows in those before it. */
function firstTurns(strata: Int32Array): Int32Array {
  const turns = new Int32Array(strata.reduce((most, code) => Math.max(most, code), 0) + 2);
  for (let row = 0; row < strata.length; row++) turns[strata[row] + 1]++;
  for (let code = 1; code < turns.length; code++) turns[code] += turns[code - 1];
  return turns;
}

/** How a fit that validates itself splits its rows. */
export interface InnerFolds {
  seed: number;
  /** Rows that share a label stay together, if there are several labels. */
  groups?: ArrayLike<Label>;
  /** Default 5. */
  count?: number;
  /** Further folds are skipped once this many rows have been held out. Default: none is. */
  enough?: number;
}

/** Folds to judge a fit by. With `classes`, a row is tested only if its class is among the training rows. */
export function innerFolds(
  rowCount: number,
  { seed, groups, count = 5, enough = rowCount }: InnerFolds,
  classes?: Int32Array,
): Fold[] {
  const encoded = groups && encodeLabels(groups, rowCount, 'groups');
  const all =
    encoded && encoded.classes.length > 1
      ? groupFolds(encoded.codes, count, seed, classes)
      : randomFolds(rowCount, count, seed, classes);
  return all.slice(0, Math.ceil((enough * count) / rowCount)).map(({ train, test }) => {
    const known = classes && new Set(train.map((row) => classes[row]));
    return { train, test: known ? test.filter((row) => known.has(classes[row])) : test };
  });
}

/** As few of some folds of a partition as hold out about `enough` of its rows. */
export function firstFolds(folds: readonly Fold[], enough: number, rowCount: number): Fold[] {
  return folds.slice(0, Math.ceil((enough * folds.length) / rowCount));
}

/** The test rows of one fold after another. */
export function testedRows(folds: readonly Fold[]): Int32Array {
  return new Int32Array(concatenate(folds.map(({ test }) => test)));
}

/** The folds that test each row in the fold that `assignment` gives it. */
export function foldsFrom(assignment: Int32Array, count: number): Fold[] {
  const sizes = new Int32Array(count);
  for (let row = 0; row < assignment.length; row++) sizes[assignment[row]]++;
  return Array.from(sizes, (size, fold) => {
    const train = new Int32Array(assignment.length - size);
    const test = new Int32Array(size);
    for (let row = 0, held = 0; row < assignment.length; row++) {
      if (assignment[row] === fold) test[held++] = row;
      else train[row - held] = row;
    }
    return { train, test };
  });
}

/** Assigns whole groups, largest first, each to the fold that has least of the group's classes. */
export function groupFolds(
  groups: Int32Array,
  most: number,
  seed: number,
  strata: Int32Array = new Int32Array(groups.length),
): Fold[] {
  const members: number[][] = [];
  // For each group's code, 1 more than its place among the members.
  const places = new Int32Array(groups.reduce((most, code) => Math.max(most, code), 0) + 1);
  for (let row = 0; row < groups.length; row++) {
    if (places[groups[row]]) members[places[groups[row]] - 1].push(row);
    else places[groups[row]] = members.push([row]);
  }
  if (members.length < 2) {
    throw new KernelkitError(
      'insufficient-data',
      'Every row is in one group or block, and cross-validation needs at least two.',
    );
  }
  const { counts, codes } = encodeLabels(strata, strata.length);
  const folds = Array.from({ length: Math.min(most, members.length) }, (_, index) => ({
    index,
    size: 0,
    shares: new Float64Array(counts.length),
  }));
  const assignment = new Int32Array(groups.length);
  const shuffled = createRandom(seed).shuffle(members);
  for (const rows of shuffled.sort((a, b) => b.length - a.length)) {
    let [chosen, least] = [folds[0], Infinity];
    for (const fold of folds) {
      let load = 0;
      for (const row of rows) load += fold.shares[codes[row]];
      if ((load - least || fold.size - chosen.size) >= 0) continue;
      chosen = fold;
      least = load;
    }
    chosen.size += rows.length;
    for (const row of rows) {
      assignment[row] = chosen.index;
      chosen.shares[codes[row]] += 1 / counts[codes[row]] ** 2;
    }
  }
  return foldsFrom(assignment, folds.length);
}
