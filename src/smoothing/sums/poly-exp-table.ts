import { Locator } from '../../numeric/locator.ts';
import { copyOf, withWorkspace } from '../../numeric/simd/workspace.ts';
import { type Distinct, runningTotals } from './distinct.ts';
import { sweep, sweepLayout } from './sweep.ts';

/** Above this many sources, only every eighth step is kept, and the points between are summed directly. */
const MOST_KEPT_WHOLE = 100_000;

/** The moments mₖ = Σ w e^(−d) dᵏ/k! of some sources, about any point. */
export interface PolyExpMoments {
  readonly orders: number;
  /** After {@link moveTo}: mₖ of the sources to the left at 2k, and of those to the right at 2k + 1. */
  readonly moments: Float64Array;
  /** After {@link moveTo}: the weight exactly at the point, which is in neither side's moments. */
  readonly tied: number;
  moveTo(t: number): void;
  /** After {@link moveTo}: the total weight to the left of the point. */
  weightBelow(): number;
}

/** The moments of one sweep, kept so that those about any other point are one short step away. */
export class PolyExpTable implements PolyExpMoments {
  readonly orders: number;
  readonly moments: Float64Array;
  tied = 0;
  readonly #sources: Distinct;
  readonly #rate: number;
  readonly #stride: number;
  readonly #kept: Float64Array;
  /** Of the sources whose steps are kept. */
  readonly #locator: Locator;
  #below = 0;
  #totals: Float64Array | undefined;

  constructor(sources: Distinct, rate: number, orders: number) {
    const size = sources.values.length;
    const stride = size > MOST_KEPT_WHOLE ? 8 : 1;
    const kept = new Float64Array(2 * orders * Math.ceil(size / stride));
    const layout = {
      values: copyOf(sources.values),
      weights: copyOf(sources.weights),
      ...sweepLayout(orders, 1),
    };
    withWorkspace(layout, (arrays) => {
      let written = 0;
      sweep(arrays.values, [arrays.weights], rate, arrays, (_vector, _from, count) => {
        for (let step = 0; step < count; step += stride) {
          for (let k = 0; k < 2 * orders; k++) kept[written++] = arrays.moments[2 * orders * step + k];
        }
      });
    });
    this.orders = orders;
    this.moments = new Float64Array(2 * orders);
    this.#sources = sources;
    this.#rate = rate;
    this.#stride = stride;
    this.#kept = kept;
    this.#locator = new Locator(everyNth(sources.values, stride));
  }

  /**
   * Finds the moments about `t`. If `scaled`, they are multiplied by eᵈ, with d the distance to the nearest
   * source, so that they do not underflow. Returns that d, or 0.
   */
  moveTo(t: number, scaled = false): number {
    const { values, weights } = this.#sources;
    let upTo = Math.max(0, this.#locator.countUpTo(t) - 1) * this.#stride;
    while (upTo < values.length && values[upTo] <= t) upTo++;
    const onSource = upTo > 0 && values[upTo - 1] === t;
    const left = upTo > 0 ? t - values[upTo - 1] : Infinity;
    const right = upTo < values.length ? values[upTo] - t : Infinity;
    const nearest = scaled ? Math.min(left, right) * this.#rate : 0;
    this.tied = onSource ? weights[upTo - 1] : 0;
    this.#below = onSource ? upTo - 1 : upTo;
    for (let k = 0; k < this.moments.length; k++) this.moments[k] = 0;
    this.#addSide(t, 0, this.#below, nearest);
    this.#addSide(t, 1, values.length - upTo, nearest);
    return nearest;
  }

  weightBelow(): number {
    this.#totals ??= runningTotals(this.#sources.weights);
    return this.#totals[this.#below];
  }

  #addSide(t: number, side: number, passed: number, nearest: number): void {
    if (passed === 0) return;
    const { values, weights } = this.#sources;
    const { orders, moments } = this;
    const checkpoint = Math.floor((passed - 1) / this.#stride);
    const first = checkpoint * this.#stride;
    for (let step = first; step < passed; step++) {
      const source = side === 0 ? step : values.length - 1 - step;
      const d = Math.abs(t - values[source]) * this.#rate;
      let poisson = Math.exp(nearest - d);
      for (let k = 0; k < orders && poisson > 0; k++) {
        moments[2 * k + side] += poisson * weights[source];
        for (let j = 0; step === first && k + j < orders; j++) {
          moments[2 * (k + j) + side] += poisson * this.#kept[2 * (checkpoint * orders + j) + side];
        }
        poisson = Math.min((poisson * d) / (k + 1), 1e250);
      }
    }
  }
}

function everyNth(values: Float64Array, stride: number): Float64Array {
  const some = new Float64Array(Math.ceil(values.length / stride));
  for (let i = 0; i < some.length; i++) some[i] = values[i * stride];
  return some;
}
