// The tests of several comparisons in several kernels, with one p for each comparison.
import type { Plan } from '../../core/plan.ts';
import type { Table } from '../../core/table.ts';
import { offsetOf, planDissimilarityKernel } from '../../machines/dissimilarity.ts';
import type { Comparison } from '../../machines/inference/comparison.ts';
import type { Scheme } from '../../machines/inference/layout.ts';
import { planSquare, type Square } from '../../machines/inference/pairs.ts';
import {
  type Distribution,
  leastP,
  planDistributions,
  resultOf,
  type Sampling,
} from '../../machines/inference/permutation-test.ts';
import type { Partition } from '../../machines/inference/variables.ts';
import { gramVariables } from '../../machines/inference/variables.ts';
import type { Kernel } from '../../machines/kernels.ts';
import { planPipeline } from '../../workflow/pipeline.ts';
import { isDissimilarity, type Space } from '../sample-space.ts';

/** The test of one term or pair. If the design cannot test it, `untestable` says why, and it has no p. */
export interface Effect extends Partition {
  pValue: number | null;
  untestable?: string;
  /** How its values were rearranged. */
  permute: Scheme | undefined;
  /** The arrangements that were tried, besides the observed one. */
  permutations: number;
  /** Whether those are all that the design has, so that the p-value does not depend on the seed. */
  exact: boolean;
}

/** The samples' Gram matrix, and the kernel with its defaults filled in. */
export function* planGramOf(
  space: Space,
  table: Table,
  power: number,
): Plan<{ matrix: Square; kernel: Kernel }> {
  const { geometry, steps } = space;
  const kernel = space.kernelAt(power);
  if (isDissimilarity(geometry)) {
    return {
      matrix: (yield* planDissimilarityKernel(geometry, table, offsetOf(geometry, table))).columns,
      kernel,
    };
  }
  const mapped =
    steps.length > 0 ? (yield* planPipeline(table, undefined, { steps })).transform(table) : table;
  return yield* planSquare(mapped, kernel);
}

/** One comparison's test in one kernel. */
export interface KernelTest {
  partition: Partition;
  distributions: Distribution[];
}

export function* planKernelTest(comparison: Comparison, gram: Square, sampling: Sampling): Plan<KernelTest> {
  const { variables, partition } = gramVariables(comparison, gram);
  return { partition, distributions: yield* planDistributions(variables, comparison.design, sampling) };
}

/**
 * One p over the kernels. Sizes are those of the first, which the data had no part in choosing. The plain map seldom
 * finds what lower powers miss (bench/test-power.ts), so beside them it is discounted.
 */
export function effectOf(
  comparison: Comparison | string,
  tests: readonly KernelTest[],
  powers: readonly number[],
): Effect {
  if (typeof comparison === 'string') {
    const none = { rSquared: Number.NaN, statistic: Number.NaN, df: [0, 0] as [number, number] };
    return {
      ...none,
      pValue: null,
      untestable: comparison,
      permute: undefined,
      permutations: 0,
      exact: false,
    };
  }
  const [{ partition, distributions }] = tests;
  const { permutations, exact } = resultOf(distributions[0]);
  const pValue = leastP(
    tests.flatMap((test, k) =>
      test.distributions.map((each) => ({ ...each, discounted: k > 0 && powers[k] >= 1 })),
    ),
  );
  return { ...partition, pValue, permute: comparison.scheme, permutations, exact };
}
