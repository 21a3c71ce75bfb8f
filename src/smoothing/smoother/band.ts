import { kernelFunction, poissonForm, type SmoothingKernel } from '../kernels.ts';
import { prepareSums, type Sums } from '../sums/index.ts';
import { MOMENTS, REACH, SmootherCurve, type SmootherState } from './curve.ts';
import { varianceInflation } from './serial.ts';

/** The error of a smoother's curve, which its confidence bands are drawn from. */
export class SmootherError {
  readonly #curve: SmootherCurve;
  /** The curve with twice the bias, so that its distance from the first estimates that bias. */
  readonly #wider: SmootherCurve;
  readonly #square: ReturnType<typeof squareOf>;
  /** Sums of the squared kernel, weighted by w²r² and by w². */
  readonly #sums: Sums;
  readonly #inflation: number;

  constructor(curve: SmootherCurve, { degree, kernel }: SmootherState) {
    const { points, bandwidth } = curve;
    const squares = points.weights?.map((weight) => weight * weight);
    const residuals = leaveOneOutResiduals(curve);
    const errors = residuals.map((residual, i) => residual * residual * (squares ? squares[i] : 1));
    this.#inflation = varianceInflation({ x: points.x, y: residuals, weights: points.weights });
    this.#curve = curve;
    this.#wider = new SmootherCurve(points, degree, kernel, Math.SQRT2 * bandwidth);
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
    const spreads = new Float64Array(at.length);
    const fits = this.#curve.fit(at, (i) => {
      const [level, tilt] = [line.level, line.tilt * width];
      // With lᵢ each y's share in the fit: the sandwich variance Σ lᵢ²rᵢ², and Σ lᵢ², one over the points behind it.
      const [variance, scarcity] = sums.map(([m0, m1, m2]) =>
        Math.max(0, factor * (level * level * m0[i] + 2 * level * tilt * m1[i] + tilt * tilt * m2[i])),
      );
      // However alike the errors are, they count as no less than one point.
      const inflation = Math.max(1, Math.min(this.#inflation, 1 / scarcity));
      // The first term of the series that turns a normal quantile into Student's.
      spreads[i] =
        Math.sqrt(variance * inflation) * (1 + ((z * z + 1) / 4) * Math.min(1, scarcity * inflation));
    });
    return this.#wider.fit(at).map((wide, i) => z * Math.hypot(spreads[i], wide - fits[i]));
  }
}

/** Each y less the fit that leaves it out. A point with no other in reach is compared with its neighbours. */
function leaveOneOutResiduals({ points: { x, y }, sums, line, bandwidth }: SmootherCurve): Float64Array {
  const [[s0, s1, s2], [t0, t1]] = sums.atSources(MOMENTS, true);
  return y.map((value, i) => {
    const nearest = i === 0 || x[i + 1] - x[i] < x[i] - x[i - 1] ? i + 1 : i - 1;
    if (Math.abs(x[nearest] - x[i]) <= REACH * bandwidth && s0[i] > 0) {
      return value - line.fit(s0[i], s1[i], s2[i], t0[i], t1[i]);
    }
    return value - (y[nearest] ?? value);
  });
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
