import * as v from 'valibot';
import { requireRows } from '../core/checks.ts';
import type { ColumnSpec, Data } from '../core/columns.ts';
import { KernelkitError } from '../core/errors.ts';
import { specOf, toTable } from '../core/input.ts';
import type { Model } from '../core/model.ts';
import { parseOptions, whole } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { readOnly } from '../core/read-only.ts';
import { numberedNames, Table } from '../core/table.ts';
import { type Eigenpairs, largestEntry, leadingEigenpairs } from '../numeric/eigen.ts';
import { withWorkspace } from '../numeric/simd/workspace.ts';
import { dot } from '../numeric/vectors.ts';
import { type Expansion, evaluate, intoColumns, toExpansion, visitPanels } from './gram/expansion.ts';
import { featureAxes, traceOf } from './gram/feature-axes.ts';
import { planGramStrips, requireGramFits, toCountedSample } from './gram/matrix.ts';
import {
  type FeatureMap,
  fitFeatureMap,
  type RankOptions,
  rankOptions,
  toKernelFunction,
  USE_RANK,
} from './gram/nystrom.ts';
import { countRows, type SparseRows } from './gram/panels.ts';
import { fitSpace, mappedBlocks, type Space } from './gram/space.ts';
import { centre, Triangle, triangleSlots } from './gram/triangle.ts';
import { type Kernel, type KernelOptions, kernelOption } from './kernels.ts';

export interface KernelPcaOptions extends KernelOptions, RankOptions {
  /** The number of axes. Default 2. */
  components?: number;
}

/** A column of the data, and how far it moves along an axis. */
export interface Driver {
  column: string;
  loading: number;
}

export interface KernelPcaState {
  expansion: Expansion;
  eigenvalues: Float64Array;
  /** The trace of the centred Gram matrix. */
  total: number;
  scores: readonly Float64Array[];
  loadings: readonly Float64Array[];
  warnings: readonly string[];
}

/** The principal axes of some rows in a kernel's feature space. */
export class KernelPcaModel implements Model {
  readonly kind = 'kernel-pca';
  readonly warnings: readonly string[];
  readonly columns: ColumnSpec;
  /** The kernel, with its defaults filled in. */
  readonly kernel: Kernel;
  /** Those of the centred Gram matrix, from the greatest down. Each is its axis's sum of squared scores. */
  readonly eigenvalues: Float64Array;
  /** Each axis's share of the variance in feature space. */
  readonly explainedVariance: Float64Array;
  /** The training rows on the axes `pc1`, `pc2`, … The score of largest size on each is positive. */
  readonly scores: Table;
  /** A row for each column of the data, after any radial map: its covariance with each standardised axis. */
  readonly loadings: Table;
  readonly #state: KernelPcaState;

  /** @internal */
  constructor(state: KernelPcaState) {
    const names = Object.freeze(numberedNames('pc', state.eigenvalues.length));
    this.#state = state;
    this.warnings = readOnly(state.warnings);
    this.columns = specOf(state.expansion.columns);
    this.kernel = readOnly(state.expansion.kernel);
    this.eigenvalues = readOnly(state.eigenvalues);
    this.explainedVariance = state.eigenvalues.map((value) => value / state.total);
    this.scores = new Table(readOnly(state.scores), names);
    this.loadings = new Table(readOnly(state.loadings), names);
    Object.freeze(this);
  }

  /** Places new rows on the axes. */
  transform(data: Data): Table {
    return this.scores.withColumns(evaluate(this.#state.expansion, data));
  }

  /** The `count` columns, by default 5, with the largest loadings on an axis, given by name or zero-based index. */
  drivers(axis: string | number, count?: number): Driver[] {
    if (this.kernel.type === 'precomputed') return [];
    const loadings = this.loadings.column(axis);
    return largestLoadings(loadings, count).map((j) => ({
      column: this.columns.names[j],
      loading: loadings[j],
    }));
  }

  /** @internal */
  toState() {
    return this.#state;
  }
}

/** The indices of the loadings of largest size. */
export function largestLoadings(loadings: Float64Array, count = 5): number[] {
  return [...loadings.keys()].sort((a, b) => Math.abs(loadings[b]) - Math.abs(loadings[a])).slice(0, count);
}

/**
 * Kernel principal components, by Lanczos steps on the centred Gram matrix. Time and memory grow with
 * rows², or with a `rank` in proportion to the rows.
 *
 * @example fitKernelPca(counts, { kernel: onSphere(rbf()), components: 2 }).scores
 * @see Schölkopf, Smola and Müller
 */
export function fitKernelPca(data: Data, options: KernelPcaOptions = {}): KernelPcaModel {
  return runPlan(planKernelPca(data, options));
}

export const kernelPcaOptions = { kernel: kernelOption, components: v.optional(whole(1), 2), ...rankOptions };

export function* planKernelPca(data: Data, options: KernelPcaOptions = {}): Plan<KernelPcaModel> {
  const { kernel, components, rank, seed } = parseOptions(kernelPcaOptions, options);
  const table = toTable(data);
  requireRows(table, 2);
  if (!rank) requireGramFits(table.rowCount, USE_RANK);
  const space = fitSpace(table, kernel);
  const axes = rank
    ? approximateAxes(table, fitFeatureMap(table, space, rank, seed), components)
    : yield* exactAxes(table, space, components);
  const found = axes.eigenvalues.length;
  const warnings = found < components ? [`The data have only ${found} of the ${components} components.`] : [];
  return new KernelPcaModel({ ...axes, warnings });
}

type Axes = Omit<KernelPcaState, 'warnings'>;

function* exactAxes(table: Table, space: Space, components: number): Plan<Axes> {
  const size = table.rowCount;
  const sample = toCountedSample(table, space);
  const strips = yield* planGramStrips(sample);
  return withWorkspace(triangleSlots(size), (arrays) => {
    const matrix = new Triangle(size, strips, arrays);
    const means = matrix.multiply(new Float64Array(size).fill(1 / size)).slice();
    const diagonal = matrix.diagonal();
    const trace = diagonal.reduce((sum, value) => sum + Math.abs(value), 0);
    const total = means.reduce((sum, mean, i) => sum + (diagonal[i] - mean), 0);
    const pairs = leadingEigenpairs(matrix.centred(), size, Math.min(components, size - 1));
    const { values, vectors } = positivePairs(pairs, Math.max(trace, Math.abs(total)));
    const scores = vectors.map((vector, k) => centre(vector).map((x) => x * Math.sqrt(values[k])));
    const functions = scores.map((score, k) => {
      const weights = score.map((x) => x / values[k]);
      return { values: weights, offset: -dot(weights, means) };
    });
    return {
      expansion: toExpansion(table, sample, functions),
      eigenvalues: values,
      // An indefinite matrix can have a trace below its leading eigenvalues.
      total: Math.max(
        total,
        values.reduce((a, b) => a + b),
      ),
      scores,
      loadings: loadingsOf(sample.rows ? [[sample.rows, 0]] : [], space, scores),
    };
  });
}

function approximateAxes(table: Table, map: FeatureMap, components: number): Axes {
  if (map.width === 0) throw noVariance();
  const axes = featureAxes(table, map, Math.min(components, map.width));
  const { means, total } = axes;
  const { values, vectors } = positivePairs(axes, traceOf(axes, table.rowCount));
  const expand = () =>
    toExpansion(
      table,
      map,
      vectors.map((vector) => toKernelFunction(map, vector, -dot(vector, means))),
    );
  const first = expand();
  const scores: Float64Array[] = vectors.map(() => new Float64Array(table.rowCount));
  visitPanels(table, first, intoColumns(scores, first.offsets));
  for (const [k, score] of scores.entries()) {
    if (largestEntry(score) > 0) continue;
    scores[k] = score.map((x) => -x);
    vectors[k] = vectors[k].map((x) => -x);
  }
  const loadings = loadingsOf(mappedBlocks(table, map), map, scores);
  return { expansion: expand(), eigenvalues: values, total, scores, loadings };
}

/** Leaves out the pairs that are rounding error in a matrix of this trace. */
function positivePairs({ values, vectors }: Eigenpairs, trace: number): Eigenpairs {
  const kept = values.filter((value) => value > 1e-13 * trace && value > 1e-12 * values[0]);
  if (kept.length === 0) throw noVariance();
  return { values: kept, vectors: vectors.slice(0, kept.length) };
}

function noVariance(): KernelkitError {
  return new KernelkitError(
    'insufficient-data',
    'The centred kernel matrix has no positive eigenvalue: the rows are all alike, or a precomputed matrix is not a kernel.',
  );
}

/** Scores add up to 0, so the rows need no centring. */
function loadingsOf(blocks: Iterable<[SparseRows, number]>, { centres }: Space, scores: Float64Array[]) {
  const sums = scores.map(() => new Float64Array(centres.length));
  for (const [rows, first] of blocks) {
    for (const [k, score] of scores.entries()) addRows(sums[k], rows, score.subarray(first));
  }
  return sums.map((column, k) => {
    const divisor = Math.sqrt(dot(scores[k], scores[k]) * (scores[k].length - 1));
    return column.map((sum) => sum / divisor);
  });
}

function addRows(sums: Float64Array, rows: SparseRows, weights: Float64Array): void {
  const { starts, indices, values } = rows;
  for (let row = 0; row < countRows(rows); row++) {
    for (let k = starts[row]; k < starts[row + 1]; k++) sums[indices[k]] += weights[row] * values[k];
  }
}
