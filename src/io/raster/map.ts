// A model applied to every cell of some rasters, a tile at a time.
import * as v from 'valibot';
import { type Applier, createApplier } from '../../analysis/apply.ts';
import type { ColumnSpec } from '../../core/columns.ts';
import { KernelkitError, show, showAll } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import { described, flag, parseOptions, proportion } from '../../core/options.ts';
import { sequence } from '../../core/random.ts';
import { Table } from '../../core/table.ts';
import { intervalOptions } from '../../numeric/error-distribution.ts';
import { extentOf } from '../../numeric/moments.ts';
import { toSheet } from '../../schema/sheet.ts';
import { krigingOf } from '../../spatial/regression-kriging.ts';
import { emptyTable, PipelineModel } from '../../workflow/pipeline/model.ts';
import { centresOf, extentOfGrid, type Window } from './grid.ts';
import { addToPreview, emptyPreview, type MapPreview } from './preview.ts';
import type { Raster } from './read.ts';
import { apartError, eastThenNorth, stackRasters } from './stack.ts';
import { writeRaster } from './write.ts';

export interface MapOptions {
  /** The share of outcomes between the bands `lower` and `upper`. Default 0.9, for a model that has intervals. */
  level?: number;
  /** The model's columns that take the x and y of each cell. Default: those that it was given as coordinates. */
  coordinates?: readonly string[];
  /** Whether to predict where a covariate lies far outside its training range. Default `false`: no data. */
  extrapolate?: boolean;
}

const mapOptions = {
  level: v.optional(proportion),
  coordinates: v.optional(described(v.pipe(v.array(v.string()), v.length(2)), 'two names, for x and y')),
  extrapolate: v.optional(flag, false),
};

type Mapped = Model & { columns: ColumnSpec; coordinates?: readonly string[]; classes?: readonly unknown[] };

/** The map's own mark of no data is the rasters' if that is this low. A mark such as 0 or 255 could be a prediction. */
const HIGHEST_MARK = -999;

/** A map that is computed as its `chunks` are taken. Its counts and its preview are whole once they all have been. */
export class PredictedMap {
  /** The names of its bands. Classes that are not numbers are numbered from 1, in sorted order. */
  readonly bands: readonly string[];
  readonly level: number | undefined;
  /** The cells that have a result. */
  cells = 0;
  /** The share of the grid that is done, from 0 to 1. */
  fraction = 0;
  /** The map at a size for `plotMap`. */
  readonly preview: MapPreview;
  readonly #model: Mapped;
  readonly #stack: Raster;
  readonly #applier: Applier;
  readonly #axes: readonly string[];
  readonly #extrapolate: boolean;
  readonly #outside = new Map<string, { count: number; example: number }>();

  /** @internal */
  constructor(model: Mapped, rasters: readonly Raster[], options?: MapOptions) {
    const { level, coordinates, extrapolate } = parseOptions(mapOptions, options);
    const stack = stackRasters(rasters);
    this.level = level ?? (hasIntervals(model) ? intervalOptions.level.default : undefined);
    this.#model = model;
    this.#stack = stack;
    this.#applier = createApplier(model, { level: this.level });
    this.#axes = coordinates ?? axesOf(model);
    this.#extrapolate = extrapolate;
    requireColumns(model, stack, this.#axes);
    if (this.#axes.length > 0) requireNear(model, stack);
    const names = [...this.#axes, ...stack.names];
    this.bands = this.#results(emptyTable({ names, named: true })).names;
    this.preview = emptyPreview(stack.grid, this.bands);
  }

  get warnings(): string[] {
    const outside = [...this.#outside].map(
      ([name, { count, example }]) =>
        `In ${count} cells, ${show(name)} lies far outside its training range (one is ${example}), so they have no data. If the values are real, pass extrapolate: true.`,
    );
    // A map has no column to flag rows in.
    return [...outside, ...this.#applier.warnings.filter((warning) => !warning.includes('outside = 1'))];
  }

  /** The contents of a GeoTIFF on the rasters' grid. A cell that lacks data in any of them has none. */
  chunks(): AsyncGenerator<Uint8Array> {
    const { grid, noData = Number.NaN } = this.#stack;
    const isSafe = noData <= HIGHEST_MARK && Number.isFinite(Math.fround(noData));
    return writeRaster({ grid, names: this.bands, noData: isSafe ? noData : undefined }, (tile) =>
      this.#tile(tile),
    );
  }

  async #tile(tile: Window): Promise<Float64Array[]> {
    const values = await this.#stack.read(tile);
    const places = centresOf(this.#stack.grid, tile).slice(0, this.#axes.length);
    const table = new Table([...places, ...values], [...this.#axes, ...this.#stack.names]);
    const unusable = this.#farOutside(table);
    for (const band of values)
      for (let cell = 0; cell < band.length; cell++) if (Number.isNaN(band[cell])) unusable[cell] = 1;
    const cells = sequence(table.rowCount).filter((cell) => !unusable[cell]);
    const bands = this.#results(table.take(cells)).columns.map((column) => {
      const band = new Float64Array(table.rowCount).fill(Number.NaN);
      for (let i = 0; i < cells.length; i++) band[cells[i]] = column[i];
      return band;
    });
    this.cells += cells.length;
    this.fraction += table.rowCount / (this.#stack.grid.width * this.#stack.grid.height);
    addToPreview(this.preview, this.#stack.grid, tile, bands);
    return bands;
  }

  /** Marks the cells with an outlying covariate, which is mostly a mark of no data that its file does not declare. */
  #farOutside(table: Table): Uint8Array {
    const model = this.#model;
    const marks = new Uint8Array(table.rowCount);
    if (this.#extrapolate || !(model instanceof PipelineModel)) return marks;
    const gaps = new Float64Array(table.rowCount).fill(Number.NaN);
    const frame = model.read(
      toSheet(table.withColumns(table.columns.map((column, j) => (j < this.#axes.length ? gaps : column)))),
    );
    const found = model.firstOutside(frame) ?? [];
    for (let cell = 0; cell < found.length; cell++) {
      if (found[cell] < 0) continue;
      const name = frame.numbers.names[found[cell]];
      const tally = this.#outside.get(name) ?? {
        count: 0,
        example: frame.numbers.columns[found[cell]][cell],
      };
      this.#outside.set(name, tally);
      tally.count++;
      marks[cell] = 1;
    }
    return marks;
  }

  #results(table: Table): Table {
    const input = toSheet(table);
    const fields = this.#applier
      .apply(input)
      .fields.filter((field) => !input.fields.includes(field) && field.name !== 'outside');
    const { classes = [] } = this.#model;
    const codes = classes.every((label) => typeof label === 'number')
      ? undefined
      : new Map(classes.map((label, k) => [label, k + 1]));
    const columns = fields.map((field, j) =>
      codes && j === 0
        ? new Float64Array(table.rowCount).map((_, row) => codes.get(field.cell(row)) ?? Number.NaN)
        : field.numbers(),
    );
    return new Table(
      columns,
      fields.map(({ name }) => name),
    );
  }
}

/**
 * Applies a model to rasters on one grid. Each band is the model's column of its name, and the coordinates are
 * the centres of the cells. Memory does not grow with the map.
 *
 * @example await writeFile('carbon.tif', predictMap(model, [height, rain]).chunks())
 */
export function predictMap(model: Mapped, rasters: readonly Raster[], options?: MapOptions): PredictedMap {
  return new PredictedMap(model, rasters, options);
}

const hasIntervals = (model: Model) =>
  Boolean(krigingOf(model) ?? (model instanceof PipelineModel && model.toState().intervals));

const axesOf = ({ coordinates = [] }: Mapped) => eastThenNorth(coordinates).slice(0, 2);

function requireColumns({ columns }: Mapped, stack: Raster, axes: readonly string[]): void {
  const given = toSheet(Object.fromEntries([...axes, ...stack.names].map((name) => [name, []])));
  const lacking = columns.named ? columns.names.filter((name) => !given.find(name)) : [];
  if (lacking.length === 0) return;
  throw new KernelkitError(
    'column-mismatch',
    `The model needs ${showAll(lacking)}, but the rasters give ${showAll(stack.names)}. Name each file for its column, ${axes.length > 0 ? 'or fit the model on these columns alone' : 'or name the columns of x and y with option coordinates'}.`,
  );
}

/** In another coordinate system, kriging would give a plausible map of its trend alone. */
function requireNear(model: Model, stack: Raster): void {
  const kriging = krigingOf(model);
  if (!kriging) return;
  const sites = kriging.sites.columns;
  const bounds = extentOfGrid(stack.grid);
  const isNear = sites.map(extentOf).every(({ min, max }, axis) => {
    const turns = kriging.metric === 'great-circle' && axis === 0 ? [0, -360, 360] : [0];
    return turns.some(
      (turn) => bounds[axis][0] + turn <= max + (max - min) && bounds[axis][1] + turn >= min - (max - min),
    );
  });
  if (!isNear) throw apartError(stack, sites);
}
