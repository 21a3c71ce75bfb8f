import * as v from 'valibot';
import { requireRows } from '../core/checks.ts';
import type { ColumnSpec, Data } from '../core/columns.ts';
import { specOf, toTable } from '../core/input.ts';
import type { Model } from '../core/model.ts';
import { parseOptions, whole } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { readOnly } from '../core/read-only.ts';
import { numberedNames, Table } from '../core/table.ts';
import { evaluate } from './gram/expansion.ts';
import { requireGramFits } from './gram/matrix.ts';
import { type RankOptions, rankOptions, USE_RANK } from './gram/nystrom.ts';
import { fitSpace } from './gram/space.ts';
import { approximateAxes } from './kernel-pca/approximate.ts';
import type { Axes } from './kernel-pca/axes.ts';
import { exactAxes } from './kernel-pca/exact.ts';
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

export interface KernelPcaState extends Axes {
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
    ? approximateAxes(table, space, { components, rank, seed })
    : yield* exactAxes(table, space, components);
  const found = axes.eigenvalues.length;
  const warnings = found < components ? [`The data have only ${found} of the ${components} components.`] : [];
  return new KernelPcaModel({ ...axes, warnings });
}
