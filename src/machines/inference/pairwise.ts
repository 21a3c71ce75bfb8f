// Tests of each pair of groups, and the adjustment for there being several.
import { show } from '../../core/errors.ts';
import type { Label } from '../../core/labels.ts';
import { sequence } from '../../core/random.ts';
import { LEVEL } from './permutation-test.ts';

/** A test of two groups, on their rows alone and with the whole test's kernel. */
export interface Pair<L extends Label = Label> {
  groups: [L, L];
  /** `null` if the design cannot test the pair. */
  pValue: number | null;
  /** By Holm's method, which bounds the chance of any false finding among the pairs. */
  adjustedPValue: number | null;
  /** Why the design cannot test the pair, if it cannot. */
  untestable?: string;
  permutations: number;
  exact: boolean;
}

/** 190 pairs. More would be no table to read. */
export const MOST_GROUPS_PAIRED = 20;

export const pairsByDefault = (groupCount: number) => groupCount > 2 && groupCount <= MOST_GROUPS_PAIRED;

/** Each pair of classes, with its rows. */
export function* eachPair<L extends Label>(classes: readonly L[], codes: Int32Array) {
  for (let first = 0; first < classes.length; first++) {
    for (let second = first + 1; second < classes.length; second++) {
      const rows = sequence(codes.length).filter((row) => codes[row] === first || codes[row] === second);
      yield { groups: [classes[first], classes[second]] as [L, L], rows };
    }
  }
}

/** Adds Holm's adjusted p-values, and warns of the pairs that have none or cannot have a small one. */
export function adjustPairs<Result extends Omit<Pair, 'adjustedPValue'>>(results: Result[]) {
  const pairs = results.map((result) => ({ ...result, adjustedPValue: result.pValue }));
  const tested = pairs
    .filter(({ pValue }) => pValue !== null)
    .sort((a, b) => Number(a.pValue) - Number(b.pValue));
  let floor = 0;
  for (const [rank, pair] of tested.entries()) {
    floor = Math.max(floor, Math.min(1, (tested.length - rank) * Number(pair.pValue)));
    pair.adjustedPValue = floor;
  }
  const warnings = pairs.flatMap(({ groups, untestable }) =>
    untestable ? `${groups.map(show).join(' against ')} has no p-value. ${untestable}` : [],
  );
  if (tested.some(({ exact, permutations }) => !exact && tested.length / (permutations + 1) >= LEVEL)) {
    const enough = Math.round((2 * tested.length) / LEVEL);
    warnings.push(
      `${tested.length} pairs need ${enough} permutations or more for an adjusted p to fall well below ${LEVEL}.`,
    );
  }
  return { pairs, warnings };
}
