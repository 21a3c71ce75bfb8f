import * as v from 'valibot';
import { requireRows } from '../../core/checks.ts';
import type { Data } from '../../core/columns.ts';
import { KernelkitError, show } from '../../core/errors.ts';
import { toTable } from '../../core/input.ts';
import { type EncodedLabels, encodeLabels, type Label } from '../../core/labels.ts';
import { flag, parseOptions } from '../../core/options.ts';
import { type Plan, runPlan } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import { groupCodes, membersOf } from '../../numeric/groups.ts';
import { type Kernel, type KernelOptions, kernelOption } from '../kernels.ts';
import type { Scheme } from './layout.ts';
import { planSquare, type Square } from './pairs.ts';
import { adjustPairs, eachPair, type Pair, pairsByDefault } from './pairwise.ts';
import {
  type PermutationOptions,
  type PermutationResult,
  permutationOptions,
  planDistributions,
  resultOf,
  type Sampling,
  smallDesignWarnings,
  untestable,
} from './permutation-test.ts';
import { type Units, unitsOf } from './units.ts';

export interface MmdOptions extends KernelOptions, PermutationOptions {
  /** Whether each pair of groups is tested too. Default: if there are from 3 to 20 groups. */
  pairwise?: boolean;
}

export interface PairResult<L extends Label = Label> extends Pair<L> {
  /** `NaN` if the design cannot test the pair. */
  statistic: number;
}

export interface MmdResult<L extends Label = Label> extends PermutationResult {
  groups: L[];
  /** The number of rows in each group. */
  sizes: number[];
  pairs: PairResult<L>[];
  /** How the groups were rearranged. */
  permute: Scheme;
  /** The kernel, with its defaults filled in. */
  kernel: Kernel;
  warnings: string[];
}

/**
 * Tests whether groups of rows come from one distribution. For two groups the statistic is the unbiased
 * MMD²; for more, the mean of that over the pairs, each weighted by the product of its sizes.
 *
 * @example mmdTest(counts, diagnosis, { kernel: onSphere(rbf()), blocks: subject }).pValue
 * @see Gretton, Borgwardt, Rasch, Schölkopf and Smola
 */
export function mmdTest<L extends Label>(
  data: Data,
  groups: ArrayLike<L>,
  options?: MmdOptions,
): MmdResult<L> {
  return runPlan(planMmdTest(data, groups, options));
}

export function* planMmdTest<L extends Label>(
  data: Data,
  groups: ArrayLike<L>,
  options?: MmdOptions,
): Plan<MmdResult<L>> {
  const entries = { kernel: kernelOption, pairwise: v.optional(flag), ...permutationOptions };
  const settings = parseOptions(entries, options);
  const table = toTable(data);
  requireRows(table, 4);
  const { classes, codes, counts } = requireGroups(encodeLabels(groups, table.rowCount, 'groups'));
  const units = groupUnits(codes, sequence(codes.length), settings);
  if (typeof units === 'string') throw untestable(units);
  const { matrix, kernel } = yield* planSquare(table, settings.kernel);
  const overall = yield* planMmd(matrix, units, settings);

  const tested: Omit<PairResult<L>, 'adjustedPValue'>[] = [];
  for (const { groups, rows } of (settings.pairwise ?? pairsByDefault(classes.length))
    ? eachPair(classes, codes)
    : []) {
    const own = groupUnits(codes, rows, { blocks: settings.blocks });
    tested.push(
      typeof own === 'string'
        ? { groups, statistic: Number.NaN, pValue: null, untestable: own, permutations: 0, exact: false }
        : { groups, ...(yield* planMmd(matrix, own, settings)) },
    );
  }
  const { pairs, warnings } = adjustPairs(tested);
  warnings.unshift(...smallDesignWarnings(units.design));
  return {
    ...overall,
    groups: classes,
    sizes: Array.from(counts),
    pairs,
    permute: units.scheme,
    kernel,
    warnings,
  };
}

/** Refuses labels with fewer than two groups, or a group of one row. */
export function requireGroups<L extends Label>(labels: EncodedLabels<L>): EncodedLabels<L> {
  const { classes, counts, codes } = labels;
  if (classes.length < 2)
    throw untestable(`A test needs two groups, but every row is in ${show(classes[0])}.`);
  const lone = counts.indexOf(1);
  if (lone < 0) return labels;
  throw new KernelkitError(
    'insufficient-data',
    `Group ${show(classes[lone])} has one row, and the test needs two in each. Remove it, or merge groups.`,
    { row: codes.indexOf(lone) },
  );
}

function groupUnits(...given: Parameters<typeof unitsOf>): Units | string {
  const units = unitsOf(...given);
  const hasLone = typeof units !== 'string' && membersOf(units.codes).some(({ length }) => length < 2);
  return hasLone ? 'A group lies in a single block, and the test needs two blocks in each.' : units;
}

/** With S the sum of the U-centred matrix within a group, the statistic is 2 (n − 1) Σ S / (size − 1) / (n² − Σ size²). */
function* planMmd(matrix: Square, units: Units, sampling: Sampling): Plan<PermutationResult> {
  const groups = groupCodes(units.codes);
  const sizes = membersOf(groups).map(({ length }) => length);
  const factor =
    (2 * (groups.length - 1)) / sizes.reduce((rest, size) => rest - size * size, groups.length ** 2);
  const weights = Float64Array.from(sizes, (size) => factor / (size - 1));
  const variables = { type: 'groups', matrix: units.centre(matrix), groups, weights } as const;
  return resultOf((yield* planDistributions(variables, units.design, sampling))[0]);
}
