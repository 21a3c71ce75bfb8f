// The features that differ with the target, each tested under the same design as the whole.
import { mapCells } from '../../composition/parts.ts';
import { closure, raiseShare } from '../../composition/radial.ts';
import { toDigits } from '../../core/errors.ts';
import type { Label } from '../../core/labels.ts';
import type { Plan } from '../../core/plan.ts';
import { gather, type Table } from '../../core/table.ts';
import type { Comparison } from '../../machines/inference/comparison.ts';
import { planSquare } from '../../machines/inference/pairs.ts';
import { planDistributions, resultOf, type Sampling } from '../../machines/inference/permutation-test.ts';
import { inSeries } from '../../machines/inference/serial.ts';
import { columnVariables } from '../../machines/inference/variables.ts';
import { deviationOf, meanOf, momentsOf } from '../../numeric/moments.ts';
import { standardize } from '../../numeric/standardize.ts';
import { dot, mean } from '../../numeric/vectors.ts';
import { DEFAULT_POWER } from '../geometry.ts';
import type { Space } from '../sample-space.ts';
import { planEvenBlocks } from './balance.ts';
import type { Target } from './terms.ts';

/** A feature that differs with the target. */
export interface EffectDriver {
  column: string;
  /** A short name for it. */
  name: string;
  /** The group in which it differs most from the rest; of two, the one that has more of it. A number has none. */
  group: Label | undefined;
  /** Whether it is higher or lower in that group, or as the number rises. */
  direction: 'higher' | 'lower';
  /** Its partial correlation with that group or the number, from −1 to 1. */
  effect: number;
  /** The adjusted difference from the other groups, or the slope, in shares or in the column's own units. */
  difference: number;
  /** Its plain mean in each group. */
  means: number[];
  pValue: number;
  /** The false discovery rate of the shortest list that has it. */
  qValue: number;
}

/** The null distribution is pooled over the features, so from this many of them on it needs few permutations. */
const [POOLED_FEATURES, POOLED_PERMUTATIONS] = [100, 999];

/** The statistics that are held at once: 16 MB. */
const MOST_STATISTICS = 2 ** 21;

/** Scores are counted in bins, up to 128 standard deviations. */
const [BINS_PER_SD, BINS] = [128, 2 ** 14];

export function* planDrivers(
  { parts, taxa }: Space,
  table: Table,
  target: Target,
  whole: Comparison,
  { fdr, times, ...sampling }: Sampling & { fdr: number; times: Float64Array | undefined },
): Plan<EffectDriver[]> {
  const amounts = parts ? closure(table).columns : table.columns;
  const tested = parts
    ? mapCells(amounts, (share) => raiseShare(share, DEFAULT_POWER))
    : standardize(amounts);
  const even = yield* planEvenBlocks(whole, sampling.seed);
  // A bounded kernel hides how far a series drifts, so the features are whitened by a filter of their own.
  const comparison = times
    ? inSeries(even, (yield* planSquare(table.withColumns(tested), { type: 'linear' })).matrix, times)
    : even;
  if (typeof comparison === 'string') return [];
  const { variables, kept } = columnVariables(comparison, tested);
  if (kept.length === 0) return [];
  const { pValues, qValues } = yield* planDiscoveries(variables, comparison, sampling);
  const { hypothesis } = comparison;
  const project = (values: Float64Array) => comparison.project(gather(values, hypothesis.rows));
  const { codes } = hypothesis.term;
  const contrasts = (
    target.groups?.map((_, g) => Float64Array.from(codes, (code) => +(code === g))) ?? [
      target.values as Float64Array,
    ]
  ).map(project);

  const drivers = kept.flatMap((j, k) => {
    if (qValues[k] > fdr) return [];
    const effects = contrasts.map(
      (contrast) => dot(contrast, variables.columns[k]) / Math.sqrt(dot(contrast, contrast)) || 0,
    );
    const sizes = contrasts.length === 2 ? effects : effects.map(Math.abs);
    const g = sizes.indexOf(Math.max(...sizes));
    return {
      column: table.names[j],
      name: taxa[j],
      group: target.groups?.[g],
      direction: effects[g] > 0 ? ('higher' as const) : ('lower' as const),
      effect: effects[g],
      difference: dot(contrasts[g], project(amounts[j])) / dot(contrasts[g], contrasts[g]),
      means: target.members?.map((rows) => mean(gather(amounts[j], rows))) ?? [],
      pValue: pValues[k],
      qValue: qValues[k],
    };
  });
  return drivers.sort((a, b) => a.qValue - b.qValue || Math.abs(b.effect) - Math.abs(a.effect));
}

/**
 * A feature's score is its statistic in standard deviations of its own permutation distribution.
 * The false discovery rate at a threshold is the mean number of features that pass it in an arrangement, over the number
 * that pass it in the data. Rare taxa that could never pass add nothing, as they would by Benjamini and Hochberg's method.
 *
 * @see Jiang et al., "Discrete false-discovery rate improves identification of differentially abundant microbes", 2017
 */
function* planDiscoveries(
  variables: ReturnType<typeof columnVariables>['variables'],
  { design }: Comparison,
  given: Sampling,
) {
  const width = variables.columns.length;
  const permutations = Math.min(
    given.permutations,
    Math.round(POOLED_PERMUTATIONS * Math.max(1, POOLED_FEATURES / width)),
  );
  const step = Math.ceil(MOST_STATISTICS / permutations);
  // The features in each bin of scores: in the data, and in an arrangement on average.
  const [found, expected] = [new Float64Array(BINS), new Float64Array(BINS)];
  const [bins, pValues]: number[][] = [[], []];
  for (let first = 0; first < width; first += step) {
    const block = { ...variables, columns: variables.columns.slice(first, first + step) };
    for (const distribution of yield* planDistributions(block, design, { ...given, permutations })) {
      const { values, observed, tolerance } = distribution;
      const moments = momentsOf(values);
      const [centre, sd] = [meanOf(moments), deviationOf(moments)];
      const scale = sd > tolerance ? BINS_PER_SD / sd : 0;
      const binOf = (value: number) => Math.max(0, Math.min(BINS - 1, Math.floor((value - centre) * scale)));
      for (let a = 0; a < values.length; a++) expected[binOf(values[a])] += 1 / values.length;
      bins.push(binOf(observed));
      found[binOf(observed)]++;
      pValues.push(resultOf(distribution).pValue);
    }
  }
  for (let bin = BINS - 2; bin >= 0; bin--) {
    found[bin] += found[bin + 1];
    expected[bin] += expected[bin + 1];
  }
  let least = 1;
  const rates = expected.map((count, bin) => (least = Math.min(least, count / found[bin])));
  return { pValues, qValues: bins.map((bin) => toDigits(rates[bin], 10)) };
}
