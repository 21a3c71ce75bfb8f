import * as v from 'valibot';
import { requireRows } from '../../core/checks.ts';
import type { Data } from '../../core/columns.ts';
import { KernelkitError, show } from '../../core/errors.ts';
import { toTable } from '../../core/input.ts';
import { type EncodedLabels, encodeLabels, type Label } from '../../core/labels.ts';
import { flag, parseOptions } from '../../core/options.ts';
import { type Plan, runPlan } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import { type Kernel, type KernelOptions, kernelOption } from '../kernels.ts';
import { classPairs } from '../svm/probabilities.ts';
import { type PermutationOptions, permutationOptions, type Scheme, schemeOf, toDesign } from './design.ts';
import { takePairs, toPairs, uCentre } from './pairs.ts';
import { checkDesign, type PermutationResult, planPermutations, planTestMatrix } from './permutation-test.ts';

export interface MmdOptions extends KernelOptions, PermutationOptions {
  /** Whether each pair of groups is tested too. Default: if there are from 3 to 20 groups. */
  pairwise?: boolean;
}

/** The test of two groups, on their rows alone and with the whole test's kernel. */
export interface PairResult<L extends Label = Label> extends PermutationResult {
  groups: [L, L];
  /** By Holm's method, which bounds the chance of any false finding among the pairs. */
  adjustedPValue: number;
}

export interface MmdResult<L extends Label = Label> extends PermutationResult {
  groups: L[];
  /** The number of rows in each group. */
  sizes: number[];
  pairs: PairResult<L>[];
  /** How the groups were rearranged: freely, within blocks, or between whole blocks. */
  permute: Scheme;
  /** The kernel, with its defaults filled in. */
  kernel: Kernel;
  warnings: string[];
}

const MOST_GROUPS_PAIRED = 20;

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
  const labels = requireGroups(encodeLabels(groups, table.rowCount, 'groups'));
  const { classes, codes, counts } = labels;
  const { scheme, blocks } = schemeOf(codes, settings);
  const design = toDesign(codes, blocks, scheme);
  const warnings = checkDesign(design, scheme);
  const { strips, kernel } = yield* planTestMatrix(table, settings.kernel);
  const matrix = toPairs(codes.length, strips);
  const overall = yield* planPermutations(
    { matrix: uCentre(matrix, codes.length), groups: codes },
    design,
    settings,
  );

  const { pairwise = classes.length > 2 && classes.length <= MOST_GROUPS_PAIRED } = settings;
  const tested: Omit<PairResult<L>, 'adjustedPValue'>[] = [];
  for (const [first, second] of pairwise ? classPairs(classes.length).sort((a, b) => a[0] - b[0]) : []) {
    const rows = sequence(codes.length).filter((row) => codes[row] === first || codes[row] === second);
    const sides = rows.map((row) => +(codes[row] === second));
    const own = rows.map((row) => blocks[row]);
    const variables = { matrix: uCentre(takePairs(matrix, rows), rows.length), groups: sides };
    const result = yield* planPermutations(variables, pairDesign(sides, own, scheme), settings);
    tested.push({ groups: [classes[first], classes[second]], ...result });
  }
  if (tested.length / (settings.permutations + 1) >= 0.05 && !tested.every(({ exact }) => exact)) {
    warnings.push(
      `${tested.length} pairs need ${40 * tested.length} permutations or more for an adjusted p to fall well below 0.05.`,
    );
  }
  const pairs = withHolm(tested);
  return { ...overall, groups: classes, sizes: Array.from(counts), pairs, permute: scheme, kernel, warnings };
}

function requireGroups<L extends Label>(labels: EncodedLabels<L>): EncodedLabels<L> {
  const { classes, counts, codes } = labels;
  if (classes.length < 2) {
    throw new KernelkitError(
      'insufficient-data',
      `A test needs two groups, but every row is in ${show(classes[0])}.`,
    );
  }
  const lone = counts.indexOf(1);
  if (lone < 0) return labels;
  throw new KernelkitError(
    'insufficient-data',
    `Group ${show(classes[lone])} has one row, and the test needs two in each. Remove it, or merge groups.`,
    { row: codes.indexOf(lone) },
  );
}

/** Whole blocks of several values may be left with unlike parts by a pair's rows. Those stay as they are. */
function pairDesign(sides: Int32Array, blocks: Int32Array, scheme: Scheme) {
  const design = toDesign(sides, blocks, scheme);
  const { starts, rows } = design;
  const mixed = rows.some(
    (row, k) => k > 0 && blocks[row] === blocks[rows[k - 1]] && sides[row] !== sides[rows[k - 1]],
  );
  const even = starts.every((start, unit) => start === unit * starts[1]);
  return even || !mixed ? design : toDesign(sides, sequence(sides.length), 'within');
}

function withHolm<Result extends { pValue: number }>(results: Result[]) {
  const adjusted = results.map((result) => ({ ...result, adjustedPValue: 1 }));
  let floor = 0;
  for (const [rank, result] of adjusted.toSorted((a, b) => a.pValue - b.pValue).entries()) {
    floor = Math.max(floor, Math.min(1, (results.length - rank) * result.pValue));
    result.adjustedPValue = floor;
  }
  return adjusted;
}
