// The sums of the drawn rows' gradients and curvatures, in each bin of a column and each cell of a step.

import type { Random } from '../../core/random.ts';
import { cutCells, drawRows, mixPairs, sumDrawn, sumRare } from '../../numeric/simd/generated/boosting.ts';
import { f64s, i32s, u8s, type Workspace } from '../../numeric/simd/workspace.ts';
import type { BinnedColumn } from './bins.ts';
import { MOST_DEPTH } from './boosted-smoothers.ts';

/** A step's cuts are chosen on this share of the rows, or on this many if they are fewer. Empirical. */
const [ROW_SHARE, MOST_DRAWN] = [0.7, 10_000];

/** A rare row costs one more look-up than a drawn one, so a list of them pays if it is at most half as long. */
const mostRare = (rowCount: number) => Math.floor(Math.min(ROW_SHARE * rowCount, MOST_DRAWN) / 2);

export function histogramSlots(stride: number, width: number, outputs: number) {
  return {
    bins: u8s(stride * width),
    /** Each row's gradient and curvature, for each output. */
    pairs: f64s(2 * stride * outputs),
    /** Each row's cell: a bit for each cut. */
    cells: u8s(stride),
    drawn: i32s(stride + 1),
    places: i32s(stride),
    rare: i32s(width * (mostRare(stride) + 1), 'unfilled'),
    mixture: f64s(2 * outputs),
    mixed: f64s(2 * (stride + 1)),
    totals: f64s(2 << MOST_DEPTH),
    histogram: f64s(256 << MOST_DEPTH),
  };
}

type Arrays = Workspace<ReturnType<typeof histogramSlots>>;

/**
 * Where most rows share one bin, as in a one-hot column, only the others are visited, and that bin is found by
 * subtraction (Ke et al., "LightGBM", NeurIPS 2017).
 */
export class Histograms {
  readonly #arrays: Arrays;
  readonly #binned: readonly BinnedColumn[];
  readonly #bins: Uint8Array[];
  /** For each column, the rows outside its commonest bin, if they are few. */
  readonly #rare: (Int32Array | undefined)[];
  readonly #rowCount: number;
  #drawnCount = 0;
  #hasTotals = false;
  cellCount = 1;

  /** The first `rowCount` rows of the arrays are the training rows. */
  constructor(binned: readonly BinnedColumn[], arrays: Arrays, rowCount: number) {
    this.#arrays = arrays;
    this.#binned = binned;
    this.#bins = binned.map((_, j) => arrays.bins.subarray(j * arrays.cells.length));
    this.#rowCount = rowCount;
    const most = mostRare(rowCount);
    let free = arrays.rare;
    this.#rare = binned.map(({ commonest }, j) => {
      let count = 0;
      for (let row = 0, bins = this.#bins[j]; row < rowCount && count <= most; row++)
        if (bins[row] !== commonest) free[count++] = row;
      if (count > most) return undefined;
      const rows = free.subarray(0, count);
      free = free.subarray(count);
      return rows;
    });
  }

  /**
   * Starts a step: draws its rows, all in one cell, and gives the variance of their gradients. Several outputs are
   * added with random signs, so the search costs no more than for one.
   */
  draw(random: Random): number {
    const { drawn, places, mixed, pairs, mixture, cells } = this.#arrays;
    const share = Math.min(ROW_SHARE, MOST_DRAWN / this.#rowCount);
    this.#drawnCount = drawRows(drawn, places, this.#rowCount, share, random.index(2 ** 31));
    for (let k = 0; k < mixture.length; k++) mixture[k] = k % 2 || random.index(2) ? 1 : -1;
    cells.fill(0);
    this.cellCount = 1;
    this.#hasTotals = false;
    return mixPairs(mixed, pairs, cells.length, mixture, mixture.length / 2, drawn, this.#drawnCount) || 0;
  }

  /** Cuts every cell in two, after this bin. */
  cut(column: number, bin: number): void {
    const { cells } = this.#arrays;
    cutCells(cells, this.#bins[column], cells.length, bin, this.cellCount);
    this.cellCount *= 2;
    this.#hasTotals = false;
  }

  /** Writes a column's sums into `histogram`, which must be all zeros. */
  sum(column: number): void {
    const { histogram, cells, mixed, drawn, places, totals } = this.#arrays;
    const { lows, commonest } = this.#binned[column];
    const [bins, rare, count] = [this.#bins[column], this.#rare[column], this.#drawnCount];
    if (!rare) {
      sumDrawn(histogram, bins, lows.length, cells, mixed, drawn, count);
      return;
    }
    // The totals are one histogram, whose bins are the cells.
    if (!this.#hasTotals) sumDrawn(totals.fill(0), cells, 0, cells, mixed, drawn, count);
    this.#hasTotals = true;
    sumRare(
      histogram,
      bins,
      lows.length,
      cells,
      mixed,
      places,
      rare,
      rare.length,
      commonest,
      totals,
      this.cellCount,
    );
  }
}
