// Where one step of boosting cuts the rows. Each cut splits every cell so far: an oblivious tree, as in CatBoost.
import { createRandom, type Random, sequence } from '../../core/random.ts';
import { gainsOfCuts } from '../../numeric/simd/generated/boosting.ts';
import { f64s, type Workspace } from '../../numeric/simd/workspace.ts';
import type { BinnedColumn } from './bins.ts';
import { MOST_DEPTH } from './boosted-smoothers.ts';
import { Histograms, histogramSlots } from './histograms.ts';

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
  return { ...histogramSlots(stride, width, outputs), gains: f64s(256) };
}

export class CutSearch {
  readonly #arrays: Workspace<ReturnType<typeof cutSlots>>;
  readonly #binned: readonly BinnedColumn[];
  readonly #histograms: Histograms;
  /** The columns that can be cut. */
  readonly #varied: Int32Array;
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
    this.#histograms = new Histograms(binned, arrays, rowCount);
    this.#varied = sequence(binned.length).filter((j) => binned[j].lows.length > 1);
    this.#penalty = penalty;
    this.#random = createRandom(seed);
  }

  /** Cuts to fit the gradients in `pairs`, and leaves each row's cell in `cells`. */
  cut(): Cut[] {
    const histograms = this.#histograms;
    const variance = histograms.draw(this.#random);
    const cuts: Cut[] = [];
    while (cuts.length < MOST_DEPTH) {
      const cut = this.#bestCut(RAMP_MARGIN * variance);
      // Noise alone gains the variance in each cell.
      if (cuts.length > 0 && cut.gain <= variance * histograms.cellCount) break;
      histograms.cut(cut.column, cut.bin);
      cuts.push(cut);
    }
    return cuts;
  }

  #bestCut(margin: number): Cut {
    const { gains, histogram } = this.#arrays;
    const varied = this.#varied;
    const tried = Math.min(varied.length, Math.ceil(COLUMNS_TRIED * Math.sqrt(varied.length)));
    let best: Cut = { column: 0, bin: 0, gain: -Infinity, low: 0, high: 1 };
    for (let i = 0; i < tried; i++) {
      const chosen = i + this.#random.index(varied.length - i);
      const column = varied[chosen];
      varied[chosen] = varied[i];
      varied[i] = column;
      const { lows, highs } = this.#binned[column];
      this.#histograms.sum(column);
      const bin = gainsOfCuts(gains, histogram, lows.length, this.#histograms.cellCount, this.#penalty);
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
