import { concatenate } from '../../core/arrays.ts';
import { requireFinite, requireRows } from '../../core/checks.ts';
import type { ColumnSpec, Data } from '../../core/columns.ts';
import { KernelkitError, show, showAll, toDigits } from '../../core/errors.ts';
import { matchTable, specOf, withoutSchema } from '../../core/input.ts';
import type { Model } from '../../core/model.ts';
import { type Table, tableLike } from '../../core/table.ts';
import { type DensityModel, type DensityOptions, fitDensity } from '../../smoothing/density.ts';
import { type Cells, massesOf } from '../../smoothing/sums/cells.ts';
import { bandwidthOf, isInDoubt, leastBandwidth } from '../bandwidth.ts';
import { type Digest, finiteMoments } from '../digest.ts';
import { fitDigests } from '../kdi.ts';
import type { KdiModel } from '../kdi-model.ts';
import { type KdiOptions, type KdiSettings, resolveKdiOptions } from '../options.ts';
import { addValues, digestOfSketch, EMPTY_SKETCH, mergeSketches, type Sketch } from './sketch.ts';

/** Small batches wait until they hold this many rows, since each update passes over every cell. */
const WAITING_ROWS = 65_536;
/** The least bandwidth of a density, in cell widths, where it is within 1e-4 of its peak. */
const LEAST_DENSITY_WIDTHS = 0.5;

interface SummaryState {
  columns: ColumnSpec;
  rowCount: number;
  sketches: readonly Sketch[];
  /** Whether the default spread is `fitKdi`'s. A summary that was saved without this has `'sd'`. */
  halving?: boolean;
}

/**
 * Starts an empty summary, which takes data a batch at a time and keeps under 1 MB a column. Summaries of
 * parts merge in any order, and `saveModel` writes one as JSON.
 *
 * @example createKdiSummary().add(january).add(february).fit({ alpha: 1 })
 */
export function createKdiSummary(): KdiSummary {
  return new KdiSummary({ columns: { names: [], named: false }, rowCount: 0, sketches: [] });
}

/** All that the KDI transform needs to know about some rows. Unlike a model, it changes as rows are added. */
export class KdiSummary implements Model {
  readonly kind = 'kdi-summary';
  readonly warnings: readonly string[] = [];
  #columns: ColumnSpec;
  #rowCount: number;
  #sketches: readonly Sketch[];
  readonly #halving: boolean;
  #waiting: (readonly Float64Array[])[] = [];
  #waitingRows = 0;
  #digests: Digest[] | undefined;

  /** @internal */
  constructor({ columns, rowCount, sketches, halving = true }: SummaryState) {
    this.#halving = halving;
    this.#columns = specOf(columns);
    this.#rowCount = rowCount;
    this.#sketches = sketches;
    Object.freeze(this);
  }

  /** The columns, as the first batch gave them. */
  get columns(): ColumnSpec {
    return this.#columns;
  }

  /** The rows so far, those with missing values included. */
  get rowCount(): number {
    return this.#rowCount;
  }

  /** Adds rows, and returns this summary. A batch that is refused leaves it as it was. */
  add(batch: Data): this {
    const table = matchTable(batch, this.#sketches.length > 0 ? this.#columns : undefined);
    if (table.rowCount === 0) return this;
    const small = table.rowCount < WAITING_ROWS;
    const sketches = table.columns.map((values, j) => {
      const sketch = this.#sketches[j] ?? EMPTY_SKETCH;
      if (!small) return addValues(sketch, values, finiteMoments(values, table.names[j]));
      requireFinite(values, table.names[j]);
      return sketch;
    });
    this.#update(table, table.rowCount, sketches);
    if (small) {
      this.#waiting.push(table.columns.map((values) => values.slice()));
      this.#waitingRows += table.rowCount;
      if (this.#waitingRows >= WAITING_ROWS) this.#settle();
    }
    return this;
  }

  /** Adds the rows of another summary of the same columns, which is left as it was, and returns this one. */
  merge(other: KdiSummary): this {
    if (!(other instanceof KdiSummary)) {
      throw new KernelkitError(
        'invalid-data',
        `merge takes a summary, but got ${show(other)}. For rows, use add.`,
      );
    }
    const theirs = other.#settle();
    if (theirs.length === 0) return this;
    const ours = this.#settle();
    const matched = matchTable(
      positionsOf(other.#columns),
      ours.length > 0 ? withoutSchema(this.#columns) : undefined,
    );
    const sketches = matched.columns.map(([at], j) => mergeSketches(ours[j] ?? EMPTY_SKETCH, theirs[at]));
    this.#update(other.#columns, other.#rowCount, sketches);
    return this;
  }

  /** The least alpha that can be fitted for each column. It is 0 while a column has at most 5,000 distinct values. */
  leastAlphas(options: KdiOptions = {}): number[] {
    return this.#leastAlphas(this.#resolve(options));
  }

  /** Whether {@link fit} can honour these options. */
  serves(options: KdiOptions = {}): boolean {
    const settings = this.#resolve(options);
    return this.#leastAlphas(settings).every((least, j) => settings.alphas[j] >= least);
  }

  /** The transform that `fitKdi` would give on all the rows so far. */
  fit(options: KdiOptions = {}): KdiModel {
    requireRows(this);
    const { names } = this.#columns;
    const settings = this.#resolve(options);
    for (const [j, least] of this.#leastAlphas(settings).entries()) {
      if (settings.alphas[j] < least) throw tooFine('alpha', names[j], least, settings.alphas[j]);
    }
    const digests = this.#digest();
    const estimated = names.filter((_, j) => isInDoubt(digests[j], settings.alphas[j], settings));
    const note = `The spread of ${showAll(estimated)} comes from quartiles that are right to within one cell of the summary, so a fit on the rows may differ.`;
    return fitDigests(this.#columns, (j) => digests[j], [settings], estimated.length > 0 ? [note] : [])[0];
  }

  /** The density estimate of one column, by name or zero-based index. Cells of one width cannot serve a warp. */
  density(
    column: string | number = 0,
    options: Omit<DensityOptions, 'weights' | 'counts' | 'warp' | 'zeroInflated'> = {},
  ): DensityModel {
    requireRows(this);
    const { names } = this.#columns;
    const [j] = positionsOf(this.#columns).column(column);
    const digest = this.#digest()[j];
    const { values, weights } = digest.distinct();
    const fit = (settings: DensityOptions) =>
      fitDensity(this.#columns.named ? { [names[j]]: values } : values, {
        ...settings,
        warp: 'none',
        zeroInflated: false,
        weights,
        counts: true,
      });
    const model = fit(options);
    const least = LEAST_DENSITY_WIDTHS * digest.resolution;
    let { bandwidth } = model;
    // A rule that wants finer cells takes their quadrature points for ties, and smooths over them.
    if (least > 0 && !model.converged)
      bandwidth = isMostlyTied(digest)
        ? Math.min(bandwidth, fit({ ...options, bandwidth: 'silverman' }).bandwidth)
        : 0;
    if (bandwidth < least) throw tooFine('bandwidth', names[j], least, bandwidth || 'less by its rule');
    return model;
  }

  /** @internal */
  toState(): SummaryState {
    return {
      columns: this.#columns,
      rowCount: this.#rowCount,
      sketches: this.#settle(),
      halving: this.#halving,
    };
  }

  #resolve(options: KdiOptions): KdiSettings {
    const settings = resolveKdiOptions(options, this.#columns.names);
    return this.#halving ? settings : { ...settings, spread: settings.spread ?? 'sd' };
  }

  /** The default spread gives way to the cells, as far as the standard deviation. */
  #leastAlphas({ kernel, spread = 'sd' }: KdiSettings): number[] {
    return this.#digest().map((digest) => {
      const least = leastBandwidth(digest, kernel);
      return least && (least * (1 + 1e-12)) / bandwidthOf(digest, 1, { spread, kernel });
    });
  }

  #update(columns: ColumnSpec, addedRows: number, sketches: readonly Sketch[]): void {
    if (this.#sketches.length === 0) this.#columns = specOf(columns);
    this.#rowCount += addedRows;
    this.#sketches = sketches;
    this.#digests = undefined;
  }

  #settle(): readonly Sketch[] {
    if (this.#waitingRows === 0) return this.#sketches;
    this.#sketches = this.#sketches.map((sketch, j) => {
      const values = concatenate(this.#waiting.map((columns) => columns[j]));
      return addValues(sketch, values, finiteMoments(values, this.#columns.names[j]));
    });
    this.#waiting = [];
    this.#waitingRows = 0;
    return this.#sketches;
  }

  #digest(): Digest[] {
    this.#digests ??= this.#settle().map(digestOfSketch);
    return this.#digests;
  }
}

/** One row that holds each column's position, so that columns are looked up as they are in any table. */
function positionsOf(columns: ColumnSpec): Table {
  return tableLike(
    columns,
    columns.names.map((_, j) => Float64Array.of(j)),
  );
}

/** Whether single points hold most of the weight of the heaviest cells. Spread over a cell, they would hold about 0.3. */
function isMostlyTied(digest: Digest): boolean {
  const masses = massesOf(digest.cells(digest.resolution, Infinity) as Cells);
  const squares = (weights: Float64Array) => weights.reduce((sum, weight) => sum + weight * weight, 0);
  return squares(digest.distinct().weights) > 0.6 * squares(masses);
}

function tooFine(option: string, column: string, least: number, given: number | string): KernelkitError {
  return new KernelkitError(
    'limit-exceeded',
    `Option ${option} must be at least ${toDigits(least * 1.005)} for the summary of column ${show(column)}, but is ${given}. Raise it, or fit on the rows themselves.`,
    { column },
  );
}
