// Where one step of boosting cuts the rows. Each cut splits every cell so far: an oblivious tree, as in CatBoost.
import { createRandom, type Random, sequence } from '../../core/random.ts';
import { cutCells, drawRows, gainsOfCuts, mixPairs } from '../../numeric/simd/generated/boosting.ts';
import { f64s, i32s, u8s, type Workspace } from '../../numeric/simd/workspace.ts';
import type { BinnedColumn } from './bins.ts';
import { MOST_DEPTH } from './boosted-smoothers.ts';

/** A step's cuts are chosen on this share of the rows, or on this many if they are fewer. Empirical. */
const [ROW_SHARE, MOST_DRAWN] = [0.7, 10_000];
/** A cut is chosen among this many times the root of the number of columns. Empirical. */
const COLUMNS_TRIED = 1.5;
/** A ramp spans the places that gain within this many variances of the best: the 95% point of χ² on one degree. */
const RAMP_MARGIN = 3.84;

export interface Cut {
  column: number;
  /** The last bin below it. */
  bin: number;
  gain: number;
  /** The ends of its ramp. */
  low: number;
  high: number;
}

export function cutSlots(stride: number, width: number, outputs: number) {
  return {
    bins: u8s(stride * width),
    /** Each row's gradient and curvature, for each output. */
    pairs: f64s(2 * stride * outputs),
    /** Each row's cell: a bit for each cut. */
    cells: u8s(stride),
    drawn: i32s(stride + 1),
    mixture: f64s(2 * outputs),
    mixed: f64s(2 * stride),
    histogram: f64s(256 << MOST_DEPTH),
    gains: f64s(256),
  };
}

export class CutSearch {
  readonly #arrays: Workspace<ReturnType<typeof cutSlots>>;
  readonly #binned: readonly BinnedColumn[];
  readonly #bins: Uint8Array[];
  /** The columns that can be cut. */
  readonly #varied: Int32Array;
  readonly #rowCount: number;
  readonly #penalty: number;
  readonly #random: Random;

  /** The first `rowCount` rows of the arrays are the training rows. */
  constructor(
    binned: readonly BinnedColumn[],
    arrays: Workspace<ReturnType<typeof cutSlots>>,
    { rowCount, penalty, seed }: Record<'rowCount' | 'penalty' | 'seed', number>,
  ) {
    this.#arrays = arrays;
    this.#binned = binned;
    this.#bins = binned.map((_, j) => arrays.bins.subarray(j * arrays.cells.length));
    this.#varied = sequence(binned.length).filter((j) => binned[j].lows.length > 1);
    this.#rowCount = rowCount;
    this.#penalty = penalty;
    this.#random = createRandom(seed);
  }

  /**
   * Cuts to fit the gradients in `pairs`, and leaves each row's cell in `cells`. Several outputs are added with
   * random signs, so the search costs no more than for one.
   */
  cut(): Cut[] {
    const { drawn, mixed, pairs, mixture, cells } = this.#arrays;
    const random = this.#random;
    const share = Math.min(ROW_SHARE, MOST_DRAWN / this.#rowCount);
    const count = drawRows(drawn, this.#rowCount, share, random.index(2 ** 31));
    for (let k = 0; k < mixture.length; k++) mixture[k] = k % 2 || random.index(2) ? 1 : -1;
    const variance = mixPairs(mixed, pairs, cells.length, mixture, mixture.length / 2, drawn, count) || 0;
    const cuts: Cut[] = [];
    cells.fill(0);
    while (cuts.length < MOST_DEPTH) {
      const cellCount = 1 << cuts.length;
      const cut = this.#bestCut(count, cellCount, RAMP_MARGIN * variance);
      // Noise alone gains the variance in each cell.
      if (cuts.length > 0 && cut.gain <= variance * cellCount) break;
      cutCells(cells, this.#bins[cut.column], cells.length, cut.bin, cellCount);
      cuts.push(cut);
    }
    return cuts;
  }

  #bestCut(count: number, cellCount: number, margin: number): Cut {
    const { gains, histogram, cells, mixed, drawn } = this.#arrays;
    const varied = this.#varied;
    const tried = Math.min(varied.length, Math.ceil(COLUMNS_TRIED * Math.sqrt(varied.length)));
    let best: Cut = { column: 0, bin: 0, gain: -Infinity, low: 0, high: 1 };
    for (let i = 0; i < tried; i++) {
      const chosen = i + this.#random.index(varied.length - i);
      const column = varied[chosen];
      varied[chosen] = varied[i];
      varied[i] = column;
      const { lows, highs } = this.#binned[column];
      const bin = gainsOfCuts(
        gains,
        histogram,
        this.#bins[column],
        lows.length,
        cells,
        cellCount,
        mixed,
        drawn,
        count,
        this.#penalty,
      );
      const gain = gains[bin];
      // Two columns may part the rows alike, and rounding must not choose between them.
      if (gain <= best.gain * (1 + 1e-9)) continue;
      let [first, last] = [bin, bin];
      while (first > 0 && gains[first - 1] >= gain - margin) first--;
      while (last < lows.length - 2 && gains[last + 1] >= gain - margin) last++;
      best = { column, bin, gain, low: highs[first], high: lows[last + 1] };
    }
    return best;
  }
}
