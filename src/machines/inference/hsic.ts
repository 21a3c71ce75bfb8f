import { requireLength, requireRows } from '../../core/checks.ts';
import type { Data } from '../../core/columns.ts';
import { toTable } from '../../core/input.ts';
import { parseOptions } from '../../core/options.ts';
import { type Plan, runPlan } from '../../core/plan.ts';
import { writeGram } from '../gram/matrix.ts';
import { type Kernel, type KernelName, type KernelOptions, kernelOption } from '../kernels.ts';
import { type PermutationOptions, permutationOptions, type Scheme, schemeOf, toDesign } from './design.ts';
import { toPairs, uCentre } from './pairs.ts';
import { checkDesign, type PermutationResult, planPermutations, planTestMatrix } from './permutation-test.ts';

export interface HsicOptions extends KernelOptions, PermutationOptions {
  /** The kernel of the second set of columns. Default `rbf()`. */
  otherKernel?: Kernel | KernelName;
}

export interface HsicResult extends PermutationResult {
  /** How the second set's rows were rearranged: freely, within blocks, or between whole blocks. */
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
  const second = yield* planTestMatrix(otherTable, settings.otherKernel);
  const size = table.rowCount;
  const otherMatrix = writeGram(new Float64Array(size * size), size, second.strips);
  const codes = distinctRows(otherMatrix, size);
  const { scheme, blocks } = schemeOf(codes, settings);
  const design = toDesign(codes, blocks, scheme);
  const warnings = checkDesign(design, scheme);
  const { strips, kernel } = yield* planTestMatrix(table, settings.kernel);
  const variables = { matrix: uCentre(toPairs(size, strips), size), other: otherMatrix };
  const result = yield* planPermutations(variables, design, settings);
  return { ...result, permute: scheme, kernel, otherKernel: second.kernel, warnings };
}

/** For each row, the first that is at no distance from it in feature space. */
function distinctRows(matrix: Float64Array, size: number): Int32Array {
  const diagonal = Float64Array.from({ length: size }, (_, i) => matrix[i * size + i]);
  return Int32Array.from(diagonal, (own, i) =>
    diagonal.findIndex((x, j) => x === own && matrix[i * size + j] === own),
  );
}
