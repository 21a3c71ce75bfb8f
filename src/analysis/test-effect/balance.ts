// Whether an amount of evidence, such as reads in a sample or visits of a subject, goes with a term.
import type { Plan } from '../../core/plan.ts';
import { createRandom } from '../../core/random.ts';
import { type Comparison, columnVariables, compare } from '../../machines/inference/comparison.ts';
import { countFrom, LEVEL, planDistributions, resultOf } from '../../machines/inference/permutation-test.ts';

/** To thin without need costs almost no power (bench/test-power.ts), so it takes less evidence than a finding does. */
const THINNING_LEVEL = 2 * LEVEL;

/** The first comparison's p, and the first term that some whole `amounts` differ with, in their middle or their spread. */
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
    const results = (yield* planDistributions(variables, comparison.design, { permutations: 999, seed })).map(
      resultOf,
    );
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
 * The comparison on so few of each block's rows that their number does not go with the term. A rare taxon's mean over one
 * visit is mostly 0, and over ten seldom, which no estimate of its variance makes up for.
 */
export function* planEvenBlocks(comparison: Comparison, seed: number): Plan<Comparison> {
  const { units } = comparison.layout;
  if (!units || !comparison.basis.studentized) return comparison;
  const sizes = new Float64Array(comparison.hypothesis.rows.length);
  for (const rows of units) for (const row of rows) sizes[row] = rows.length;
  for (const [k, most] of [...new Set(sizes)].sort((a, b) => b - a).entries()) {
    if (
      (yield* planImbalance(
        sizes.map((size) => Math.min(size, most)),
        [comparison],
        seed,
      )).cause
    )
      continue;
    if (k === 0) break;
    const random = createRandom(seed, -2);
    const rows = Int32Array.from(units.flatMap((own) => random.shuffle([...own]).slice(0, most))).sort();
    const even = compare({ ...comparison.hypothesis, rows });
    return typeof even === 'string' ? comparison : even;
  }
  return comparison;
}
