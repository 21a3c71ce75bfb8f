import { KernelkitError } from '../../core/errors.ts';
import {
  loadChosen,
  manhattanPanels,
  multiplyFullRows,
  multiplyPanels,
  productsToDistances,
} from '../../numeric/simd/generated/panels.ts';
import { addProduct } from '../../numeric/simd/generated/product.ts';
import { decay, takeRoots } from '../../numeric/simd/generated/profiles.ts';
import { rowLengths } from '../../numeric/simd/generated/sparse-rows.ts';
import { f64s, i32s, type Workspace } from '../../numeric/simd/workspace.ts';
import { type Kernel, type KernelName, rateOf } from '../kernels.ts';
import {
  countPanels,
  countRows,
  joinRows,
  LANES,
  loadPanels,
  panelSize,
  type SparseRows,
  sparseSlots,
} from './panels.ts';
import { areListsFaster, listRows, multiplyByLists, postingSlots } from './postings.ts';
import { multiplyWholeRows, type WholeRows, wholeSlots } from './whole-rows.ts';

/** What each kernel is a function of. */
export const MEASURES: Record<KernelName, 'product' | 'squared distance' | 'manhattan'> = {
  linear: 'product',
  polynomial: 'product',
  precomputed: 'product',
  rbf: 'squared distance',
  'von-mises-fisher': 'squared distance',
  exponential: 'squared distance',
  geodesic: 'squared distance',
  laplacian: 'manhattan',
};

/** Rows that are loaded at a time, so that a fixed row serves several panels while it is in the cache. */
export const ROWS_AT_ONCE = 4 * LANES;
/** Sparse rows in one call of a routine. */
const TILE = 128;
/** Narrower dense rows gain nothing from the dense product. */
const DENSE_WIDTH = 24;

/** 2 to the powers j / 256, from whole numbers: engines round `**` differently, and so would fit differently. */
function powersOfTwo(): number[] {
  const root = 0x100b1afa5abcbed6129ab13ebn;
  const powers = [1n << 96n];
  for (let j = 1; j < 256; j++) powers.push((powers[j - 1] * root) >> 96n);
  return powers.map((power) => Number(power) / Number(powers[0]));
}

/** What `decay` reads, with its rate still to be set. ln 2 has two parts, the first of few digits. */
const DECAY_TABLE = Float64Array.of(
  ...powersOfTwo(),
  ...[0, 256 / Math.LN2, 1.5 * 2 ** 52, -0.6931471803691238 / 256, -1.9082149292705877e-10 / 256],
  ...[1 / 2, 1 / 6, 1 / 24, -708, 0],
);
/** Where `decay` finds its rate, and the room that it needs after the table. */
const [DECAY_RATE, DECAY_ROOM] = [256, 512];

/** The slots that an {@link Evaluator} of these rows needs, to meet `others` a few at a time or `together`. */
export function evaluatorSlots(rows: SparseRows, width: number, others = countRows(rows), together = false) {
  const loaded = countPanels(together ? others : Math.min(others, ROWS_AT_ONCE)) * LANES;
  return {
    ...sparseSlots(rows),
    ...postingSlots(!together && areListsFaster(rows, width, others) ? rows : undefined, width, loaded),
    ...wholeSlots(undefined, width),
    lengths: f64s(countRows(rows), 'unfilled'),
    spare: f64s(width),
    chosen: i32s(together ? others : 0, 'unfilled'),
    table: f64s(DECAY_TABLE.length + DECAY_ROOM, DECAY_TABLE),
    panels: f64s(countPanels(loaded) * panelSize(width), 'unfilled'),
    strips: f64s(together ? 0 : countRows(rows) * loaded, 'unfilled'),
  };
}

/** The slots for rows to meet only themselves, {@link ROWS_AT_ONCE} at a time, which `whole` then speeds up. */
export function gramSlots(rows: SparseRows, width: number, whole: WholeRows | undefined) {
  return {
    ...evaluatorSlots(rows, width, Math.max(ROWS_AT_ONCE, countRows(rows))),
    ...wholeSlots(whole, width),
  };
}

/** Takes 12 values for each of some rows or functions, of which `lanes` are those of the rows from `first` on. */
export type PanelVisitor = (values: Float64Array, first: number, lanes: number) => void;

/** Kernel values between fixed sparse rows and the rows that are loaded into the panels. */
export class Evaluator {
  readonly #kernel: Kernel;
  readonly #arrays: Workspace<ReturnType<typeof evaluatorSlots>>;
  #loaded = { rows: joinRows([]), from: 0, to: 0 };

  constructor(kernel: Kernel, arrays: Workspace<ReturnType<typeof evaluatorSlots>>) {
    this.#kernel = kernel;
    this.#arrays = arrays;
    arrays.table[DECAY_RATE] = -rateOf(kernel);
    rowLengths(arrays.lengths, arrays.starts, arrays.values, arrays.lengths.length);
    listRows(arrays, arrays.spare.length);
  }

  /** Loads as many rows as fit, from `from` on, and gives the row after the last. */
  load(rows: SparseRows, from: number): number {
    const { panels, spare } = this.#arrays;
    const to = Math.min(from + (panels.length / panelSize(spare.length)) * LANES, countRows(rows));
    loadPanels(panels, spare.length, rows, from, to - from);
    this.#loaded = { rows, from, to };
    return to;
  }

  /** Loads some of the fixed rows, into slots that were made for rows `together`. */
  loadOwn(rows: Int32Array): void {
    const { panels, spare, chosen, starts, indices, values, lengths } = this.#arrays;
    chosen.set(rows);
    panels.fill(0, 0, countPanels(rows.length) * panelSize(spare.length));
    loadChosen(panels, spare.length, chosen, rows.length, starts, indices, values, lengths);
    this.#loaded = { ...this.#loaded, from: 0, to: rows.length };
  }

  get #panelCount(): number {
    return countPanels(this.#loaded.to - this.#loaded.from);
  }

  /** The products or distances with `count` fixed rows: for each panel, a strip of 12 values a row. */
  measure(count: number, out = this.#arrays.strips, from = 0): Float64Array {
    const { panels, indices, values, lengths, spare, lists } = this.#arrays;
    const [width, panelCount, step] = [spare.length, this.#panelCount, count * LANES];
    const strips = out.subarray(0, panelCount * step);
    const measure = MEASURES[this.#kernel.type];
    const listed = lists.length > 0 && measure !== 'manhattan';
    const full = values.length === lengths.length * width;
    const whole = this.#arrays.wholePanel.length > 0 && measure !== 'manhattan';
    if (listed) multiplyByLists(strips, this.#arrays, width, count, this.#loaded);
    else if (whole) multiplyWholeRows(out, this.#arrays, count, this.#loaded);
    for (let done = 0; done < count; done += TILE) {
      const rows = Math.min(TILE, count - done);
      const [target, starts] = [out.subarray(done * LANES), this.#arrays.starts.subarray(from + done)];
      if (measure === 'manhattan') {
        manhattanPanels(target, step, panels, width, panelCount, starts, indices, values, rows, spare);
      } else if (full && !whole && width >= DENSE_WIDTH && count > 1) {
        this.#multiplyDense(target, step, values.subarray(starts[0]), rows);
      } else if (full && !whole) {
        multiplyFullRows(target, step, panels, width, panelCount, values.subarray(starts[0]), rows);
      } else if (!listed && !whole) {
        multiplyPanels(target, step, panels, panelSize(width), panelCount, starts, indices, values, rows);
      }
      if (measure !== 'squared distance') continue;
      const own = lengths.subarray(from + done);
      productsToDistances(target, step, panels, width, panelCount, starts, indices, values, rows, spare, own);
    }
    if (this.#kernel.type === 'exponential') takeRoots(strips, strips.length);
    if (this.#kernel.type === 'geodesic') chordsToArcs(strips);
    return strips;
  }

  /** The kernel's values, laid out as by {@link measure}. */
  evaluate(count: number, out?: Float64Array, from?: number): Float64Array {
    // Loaded rows are a precomputed kernel's values already.
    if (this.#kernel.type !== 'precomputed') return this.#applyProfile(this.measure(count, out, from));
    return this.#arrays.panels.subarray(0, this.#panelCount * panelSize(this.#arrays.spare.length));
  }

  /** Passes each strip of some values for the loaded rows to a visitor. */
  visit(strips: Float64Array, visitor: PanelVisitor): void {
    visitStrips(strips, this.#loaded.from, this.#loaded.to - this.#loaded.from, visitor);
  }

  /** Each fixed row's kernel value with itself. */
  diagonal(): Float64Array {
    const { lengths } = this.#arrays;
    return MEASURES[this.#kernel.type] === 'product'
      ? this.#applyProfile(lengths.slice())
      : lengths.map(() => 1);
  }

  #multiplyDense(out: Float64Array, step: number, rows: Float64Array, count: number): void {
    const width = this.#arrays.spare.length;
    for (let p = 0; p < this.#panelCount; p++) {
      const strip = out.subarray(p * step, p * step + count * LANES).fill(0);
      // The empty lanes of a last panel are skipped, four at a time. A single record is such a panel.
      const lanes = Math.min(LANES, 4 * Math.ceil((this.#loaded.to - this.#loaded.from - p * LANES) / 4));
      addProduct(
        strip,
        LANES,
        this.#arrays.panels.subarray(p * panelSize(width)),
        LANES,
        rows,
        width,
        lanes,
        width,
        count,
      );
    }
  }

  #applyProfile(values: Float64Array): Float64Array {
    const { type, gamma = 1, degree = 1, constant = 0 } = this.#kernel;
    if (type === 'polynomial') raise(values, gamma, constant, degree);
    else if (type !== 'linear') decay(values, values.length, this.#arrays.table);
    return values;
  }
}

/** Splits the values for `count` rows, from `first` on, into the strip of each panel. */
export function visitStrips(strips: Float64Array, first: number, count: number, visitor: PanelVisitor): void {
  const step = strips.length / countPanels(count);
  for (let p = 0; p * LANES < count; p++) {
    visitor(strips.subarray(p * step, (p + 1) * step), first + p * LANES, Math.min(LANES, count - p * LANES));
  }
}

/** The arc comes from the chord, since the arc cosine of a product loses half its digits near 1. */
function chordsToArcs(squares: Float64Array): void {
  for (let i = 0; i < squares.length; i++) squares[i] = 2 * Math.asin(Math.min(1, Math.sqrt(squares[i]) / 2));
}

function raise(products: Float64Array, gamma: number, constant: number, degree: number): void {
  for (let i = 0; i < products.length; i++) {
    const base = gamma * products[i] + constant;
    let value = base;
    for (let k = 1; k < degree; k++) value *= base;
    if (!(Math.abs(value) < 1e150)) {
      throw new KernelkitError('invalid-data', 'The polynomial kernel overflows. Lower its gamma or degree.');
    }
    products[i] = value;
  }
}
