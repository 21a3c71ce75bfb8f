import * as v from 'valibot';
import { requireRows } from '../core/checks.ts';
import type { Column, ColumnSpec, Data } from '../core/columns.ts';
import { KernelkitError } from '../core/errors.ts';
import type { Fold } from '../core/folds.ts';
import { toTable } from '../core/input.ts';
import type { Model } from '../core/model.ts';
import { parseOptions } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { sequence } from '../core/random.ts';
import { gather, type Table } from '../core/table.ts';
import { cholesky, choleskyInPlace, solveCholesky } from '../numeric/cholesky.ts';
import { dot } from '../numeric/products.ts';
import { f64s, withWorkspace } from '../numeric/simd/workspace.ts';
import { type Expansion, evaluate, type KernelFunction, toExpansion } from './gram/expansion.ts';
import { planGramWriter, requireGramFits, toSample } from './gram/matrix.ts';
import {
  centreProducts,
  type FeatureMap,
  featureProducts,
  fitFeatureMap,
  type RankOptions,
  rankOptions,
  toKernelFunction,
  USE_RANK,
} from './gram/nystrom.ts';
import { fitSpace } from './gram/space.ts';
import { type Kernel, type KernelOptions, kernelOption, positiveOrAuto } from './kernels.ts';
import { bestAlong, bestPower, heldOutFolds, type SelectionOptions, selectionOptions } from './selection.ts';
import { squaredError, standardTarget } from './target.ts';

export interface KernelRidgeOptions extends KernelOptions, RankOptions, SelectionOptions {
  /** Added to the Gram matrix's diagonal. Default `'auto'`. */
  penalty?: number | 'auto';
}

/** The factor of a Gram matrix takes time with the cube of its rows, and as much memory again. */
const MAX_EXACT_ROWS = 10_000;

/** Candidates for `'auto'`, for a kernel whose K(x, x) is 1. */
const PENALTIES = Array.from({ length: 11 }, (_, k) => 10 / 5 ** k);

/** A kernel ridge regression. */
export class KernelRidgeModel implements Model {
  readonly kind = 'kernel-ridge';
  readonly warnings: readonly string[] = [];
  readonly columns: ColumnSpec;
  /** The kernel, with its defaults and any chosen power filled in. */
  readonly kernel: Kernel;
  readonly penalty: number;
  readonly #expansion: Expansion;

  /** @internal */
  constructor({ expansion, penalty }: { expansion: Expansion; penalty: number }) {
    this.#expansion = expansion;
    this.columns = expansion.columns;
    this.kernel = expansion.kernel;
    this.penalty = penalty;
    Object.freeze(this);
  }

  predict(data: Data): Float64Array {
    return evaluate(this.#expansion, data)[0];
  }

  /** @internal */
  toState() {
    return { expansion: this.#expansion, penalty: this.penalty };
  }
}

/**
 * Minimises Σ (y − offset − f(x))² + penalty × ‖f‖². The offset is not penalised. Time grows with rows³, or
 * with a `rank` in proportion to the rows.
 *
 * @example fitKernelRidge(rows, strength).predict(newRows)
 */
export function fitKernelRidge(data: Data, y: Column, options?: KernelRidgeOptions): KernelRidgeModel {
  return runPlan(planKernelRidge(data, y, options));
}

export function* planKernelRidge(
  data: Data,
  y: Column,
  options?: KernelRidgeOptions,
): Plan<KernelRidgeModel> {
  const entries = {
    kernel: kernelOption,
    penalty: v.optional(positiveOrAuto, 'auto'),
    ...rankOptions,
    ...selectionOptions,
  };
  const { kernel: given, penalty, rank, seed, groups } = parseOptions(entries, options);
  const table = toTable(data);
  requireRows(table, 2);
  if (!rank) requireGramFits(table.rowCount, USE_RANK, MAX_EXACT_ROWS);
  const { target, rescale } = standardTarget(y, table.rowCount);
  const folds =
    penalty === 'auto' || given.power === 'auto' ? heldOutFolds(table.rowCount, { seed, groups }) : [];
  const best = yield* bestPower(given, table.rowCount, function* (kernel) {
    const space = fitSpace(table, kernel);
    const train = (basis: Parameters<typeof toExpansion>[1], { unit, heldOutLoss, fit }: Ridge) => {
      const penalties = penalty === 'auto' ? PENALTIES.map((each) => each * unit) : [penalty];
      const { value, loss } = bestAlong(penalties, (each) => ({ loss: heldOutLoss(each) }));
      return {
        loss,
        penalty: value,
        expansion: toExpansion(table, basis, [rescale(fit(value) ?? singular())]),
      };
    };
    if (rank) {
      const map = fitFeatureMap(table, space, rank, seed);
      return train(map, approximateRidge(table, map, target, folds));
    }
    const sample = toSample(table, space);
    const write = yield* planGramWriter(sample);
    const cells = table.rowCount ** 2;
    const layout = { matrix: f64s(cells, 'unfilled'), factor: f64s(folds.length && cells, 'unfilled') };
    return withWorkspace(layout, ({ matrix, factor }) => {
      write(matrix, folds.length ? 'whole' : 'triangle');
      return train(sample, exactRidge(matrix, factor, target, folds));
    });
  });
  return new KernelRidgeModel(best);
}

interface Ridge {
  /** The mean of K(x, x). */
  unit: number;
  heldOutLoss(penalty: number): number;
  /** Called once, last. Gives nothing if the penalty leaves the matrix singular. */
  fit(penalty: number): KernelFunction | undefined;
}

function exactRidge(matrix: Float64Array, spare: Float64Array, target: Float64Array, folds: Fold[]): Ridge {
  const size = target.length;

  function solve(factor: Float64Array, rows: Int32Array, penalty: number) {
    for (let j = 0; j < rows.length; j++) {
      for (let i = 0; i <= j; i++) factor[j * rows.length + i] = matrix[rows[j] * size + rows[i]];
      factor[j * rows.length + j] += penalty;
    }
    if (!choleskyInPlace(factor, rows.length)) return undefined;
    // The offset is the one that makes the weights add up to 0.
    const own = gather(target, rows);
    const ones = own.map(() => 1);
    const [direct, level] = [own, ones].map((right) => solveCholesky(factor, right));
    const offset = dot(direct, ones) / dot(level, ones);
    return { values: direct.map((weight, i) => weight - offset * level[i]), offset };
  }

  function foldLoss({ train, test }: Fold, penalty: number): number {
    const fitted = solve(spare, train, penalty);
    if (!fitted) return Infinity;
    const predict = (row: number) =>
      fitted.offset + dot(fitted.values, gather(matrix.subarray(row * size), train));
    return squaredError(Float64Array.from(test, predict), target, test);
  }

  return {
    unit: target.reduce((sum, _, i) => sum + Math.abs(matrix[i * size + i]), 0) / size || 1,
    heldOutLoss: (penalty) => folds.reduce((sum, fold) => sum + foldLoss(fold, penalty), 0),
    fit: (penalty) => solve(matrix, sequence(size), penalty),
  };
}

/** Sums of products are all that a fit or a loss needs, and a fold's training sums are the rest of the whole. */
function approximateRidge(table: Table, map: FeatureMap, target: Float64Array, folds: Fold[]): Ridge {
  const { width } = map;
  const size = width + 2;
  const whole = featureProducts(table, map, target);
  const heldOut = folds.map(({ test }) => featureProducts(table.take(test), map, gather(target, test)));

  /** The coefficients of the features, of 1 and of the target in a row's error. */
  function solve(sums: Float64Array, penalty: number): Float64Array | undefined {
    const { count, means, scatter } = centreProducts(sums, width);
    for (let k = 0; k < width; k++) scatter[k * width + k] += penalty;
    const factor = cholesky(scatter, width);
    if (!factor) return undefined;
    const withTarget = sums.subarray((size - 1) * size);
    const direction = solveCholesky(
      factor,
      means.map((mean, k) => withTarget[k] - mean * withTarget[width]),
    );
    return Float64Array.of(...direction, withTarget[width] / count - dot(direction, means), -1);
  }

  function foldLoss(sums: Float64Array, penalty: number): number {
    const terms = solve(
      whole.map((sum, k) => sum - sums[k]),
      penalty,
    );
    const share = (term: number, j: number, all: Float64Array) =>
      term * (2 * dot(all.subarray(0, j), sums.subarray(j * size)) + term * sums[j * size + j]);
    return terms ? terms.map(share).reduce((a, b) => a + b) : Infinity;
  }

  return {
    unit: sequence(width).reduce((sum, k) => sum + whole[k * size + k], 0) / table.rowCount || 1,
    heldOutLoss: (penalty) => heldOut.reduce((sum, sums) => sum + foldLoss(sums, penalty), 0),
    fit(penalty) {
      const terms = solve(whole, penalty);
      return terms && toKernelFunction(map, terms, terms[width]);
    },
  };
}

function singular(): never {
  throw new KernelkitError(
    'invalid-data',
    'The kernel matrix is not positive definite at this penalty. Raise the penalty, or check a precomputed matrix.',
  );
}
