import * as v from 'valibot';
import { concatenate } from '../core/arrays.ts';
import { completeTable, requireRows } from '../core/checks.ts';
import type { Data } from '../core/columns.ts';
import { KernelkitError, showAll } from '../core/errors.ts';
import { specOf, toTable } from '../core/input.ts';
import { flag, optionError, parseOptions, positive, seed, whole } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { sequence } from '../core/random.ts';
import type { Table } from '../core/table.ts';
import { largestEntry } from '../numeric/eigen.ts';
import { fenceOf } from '../numeric/fences.ts';
import { deviationOf, extentOf, momentsOf } from '../numeric/moments.ts';
import { multiplyColumns } from '../numeric/products.ts';
import { standardizationOf } from '../numeric/standardize.ts';
import { differencesOf, dot } from '../numeric/vectors.ts';
import { entropy, invert } from './ica/entropy.ts';
import { highPassFilter } from './ica/high-pass.ts';
import { IcaModel } from './ica/model.ts';
import { rankAboveRounding } from './ica/rounding.ts';
import { findSources } from './ica/search.ts';
import { convergenceWarnings, release } from './search.ts';
import { nothingVaries } from './standardise.ts';
import { whiten } from './whiten.ts';

export interface IcaOptions {
  /**
   * How many sources to find, up to 256, within that many leading principal components. By default
   * the rank of the data; for a table too wide for its rows, the root of their number, up to 64.
   */
  components?: number;
  /**
   * Learn from the changes between consecutive rows, which stay independent when the sources themselves
   * drift together, as slow signals and pictures do. The model still applies to plain rows. `false` by default.
   */
  differences?: boolean;
  /**
   * Learn from the channels less what is slower than this many hertz, since drift is seldom a mixture of fixed
   * sources. It needs `rate`. The model still applies to unfiltered rows. No filter by default.
   */
  highPass?: number;
  /** Rows in a second. */
  rate?: number;
  /** The most steps in each round of the search. 200 by default. */
  maxIterations?: number;
  /** Seeds the starting directions, and the sample of rows that they are improved on. 0 by default. */
  seed?: number;
}

/** The channels of the densest usual EEG cap. A step takes time in the square of this. */
const MOST_SOURCES = 256;
/** With fewer rows for each source, ICA overlearns spikes on single rows (Särelä and Vigário, JMLR 2003). */
const [ROWS_PER_SOURCE, FEW_COLUMNS] = [5, 20];
/** The channels of a usual EEG cap. */
const MOST_IF_WIDE = 64;
/** A glitch lies this many times the range of its column's central 98% beyond it: about 470 sd of a normal signal. */
const GLITCH = 100;

export const icaOptions = {
  components: v.optional(whole(1, MOST_SOURCES)),
  differences: v.optional(flag, false),
  highPass: v.optional(positive),
  rate: v.optional(positive),
  maxIterations: v.optional(whole(1), 200),
  seed,
};

const NORMAL_ENTROPY = Math.log(2 * Math.PI * Math.E) / 2;

/**
 * Independent component analysis: finds the linear map that makes the summed kernel entropies of the
 * sources least. O(rows × columns²) time for each step, and memory linear in rows.
 *
 * @example fitIca(channels).transform(channels).column('ic1')
 * @see fk_ICA, in Hofmeyr's R package FKSUM
 */
export function fitIca(data: Data, options: IcaOptions = {}): IcaModel {
  return runPlan(planIca(data, options));
}

/** {@link fitIca} as a plan, which reports its progress. */
export function* planIca(data: Data, options: IcaOptions = {}): Plan<IcaModel> {
  const { components, differences, highPass, rate, maxIterations, seed } = parseOptions(icaOptions, options);
  const given = completeTable(toTable(data));
  requireRows(given, 3);
  const table = withoutGlitches(given);
  const width = table.columns.length;
  const isWide = width > Math.min(MOST_SOURCES, Math.max(FEW_COLUMNS, table.rowCount / ROWS_PER_SOURCE));
  const count =
    components ?? (isWide ? Math.min(MOST_IF_WIDE, Math.floor(Math.sqrt(table.rowCount))) : width);
  const filtered = highPass ? filterColumns(table, highPass, rate) : table.columns;
  const searched = differences ? filtered.map(differencesOf) : filtered;
  const most = width > MOST_SOURCES ? count : width;
  const whitened = whiten(searched, count, most);
  const rank = Math.min(whitened.rank, rankAboveRounding(table.columns, most, whitened.deviations));
  const [scores, toScores, fromScores] = [whitened.scores, whitened.toScores, whitened.fromScores].map(
    (all) => all.slice(0, rank),
  );
  if (rank === 0) throw nothingVaries();
  if (components && components > rank) {
    throw optionError('components', `at most ${rank}, the rank of the data`, components);
  }
  const { search, point, converged } = yield* findSources(scores, maxIterations, seed);

  const { centres: means, scales: plainScales } = standardizationOf(given.columns.map(momentsOf));
  const unmixing = multiplyColumns(toScores, point);
  const mixing = multiplyColumns(fromScores, invert(point, search.count).inverse as Float64Array);
  // The sources have variance 1 in what was searched, which may not be the data as given.
  const plain =
    (differences || highPass || table !== given) &&
    multiplyColumns(given.columns, concatenate(unmixing), { centres: means });
  const sources = unmixing.map((weights, k) => {
    const loadings = mixing[k].map((loading, j) => loading * whitened.scales[j]);
    const unit = Math.sign(largestEntry(loadings)) * (plain ? deviationOf(momentsOf(plain[k])) : 1);
    return {
      unmixing: weights.map((weight) => weight / unit),
      mixing: mixing[k].map((loading) => loading * unit),
      // Drift would outweigh every source, so after a filter they are measured in what it left.
      loadings: highPass
        ? loadings.map((loading) => loading * Math.sign(unit))
        : mixing[k].map((loading, j) => loading * unit * plainScales[j]),
      variance: dot(loadings, loadings) * (highPass ? 1 : unit ** 2),
      negentropy: Math.max(0, NORMAL_ENTROPY - entropy(search, k, 1.5 * search.rows ** -0.2)),
    };
  });
  release(search);
  sources.sort((a, b) => b.variance - a.variance);
  const negentropies = Float64Array.from(sources, (source) => source.negentropy);
  const warnings = [...convergenceWarnings(converged), ...normalityWarnings(negentropies, search.rows)];
  if (!components && isWide && rank >= count) {
    warnings.push(
      `The ${width} columns are too many to separate in ${given.rowCount} rows, so their ${count} leading components were. Option components sets the number.`,
    );
  } else if (!components && rank < width) {
    warnings.push(`The ${width} columns have rank ${rank}, so that many sources were found.`);
  }
  if (table !== given) {
    warnings.push(
      `${given.rowCount - table.rowCount} of the rows lie so far out that they were left out of the search.`,
    );
  }
  return new IcaModel({
    columns: specOf(table),
    converged,
    warnings,
    means,
    unmixing: sources.map((source) => source.unmixing),
    mixing: sources.map((source) => source.mixing),
    loadings: sources.map((source) => source.loadings),
    negentropies,
    rank,
  });
}

/** One glitch in every channel would drown all else in the covariance. Many are a source of their own. */
function withoutGlitches(table: Table): Table {
  const glitches = new Set<number>();
  for (const column of table.columns) {
    const [[low, high], { min, max }] = [fenceOf(column, GLITCH), extentOf(column)];
    if (min >= low && max <= high) continue;
    for (let row = 0; row < column.length; row++)
      if (column[row] < low || column[row] > high) glitches.add(row);
    if (glitches.size > 1 + table.rowCount / 1000) return table;
  }
  return glitches.size > 0 ? table.take(sequence(table.rowCount).filter((row) => !glitches.has(row))) : table;
}

function filterColumns({ columns }: Table, highPass: number, rate: number | undefined): Float64Array[] {
  if (!rate)
    throw new KernelkitError(
      'invalid-option',
      'Option highPass needs the rows in a second. Give option rate.',
    );
  if (highPass >= rate / 2)
    throw optionError('highPass', `below ${rate / 2}, which is half the rate`, highPass);
  return columns.map((column) => highPassFilter(column, highPass / rate));
}

/** Any rotation of normal sources is as independent as any other. */
function normalityWarnings(negentropies: Float64Array, rows: number): string[] {
  // Twice rows × negentropy is about χ² for a normal source, and the search adds a degree for each direction.
  const byChance = (8 + 2 * negentropies.length) / rows;
  const normal = [...negentropies.keys()].filter((k) => negentropies[k] < byChance).map((k) => `ic${k + 1}`);
  if (normal.length < 2) return [];
  return [
    `Sources ${showAll(normal)} look like normal noise, so they cannot be told from mixtures of each other.`,
  ];
}
