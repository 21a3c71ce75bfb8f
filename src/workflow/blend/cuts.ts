// Where one step of boosting cuts the rows. Each cut parts every cell that the cuts before it made.
import { type Random, sequence } from '../../core/random.ts';
import { cutCells, drawRows, gainsOfCuts, mixPairs } from '../../numeric/simd/generated/boosting.ts';
import { f64s, i32s, u8s, type Workspace } from '../../numeric/simd/workspace.ts';
import type { BinnedColumn } from './bins.ts';
import { MOST_DEPTH } from './boosted-smoothers.ts';

/** A step's cuts are chosen on this share of the rows, or on this many if they are fewer. */
const ROW_SHARE = 0.7;
const MOST_ROWS = 10_000;
/** A cut is chosen among this many times the root of the number of columns. */
const COLUMNS_TRIED = 1.5;
/** Gains are in units of χ², and noise alone gains 1 a cell. A further cut must gain this much a cell. */
const LEAST_GAIN = 1.3;
/** A ramp spans the places that gain within this much of the best: a 95% likelihood interval. */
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

export function cutSlots(stride: number, width: number, outputs: number, train: Int32Array) {
  return {
    bins: u8s(stride * width),
    /** Each row's gradient and curvature, for each output. */
    pairs: f64s(2 * stride * outputs),
    /** Each row's cell: a bit for each cut. */
    cells: u8s(stride),
    train: i32s(train.length, train),
    drawn: i32s(train.length + 1),
    mixture: f64s(2 * outputs),
    mixed: f64s(2 * train.length),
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
  readonly #penalty: number;

  constructor(
    binned: readonly BinnedColumn[],
    arrays: Workspace<ReturnType<typeof cutSlots>>,
    penalty: number,
  ) {
    const stride = arrays.cells.length;
    this.#arrays = arrays;
    this.#binned = binned;
    this.#penalty = penalty;
    this.#varied = sequence(binned.length).filter((j) => binned[j].lows.length > 1);
    this.#bins = binned.map((_, j) => arrays.bins.subarray(j * stride));
    for (const [j, { bins }] of binned.entries()) this.#bins[j].set(bins);
  }

  /**
   * Cuts to fit the gradients in `pairs`, and leaves each row's cell in `cells`. Several outputs are added with
   * random signs, so the search costs no more than for one.
   */
  cut(random: Random): Cut[] {
    const { train, drawn, mixed, pairs, mixture, cells } = this.#arrays;
    const share = Math.min(ROW_SHARE, MOST_ROWS / train.length);
    const count = drawRows(drawn, train, train.length, share, random.index(2 ** 31));
    for (let k = 0; k < mixture.length; k++) mixture[k] = k % 2 || random.index(2) ? 1 : -1;
    const variance = mixPairs(mixed, pairs, cells.length, mixture, mixture.length / 2, drawn, count) || 0;
    const cuts: Cut[] = [];
    cells.fill(0);
    while (cuts.length < MOST_DEPTH) {
      const cellCount = 1 << cuts.length;
      const cut = this.#bestCut(count, cellCount, RAMP_MARGIN * variance, random);
      if (cuts.length > 0 && cut.gain <= LEAST_GAIN * variance * cellCount) break;
      cutCells(cells, this.#bins[cut.column], cells.length, cut.bin, cellCount);
      cuts.push(cut);
    }
    return cuts;
  }

  #bestCut(count: number, cellCount: number, margin: number, random: Random): Cut {
    const { gains, histogram, cells, mixed, drawn } = this.#arrays;
    const varied = this.#varied;
    const tried = Math.min(varied.length, Math.ceil(COLUMNS_TRIED * Math.sqrt(varied.length)));
    let best: Cut = { column: 0, bin: 0, gain: -Infinity, low: 0, high: 1 };
    for (let i = 0; i < tried; i++) {
      const chosen = i + random.index(varied.length - i);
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
      if (gain <= best.gain) continue;
      let [first, last] = [bin, bin];
      while (first > 0 && gains[first - 1] >= gain - margin) first--;
      while (last < lows.length - 2 && gains[last + 1] >= gain - margin) last++;
      best = { column, bin, gain, low: highs[first], high: lows[last + 1] };
    }
    return best;
  }
}
