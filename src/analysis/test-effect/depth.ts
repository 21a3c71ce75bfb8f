// Deeper samples show more taxa, so a difference in depth passes for one in composition unless the counts are thinned.
import { rowSums } from '../../composition/parts.ts';
import { thin } from '../../composition/thin.ts';
import { DEFAULT, type Decision, GIVEN } from '../../core/decisions.ts';
import { show, showAll, toDigits } from '../../core/errors.ts';
import type { Plan } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import { gather, type Table } from '../../core/table.ts';
import type { Comparison } from '../../machines/inference/comparison.ts';
import { LEVEL } from '../../machines/inference/permutation-test.ts';
import { clamp } from '../../numeric/fences.ts';
import { quantiles } from '../../numeric/quantile.ts';
import { sampleNames } from '../geometry.ts';
import type { Space } from '../sample-space.ts';
import { countsIn } from '../sample-space.ts';
import { planImbalance } from './balance.ts';
import type { Target } from './terms.ts';

export interface Depth {
  /** The least, the median and the greatest depth, of each group in turn, or for a number of all the samples. */
  least: number[];
  median: number[];
  most: number[];
  /** Of a rank test of depth against the target, under the same design. */
  pValue: number;
  /** The depth that the counts were thinned to, if they were. */
  thinnedTo: number | undefined;
  /** The samples with under a tenth of the shallowest group's median. */
  nearlyEmpty: string[];
}

/** An order of magnitude below the usual depth. */
const NEARLY_EMPTY = 0.1;

interface Thinned {
  table: Table;
  depth?: Depth;
  decisions: Decision[];
  warnings: string[];
}

/** The table to test: thinned to one depth if depth differs with a term. The target's comparison comes first. */
export function* planDepth(
  space: Space,
  { term, members = [sequence(term.codes.length)] }: Target,
  comparisons: readonly Comparison[],
  { depth: given, seed }: { depth?: number | 'none'; seed: number },
): Plan<Thinned> {
  const { data, sheet, rows } = space.selection;
  const counts = countsIn(space, given);
  if (!counts) {
    const isComposition = space.parts && space.hasFeatures;
    const warnings = isComposition ? yield* planLimitWarnings(data, comparisons[0], seed) : [];
    return { table: data, decisions: [], warnings };
  }
  const depths = rowSums(counts.columns);
  const ranges = members.map((own) => quantiles(gather(depths, own), [0, 0.5, 1]));
  const [least, median, most] = [0, 1, 2].map((k) => ranges.map((range) => range[k]));
  const floor = NEARLY_EMPTY * Math.min(...median);
  const nearlyEmpty = sampleNames(
    sheet,
    rows.filter((_, k) => depths[k] < floor),
  );

  const { pValue, cause } = yield* planImbalance(depths, comparisons, seed);
  let thinnedTo = typeof given === 'number' ? given : undefined;
  if (cause && given === undefined) {
    // Nearly empty samples would cost all the others their reads. They set the depth only if they go with a term themselves.
    const lowest = (from: number) => depths.reduce((a, b) => (b >= from && b < a ? b : a), Infinity);
    const capped = clamp(depths, 0, lowest(floor));
    thinnedTo = lowest((yield* planImbalance(capped, comparisons, seed)).cause ? 0 : floor);
  }
  const reason = `Depth differs with ${show(cause)}, so the counts are thinned to ${thinnedTo} a sample. To keep them all, pass depth: 'none'.`;
  const warnings = [
    nearlyEmpty.length > 0 &&
      `These samples are nearly empty, with under ${Math.ceil(floor)} counts: ${showAll(nearlyEmpty)}. Option minDepth leaves such samples out.`,
    pValue <= LEVEL &&
      !thinnedTo &&
      `Depth differs with ${show(term.name)} (p = ${toDigits(pValue)}), which alone can give a small p.`,
  ];
  return {
    table: thinnedTo ? thin(counts, thinnedTo, seed) : data,
    depth: { least, median, most, pValue, thinnedTo, nearlyEmpty },
    decisions: [
      { option: 'depth', value: thinnedTo ?? 'none', reason: given ? GIVEN : thinnedTo ? reason : DEFAULT },
    ],
    warnings: warnings.filter((warning) => warning !== false),
  };
}

/** Shares that are no ratios of counts cannot be thinned. A sample's least share still shows how deep it was read. */
function* planLimitWarnings(
  { columns, rowCount }: Table,
  comparison: Comparison,
  seed: number,
): Plan<string[]> {
  if (!columns.some((parts) => parts.includes(0))) return [];
  const least = new Float64Array(rowCount).fill(Infinity);
  for (const parts of columns)
    for (let row = 0; row < rowCount; row++) least[row] = Math.min(least[row], parts[row] || Infinity);
  const depths = rowSums(columns).map((total, row) => Math.round(total / least[row]));
  const { pValue } = yield* planImbalance(depths, [comparison], seed);
  const fact = `The least share that a sample shows differs with ${show(comparison.hypothesis.term.name)}`;
  return pValue > LEVEL
    ? []
    : [`${fact}. If that is from sequencing depth, test the counts, which can be thinned.`];
}
