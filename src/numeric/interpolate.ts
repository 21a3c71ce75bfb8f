import type { Piecewise } from '../core/graph/functions.ts';

/** For polynomials of degree 8, as a spline's pieces are. */
const NODES = 9;
/** An interval is halved at most this often, which ends the search at a jump or in rounding noise. */
const MOST_HALVINGS = 12;

/**
 * Polynomials of degree 8 that follow a function to within `tolerance`. It must be smooth between the ascending
 * knots. Each interpolates at Chebyshev nodes, and is checked midway between them.
 */
export function interpolate(
  f: (x: number) => number,
  knots: ArrayLike<number>,
  tolerance: number,
): Piecewise {
  const chebyshev = (angle: number) => (1 - Math.cos((Math.PI * angle) / (NODES - 1))) / 2;
  const nodes = Array.from({ length: NODES }, (_, i) => chebyshev(i));
  const checks = nodes.slice(1).map((_, i) => chebyshev(i + 0.5));
  const edges = [knots[0]];
  const powers = nodes.map((): number[] => []);

  function cover(from: number, to: number, halvings: number): void {
    // Far from 0, as among timestamps, a point is rounded. Its place is then taken from where it fell.
    const pointsAt = (places: number[]) => [...new Set(places.map((u) => from + u * (to - from)))];
    const placeOf = (x: number) => (x - from) / (to - from);
    const points = pointsAt(nodes);
    const coefficients = throughPoints(points.map(placeOf), points.map(f));
    const misses = (x: number) =>
      Math.abs(coefficients.reduceRight((rest, each) => rest * placeOf(x) + each) - f(x)) > tolerance;
    const middle = (from + to) / 2;
    if (halvings < MOST_HALVINGS && middle > from && middle < to && pointsAt(checks).some(misses)) {
      cover(from, middle, halvings + 1);
      cover(middle, to, halvings + 1);
      return;
    }
    edges.push(to);
    for (const [k, power] of powers.entries()) power.push(coefficients[k] ?? 0);
  }

  for (let i = 1; i < knots.length; i++) cover(knots[i - 1], knots[i], 0);
  return { edges, powers };
}

/** The coefficients of the polynomial through some points, from Newton's divided differences. */
function throughPoints(xs: readonly number[], ys: readonly number[]): number[] {
  const coefficients = [...ys];
  for (let order = 1; order < xs.length; order++) {
    for (let i = xs.length - 1; i >= order; i--)
      coefficients[i] = (coefficients[i] - coefficients[i - 1]) / (xs[i] - xs[i - order]);
  }
  for (let order = xs.length - 2; order >= 0; order--) {
    for (let i = order; i < xs.length - 1; i++) coefficients[i] -= xs[order] * coefficients[i + 1];
  }
  return coefficients;
}
