import * as v from 'valibot';
import { mapCells, rowSums } from '../composition/parts.ts';
import { closure } from '../composition/radial.ts';
import { thin } from '../composition/thin.ts';
import type { Data } from '../core/columns.ts';
import type { Decision } from '../core/decisions.ts';
import { toDigits } from '../core/errors.ts';
import { parseOptions, positive, whole } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { Table } from '../core/table.ts';
import { MAX_GRAM_ROWS, requireGramFits } from '../machines/gram/matrix.ts';
import {
  type Driver,
  type KernelPcaModel,
  kernelPcaOptions,
  largestLoadings,
  planKernelPca,
} from '../machines/kernel-pca.ts';
import type { Kernel } from '../machines/kernels.ts';
import { standardize } from '../numeric/standardize.ts';
import { dot } from '../numeric/vectors.ts';
import { defined } from '../schema/infer.ts';
import type { Selection } from '../schema/select.ts';
import type { PipelineModel } from '../workflow/pipeline/model.ts';
import { planPipeline } from '../workflow/pipeline.ts';
import { decisionsOf } from './decisions.ts';
import { DEFAULT_POWER } from './geometry.ts';
import {
  countsIn,
  givenPower,
  isDissimilarity,
  type SampleGeometry,
  type Space,
  type SpaceOptions,
  samplesOf,
  spaceOf,
  spaceOptions,
} from './sample-space.ts';

export interface OrdinateOptions extends SpaceOptions {
  /** The radial map's power. Default 0.25. */
  power?: number;
  /** The number of axes. Default 2. */
  components?: number;
  /** Thin each sample's counts to this many first. Default: keep them all. */
  depth?: number;
  /** Approximate the kernel through this many rows. Default: 1,000 past 15,000 rows. */
  rank?: number;
  /** Default 0. */
  seed?: number;
}

export interface Ordination {
  /** The samples on the axes `pc1`, `pc2`, … */
  scores: Table;
  /** The index in the data of each of those. A row that misses a value is left out. */
  rows: Int32Array;
  /** Places new samples on the axes, and can be saved. */
  model: KernelPcaModel | PipelineModel;
  eigenvalues: Float64Array;
  /** Each axis's share of the variance. */
  explainedVariance: Float64Array;
  /** The columns that were used, and a short name for each. A distance matrix has none. */
  features: readonly string[];
  taxa: readonly string[];
  /** A row for each of those: its covariance, as the geometry sees it, with each standardized axis. */
  loadings: Table;
  /** For each axis, the five features with the largest loadings. */
  drivers: (Driver & { name: string })[][];
  geometry: SampleGeometry;
  /** The kernel, with its defaults filled in. */
  kernel: Kernel;
  decisions: Decision[];
  notes: string[];
  warnings: string[];
  /** The columns and rows that were used, to put results beside the others. */
  selection: Selection;
}

const { components, rank, seed } = kernelPcaOptions;
const ordinateOptions = {
  ...spaceOptions,
  power: v.optional(positive),
  depth: v.optional(whole(1)),
  components,
  rank,
  seed,
};

/** The features of this many rows take 8 kB a row, and give the leading axes to about three digits. */
export const RANK_PAST_LIMIT = 1000;

/**
 * Places samples on their kernel principal components, in a geometry that suits the table. With a dissimilarity
 * these are principal coordinates.
 *
 * @example ordinate(counts, { components: 3 }).scores
 */
export function ordinate(data: Data, options?: OrdinateOptions): Ordination {
  return runPlan(planOrdinate(data, options));
}

export function* planOrdinate(data: Data, options: OrdinateOptions = {}): Plan<Ordination> {
  const settings = parseOptions(ordinateOptions, options);
  const space = spaceOf(samplesOf(data, settings, []), settings, []);
  const { selection, geometry, steps } = space;
  const { components, seed, depth } = settings;
  const power = givenPower(settings) ?? DEFAULT_POWER;
  const kernel = space.kernelAt(power);
  const { rowCount } = selection.data;
  if (kernel.type === 'precomputed') requireGramFits(rowCount, 'Use the radial geometry, or fewer rows.');
  const { rank = rowCount > MAX_GRAM_ROWS ? RANK_PAST_LIMIT : undefined } = settings;
  const counts = countsIn(space, depth);
  const table = counts && depth ? thin(counts, depth, seed) : selection.data;

  const fit = { kernel, components, rank, seed };
  const model = steps.length
    ? yield* planPipeline(table, undefined, { steps: [...steps, { step: 'kernel-pca', ...fit }] })
    : yield* planKernelPca(table, fit);
  const axes = (model.kind === 'pipeline' ? model.steps.at(-1) : model) as KernelPcaModel;
  const { scores, eigenvalues, explainedVariance } = axes;

  const chosen = defined({ power: geometry === 'radial' ? power : undefined, depth, components, rank, seed });
  const approximated = `The rows are too many for the exact kernel, so it is approximated with rank: ${rank}.`;
  return {
    scores,
    rows: selection.rows,
    model,
    eigenvalues,
    explainedVariance,
    ...loadingsOf(space, table, axes),
    geometry,
    kernel: axes.kernel,
    decisions: [
      ...space.decisions,
      ...decisionsOf(chosen, options, settings.rank ? {} : { rank: approximated }),
    ],
    selection,
    notes: [...selection.notes],
    warnings: [
      ...selection.warnings,
      ...model.warnings,
      ...(counts && !depth ? depthWarnings(counts, scores) : []),
    ],
  };
}

function loadingsOf({ geometry, taxa, hasFeatures }: Space, table: Table, axes: KernelPcaModel) {
  const { scores } = axes;
  const features = hasFeatures ? table.names : [];
  let { loadings } = axes;
  if (!hasFeatures) loadings = scores.take([]);
  else if (isDissimilarity(geometry)) {
    const parts = geometry === 'jaccard' ? mapCells(table.columns, Math.sign) : closure(table).columns;
    const covariances = (axis: Float64Array) =>
      Float64Array.from(parts, (part) => dot(part, axis) / (axis.length - 1));
    loadings = new Table(standardize(scores.columns).map(covariances), scores.names);
  }
  const drivers = loadings.columns.map((values) =>
    largestLoadings(values).map((j) => ({ column: features[j], name: taxa[j], loading: values[j] })),
  );
  return { features, taxa: hasFeatures ? taxa : [], loadings, drivers };
}

/** Warns of an axis that has most of its variance in common with the logarithm of depth. */
function depthWarnings(counts: Table, scores: Table): string[] {
  const [depths, ...axes] = standardize([rowSums(counts.columns).map(Math.log), ...scores.columns]);
  const correlations = axes.map((axis) => dot(axis, depths) / (axis.length - 1));
  // In a few samples a correlation is large by chance: it must also be three standard errors from 0.
  const k = correlations.findIndex((r) => r * r > Math.max(0.5, 9 / (scores.rowCount - 1)));
  const fact = `Axis ${scores.names[k]} follows sequencing depth (r = ${toDigits(correlations[k] ?? 0, 2)}).`;
  return k < 0 ? [] : [`${fact} Option depth thins the samples to one depth.`];
}
