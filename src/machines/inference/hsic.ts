import { requireLength, requireRows } from '../../core/checks.ts';
import type { Data } from '../../core/columns.ts';
import { toTable } from '../../core/input.ts';
import { parseOptions } from '../../core/options.ts';
import { type Plan, runPlan } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import { gather, type Table } from '../../core/table.ts';
import { type Kernel, type KernelName, type KernelOptions, kernelOption } from '../kernels.ts';
import type { Nesting, Scheme } from './layout.ts';
import { planSquare, type Square } from './pairs.ts';
import {
  type PermutationOptions,
  type PermutationResult,
  permutationOptions,
  planDistributions,
  resultOf,
  smallDesignWarnings,
  untestable,
} from './permutation-test.ts';
import { type Units, unitsOf } from './units.ts';

export interface HsicOptions extends KernelOptions, PermutationOptions {
  /** The kernel of the second set of columns. Default `rbf()`. */
  otherKernel?: Kernel | KernelName;
}

export interface HsicResult extends PermutationResult {
  /** How the second set's rows were rearranged. */
  permute: Scheme;
  /** The kernels, with their defaults filled in. */
  kernel: Kernel;
  otherKernel: Kernel;
  warnings: string[];
}

/**
 * Tests whether two sets of columns on the same rows are independent, by the unbiased Hilbert-Schmidt
 * independence criterion.
 *
 * @example hsicTest(counts, acidity, { kernel: onSphere(rbf()) }).pValue
 * @see Song, Smola, Gretton, Bedo and Borgwardt
 */
export function hsicTest(data: Data, other: Data, options?: HsicOptions): HsicResult {
  return runPlan(planHsicTest(data, other, options));
}

export function* planHsicTest(data: Data, other: Data, options?: HsicOptions): Plan<HsicResult> {
  const entries = { kernel: kernelOption, otherKernel: kernelOption, ...permutationOptions };
  const settings = parseOptions(entries, options);
  const [table, otherTable] = [toTable(data), toTable(other)];
  requireRows(table, 4);
  requireLength(otherTable.columns[0] ?? [], table.rowCount, 'the second variable');
  const { units, second, otherKernel } = yield* planSecond(otherTable, settings.otherKernel, settings);
  const { matrix, kernel } = yield* planFirst(table, settings.kernel, units);
  const [distribution] = yield* planDistributions(
    { type: 'hsic', matrix, other: second },
    units.design,
    settings,
  );
  const warnings = smallDesignWarnings(units.design);
  return { ...resultOf(distribution), permute: units.scheme, kernel, otherKernel, warnings };
}

// Each whole matrix of the rows lives only as long as the function that reduces it to the units.
function* planFirst(table: Table, given: Kernel, units: Units) {
  const { matrix, kernel } = yield* planSquare(table, given);
  return { matrix: units.centre(matrix), kernel };
}

function* planSecond(table: Table, given: Kernel, nesting: Nesting) {
  const { matrix, kernel } = yield* planSquare(table, given);
  const units = unitsOf(distinctRows(matrix), sequence(table.rowCount), nesting);
  if (typeof units === 'string') throw untestable(units);
  const { codes } = units;
  const second = new Float64Array(codes.length ** 2);
  for (const [unit, row] of codes.entries()) gather(matrix[row], codes, second.subarray(unit * codes.length));
  return { units, second, otherKernel: kernel };
}

/** For each row, the first that is at no distance from it in feature space. */
function distinctRows(matrix: Square): Int32Array {
  const diagonal = matrix.map((column, i) => column[i]);
  return Int32Array.from(diagonal, (own, i) =>
    diagonal.findIndex((x, j) => x === own && matrix[i][j] === own),
  );
}
