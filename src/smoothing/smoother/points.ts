import { extentOf } from '../../numeric/moments.ts';
import { type Noise, noiseOf } from './noise.ts';
import type { Rows } from './ties.ts';

/** The points with y moved to about zero and scaled to about one, so that its units cost no digits. */
export class ScaledPoints {
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly weights: Float64Array | undefined;
  readonly centre: number;
  readonly scale: number;
  #noise: Noise | undefined;

  constructor({ x, y, weights }: Rows) {
    const { min, max } = extentOf(y);
    // The middle of three values is no outlier.
    const centre = [y[0], y[y.length >> 1], y[y.length - 1]].sort((a, b) => a - b)[1];
    const scale = max - min || 1;
    this.y = new Float64Array(y.length);
    for (let i = 0; i < y.length; i++) this.y[i] = (y[i] - centre) / scale;
    this.x = x;
    this.weights = weights;
    this.centre = centre;
    this.scale = scale;
  }

  readonly noise = (): Noise => {
    this.#noise ??= noiseOf(this);
    return this.#noise;
  };
}
