// Whether sampling effort, such as the reads in a sample or the visits of a subject, is confounded with a term.
import type { Plan } from '../../core/plan.ts';
import { createRandom } from '../../core/random.ts';
import { type Comparison, compare } from '../../machines/inference/comparison.ts';
import { countFrom, LEVEL, planDistributions, resultOf } from '../../machines/inference/permutation-test.ts';
import { columnVariables } from '../../machines/inference/variables.ts';
import { PERMUTATIONS } from './options.ts';

/** To thin without need costs almost no power (bench/test-power.ts), so it takes less evidence than a finding does. */
const THINNING_LEVEL = 2 * LEVEL;

/**
 * Rank tests of whole `amounts` against each comparison's term, for location and for spread (Ansari and Bradley).
 * Gives the p of the first test, and the first term that they differ with.
 */
export function* planImbalance(amounts: Float64Array, comparisons: readonly Comparison[], seed: number) {
  const sorted = amounts.toSorted();
  // Amounts that tie get their mean rank, counted from the middle.
  const ranks = amounts.map(
    (amount) => amounts.length - countFrom(sorted, amount) - countFrom(sorted, amount + 1),
  );
  let [pValue, cause]: [number, string?] = [1];
  for (const [k, comparison] of comparisons.entries()) {
    const { variables, kept } = columnVariables(comparison, [ranks, ranks.map(Math.abs)]);
    if (kept[0] !== 0) continue;
    const results = (yield* planDistributions(variables, comparison.design, {
      permutations: PERMUTATIONS.large,
      seed,
    })).map(resultOf);
    if (k === 0) pValue = results[0].pValue;
    // The other tests share one level between them.
    const levels = [
      k === 0 ? THINNING_LEVEL : LEVEL / (2 * comparisons.length),
      LEVEL / (2 * comparisons.length),
    ];
    if (results.some((result, j) => result.pValue <= levels[j])) cause ??= comparison.hypothesis.term.name;
  }
  return { pValue, cause };
}

/**
 * The comparison on a subsample of each block, so that the size of a block is independent of the term. A rare taxon's
 * mean is mostly 0 over one visit and seldom 0 over ten, and no estimate of its variance corrects for that.
 */
export function* planEvenBlocks(comparison: Comparison, seed: number): Plan<Comparison> {
  const { units } = comparison.layout;
  if (!units || !comparison.basis.studentized) return comparison;
  const sizes = new Float64Array(comparison.hypothesis.rows.length);
  for (const rows of units) for (const row of rows) sizes[row] = rows.length;
  for (const [k, most] of [...new Set(sizes)].sort((a, b) => b - a).entries()) {
    const capped = sizes.map((size) => Math.min(size, most));
    if ((yield* planImbalance(capped, [comparison], seed)).cause) continue;
    if (k === 0) break;
    const random = createRandom(seed, -2);
    const rows = Int32Array.from(units.flatMap((own) => random.shuffle([...own]).slice(0, most))).sort();
    const even = compare({ ...comparison.hypothesis, rows });
    return typeof even === 'string' ? comparison : even;
  }
  return comparison;
}
