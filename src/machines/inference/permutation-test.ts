import { KernelkitError } from '../../core/errors.ts';
import { inPieces, type Plan, type Task } from '../../core/plan.ts';
import { createRandom, sequence } from '../../core/random.ts';
import type { Table } from '../../core/table.ts';
import { dot } from '../../numeric/vectors.ts';
import { type GramStrips, planGramStrips, requireGramFits, toCountedSample } from '../gram/matrix.ts';
import { fitSpace } from '../gram/space.ts';
import type { Kernel } from '../kernels.ts';
import { arrange, countArrangements, type Design, type Scheme } from './design.ts';
import { BATCH, statisticOf, type Variables } from './statistics.ts';

/** What a permutation test found. */
export interface PermutationResult {
  statistic: number;
  /** The share of arrangements, the observed one included, whose statistic is at least as large. */
  pValue: number;
  /** The arrangements that were tried, besides the observed one. */
  permutations: number;
  /** Whether those are all that the design has, so that the p-value does not depend on the seed. */
  exact: boolean;
}

/** A test holds its matrices twice. */
const MAX_TEST_ROWS = 10_000;

/** The Gram matrix of the rows of a test, and the kernel with its defaults filled in. */
export function* planTestMatrix(table: Table, given: Kernel): Plan<{ strips: GramStrips; kernel: Kernel }> {
  requireGramFits(table.rowCount, 'Test a random subset of the rows.', MAX_TEST_ROWS);
  const space = fitSpace(table, given);
  return { strips: yield* planGramStrips(toCountedSample(table, space)), kernel: space.kernel };
}

/** Refuses a design that leaves nothing to rearrange, and warns of one too small to find anything. */
export function checkDesign(design: Design, scheme: Scheme): string[] {
  const count = countArrangements(design);
  if (count > 20) return [];
  if (count > 1) return [`The design has only ${count} arrangements, so p cannot be below 0.05.`];
  const cause = {
    free: 'Every row has the same value',
    within: 'Each block holds a single value',
    whole: 'Every block holds the same values',
  };
  throw new KernelkitError('insufficient-data', `${cause[scheme]}, so there is nothing to rearrange.`);
}

interface Shared {
  variables: Variables;
  design: Design;
  /** The arrangements to try: the first so many of all, or random ones from a seed. */
  count: number;
  seed: number | undefined;
}

/** A piece is one batch of arrangements, with a random stream of its own. Piece −1 is the observed one. */
export const permutationTask: Task<Shared, number, Float64Array> = {
  name: 'permutations',
  prepare({ variables, design, count, seed }) {
    const statistic = statisticOf(variables);
    return (piece) => {
      if (piece < 0) return statistic(1, (sources) => sources.set(sequence(sources.length)));
      const random = seed === undefined ? undefined : createRandom(seed, piece);
      let index = piece * BATCH;
      return statistic(Math.min(BATCH, count - index), (sources) =>
        arrange(design, random ?? index++, sources),
      );
    };
  },
};

export function* planPermutations(
  variables: Variables,
  design: Design,
  { permutations, seed }: { permutations: number; seed: number },
): Plan<PermutationResult> {
  const all = countArrangements(design);
  const exact = all <= permutations + 1;
  const count = exact ? all : permutations;
  const pieces = Array.from({ length: Math.ceil(count / BATCH) }, (_, piece) => piece);
  const shared = { variables, design, count, seed: exact ? undefined : seed };
  const batches = yield* inPieces(permutationTask, shared, [...pieces, -1]);
  const [statistic] = batches.pop() as Float64Array;
  // Arrangements that tie with the observed one add their terms in another order.
  const bar = statistic - 1e-11 * sizeOf(variables);
  const hits = batches.reduce((sum, batch) => sum + batch.filter((value) => !(value < bar)).length, 0);
  if (exact) return { statistic, pValue: hits / all, permutations: all - 1, exact };
  return { statistic, pValue: (1 + hits) / (1 + count), permutations, exact };
}

/** The typical size of a term of the statistic. */
function sizeOf(variables: Variables): number {
  const size = (matrix: Float64Array) => Math.sqrt(dot(matrix, matrix) / matrix.length);
  return size(variables.matrix) * ('other' in variables ? size(variables.other) : 1);
}
