import { kernelFunction, poissonForm, type SmoothingKernel } from '../kernels.ts';
import { prepareSums, type Sums } from '../sums/index.ts';
import { MOMENTS, REACH, SmootherCurve } from './curve.ts';
import { varianceInflation } from './serial.ts';

/** The error of a smoother's curve, which its confidence bands are drawn from. */
export class SmootherError {
  readonly #curve: SmootherCurve;
  /** The curve with twice the bias, so that its distance from the first estimates that bias. */
  readonly #wider: SmootherCurve;
  /** The curve with next to no bias. Near an end of the data the wider one can miss the bias, by sharing it. */
  readonly #narrower: SmootherCurve | undefined;
  readonly #square: ReturnType<typeof squareOf>;
  /** Sums of the squared kernel, weighted by w²r² and by w². */
  readonly #sums: Sums;
  readonly #inflation: number;

  constructor(
    curve: SmootherCurve,
    state: { degree: number; kernel: SmoothingKernel; inflation?: number; pilot?: number },
  ) {
    const { degree, kernel, inflation = 1, pilot } = state;
    const { points, bandwidth } = curve;
    const squares = points.weights?.map((weight) => weight * weight);
    const residuals = leaveOneOutResiduals(curve);
    const serial = varianceInflation({ x: points.x, y: residuals, weights: points.weights });
    this.#inflation = Math.max(inflation, serial);
    const errors = residuals;
    for (let i = 0; i < errors.length; i++) errors[i] = errors[i] * errors[i] * (squares ? squares[i] : 1);
    this.#curve = curve;
    this.#wider = new SmootherCurve(points, degree, kernel, Math.SQRT2 * bandwidth);
    this.#narrower = pilot ? new SmootherCurve(points, degree, kernel, pilot * bandwidth) : undefined;
    this.#square = squareOf(kernel);
    this.#sums = prepareSums(
      points.x,
      [errors, squares],
      this.#square.kernel,
      this.#square.width * bandwidth,
    );
  }

  /** Half the band's width, in scaled y, for the normal quantile `z`. */
  halfWidths(at: Float64Array, z: number): Float64Array {
    const curve = this.#curve;
    if (curve.points.x.length === 1) return at.map((t) => (Number.isNaN(t) ? t : Infinity));
    const { total } = curve.points.noise();
    return curve
      .bridge(at, (near) => this.#localHalfWidths(near, z))
      .map((half, i) => {
        // From one bandwidth past the nearest x, the band opens until it holds the whole spread of y.
        const remoteness = Math.min(1, Math.max(0, (curve.distance(at[i]) - 1) / (REACH - 1)));
        return Math.sqrt(half * half + (z * remoteness) ** 2 * total);
      });
  }

  #localHalfWidths(at: Float64Array, z: number): Float64Array {
    const { line } = this.#curve;
    const { width, factor } = this.#square;
    const sums = this.#sums.at(at, MOMENTS);
    const squaredShares = (moments: Float64Array[], i: number) => {
      const { level } = line;
      const tilt = line.tilt * width;
      const sum =
        level * level * moments[0][i] + 2 * level * tilt * moments[1][i] + tilt * tilt * moments[2][i];
      return Math.max(0, factor * sum);
    };
    const spreads = new Float64Array(at.length);
    const fits = this.#curve.fit(at, (i) => {
      // With lᵢ each y's share in the fit: the sandwich variance Σ lᵢ²rᵢ², and Σ lᵢ², one over the points behind it.
      const variance = squaredShares(sums[0], i);
      const inverseCount = squaredShares(sums[1], i);
      // However alike the errors are, they count as no less than one point.
      const inflation = Math.max(1, Math.min(this.#inflation, 1 / inverseCount));
      // The first term of the series that turns a normal quantile into Student's.
      spreads[i] =
        Math.sqrt(variance * inflation) * (1 + ((z * z + 1) / 4) * Math.min(1, inverseCount * inflation));
    });
    const narrow = this.#narrower?.fit(at);
    const biasShare = 1 - ((this.#narrower?.bandwidth ?? 0) / this.#curve.bandwidth) ** 2;
    return this.#wider.fit(at).map((wide, i) => {
      // The narrower curve's estimate of the bias is about as noisy as the fit, so half of that variance is taken from it.
      const clear = narrow
        ? Math.sqrt(Math.max(0, ((narrow[i] - fits[i]) / biasShare) ** 2 - spreads[i] ** 2 / 2))
        : 0;
      return z * Math.hypot(spreads[i], Math.max(Math.abs(wide - fits[i]), clear));
    });
  }
}

/** Each y less the fit that leaves it out. A point with no other in reach is compared with its neighbours. */
function leaveOneOutResiduals({ points: { x, y }, sums, line, bandwidth }: SmootherCurve): Float64Array {
  const residuals = new Float64Array(x.length);
  sums.eachLeftOut(MOMENTS, ([[s0, s1, s2], [t0, t1]], first) => {
    for (let k = 0, i = first; k < s0.length; k++, i++) {
      const nearest = i === 0 || (i + 1 < x.length && x[i + 1] - x[i] < x[i] - x[i - 1]) ? i + 1 : i - 1;
      const reached = Math.abs(x[nearest] - x[i]) <= REACH * bandwidth && s0[k] > 0;
      residuals[i] = y[i] - (reached ? line.fit(s0[k], s1[k], s2[k], t0[k], t1[k]) : (y[nearest] ?? y[i]));
    }
  });
  return residuals;
}

/** K(u)² = factor × kernel(u / width), for another kernel of the same family. */
function squareOf(original: SmoothingKernel) {
  let [kernel, width] = [original, Math.SQRT1_2];
  if (original !== 'gaussian') {
    const top = Math.max(...original.coefficients);
    const betas = original.coefficients.map((beta) => beta / top);
    // Factorials past 170 overflow.
    const coefficients = Array.from({ length: Math.min(2 * betas.length - 1, 171) }, (_, k) =>
      betas.reduce((sum, beta, j) => sum + (beta * (betas[k - j] ?? 0)) / 2 ** k, 0),
    );
    kernel = { type: 'polyExp', coefficients };
    width = poissonForm(kernel).rate / (2 * poissonForm(original).rate);
  }
  return { kernel, width, factor: kernelFunction(original)(1) ** 2 / kernelFunction(kernel)(1 / width) };
}
