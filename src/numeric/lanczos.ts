import { addCross } from './simd/generated/dense.ts';
import { addProduct } from './simd/generated/product.ts';
import { f64s, type Workspace } from './simd/workspace.ts';
import { dot, normalise } from './vectors.ts';

/** Gives a symmetric matrix times `vector`. The result is copied at once, so it may be reused. */
export type SymmetricOperator = (vector: Float64Array) => Float64Array;

/** Room for `capacity` vectors of this size. */
export function lanczosSlots(size: number, capacity: number) {
  return { basis: f64s(capacity * size, 'unfilled'), next: f64s(size), overlaps: f64s(capacity) };
}

/** An orthonormal basis in which a symmetric operator is tridiagonal, grown a vector at a time. */
export class Lanczos {
  readonly diagonal: number[] = [];
  /** `beside[i]` joins steps i and i + 1. It is 0 where the basis so far is closed under the operator. */
  readonly beside: number[] = [];
  readonly #multiply: SymmetricOperator;
  readonly #arrays: Workspace<ReturnType<typeof lanczosSlots>>;
  #used: number;

  /** The first `known` vectors of the basis are given, and the rest are kept orthogonal to them. */
  constructor(multiply: SymmetricOperator, arrays: Workspace<ReturnType<typeof lanczosSlots>>, known = 0) {
    this.#multiply = multiply;
    this.#arrays = arrays;
    this.#used = known;
  }

  /** Makes the array `next` a unit vector orthogonal to the basis, and gives its length: 0 if nothing was left. */
  orthonormalise(): number {
    const { basis, next, overlaps } = this.#arrays;
    const [size, used] = [next.length, this.#used];
    let length = normalise(next);
    for (let pass = 0; pass < 3 && length > 0; pass++) {
      addCross(overlaps.fill(0, 0, used), used, basis, size, next, size, size, used, 1, -1);
      addProduct(next, size, basis, size, overlaps, used, size, used, 1);
      const left = normalise(next);
      length *= left;
      // A pass that keeps about 1/√2 of the length has lost no digits (Daniel, Gragg, Kaufman and Stewart).
      if (left > 0.7) return length;
    }
    return 0;
  }

  /** Adds `next` to the basis, and replaces it by the following vector. */
  step(): void {
    const { basis, next } = this.#arrays;
    const size = next.length;
    const start = size * this.#used++;
    const before = this.beside.at(-1) ?? 0;
    basis.set(next, start);
    next.set(this.#multiply(next));
    const along = dot(next, basis.subarray(start));
    // Taking out the two large terms first lets one pass of Gram-Schmidt do.
    for (let i = 0; i < size; i++)
      next[i] -= along * basis[start + i] + (before && before * basis[start - size + i]);
    this.diagonal.push(along);
    this.beside.push(this.#used < size ? this.orthonormalise() : 0);
  }
}

/** A residual that is still this many times too large, a third of the way, will not come down in time. */
const SLOW_RESIDUAL = 1e9;

/**
 * Solves (A + shift × I) x = right for any number of shifts, from one basis that grows as they need it. The
 * solver gives x to a relative `tolerance`, or nothing if the basis is full first or the matrix is indefinite.
 */
export function shiftedSolver(
  multiply: SymmetricOperator,
  right: Float64Array,
  arrays: Workspace<ReturnType<typeof lanczosSlots>>,
): (shift: number, tolerance: number) => Float64Array | undefined {
  const { basis, next, overlaps } = arrays;
  const run = new Lanczos(multiply, arrays);
  const { diagonal, beside } = run;
  let following = right.slice();
  const length = normalise(following);

  /** The coordinates of x in the basis so far, by elimination. */
  function coordinates(shift: number): Float64Array | undefined {
    const pivots = Float64Array.from(diagonal, (value) => value + shift);
    const values = new Float64Array(pivots.length).fill(length, 0, 1);
    for (let i = 1; i < pivots.length; i++) {
      pivots[i] -= (beside[i - 1] * beside[i - 1]) / pivots[i - 1];
      values[i] = (-beside[i - 1] * values[i - 1]) / pivots[i - 1];
    }
    for (let i = pivots.length - 1; i >= 0; i--)
      values[i] = (values[i] - beside[i] * (values[i + 1] ?? 0)) / pivots[i];
    return pivots.every((pivot) => pivot > 0) ? values : undefined;
  }

  return (shift, tolerance) => {
    for (let values = coordinates(shift); values; values = coordinates(shift)) {
      const steps = values.length;
      const residual = steps ? Math.abs(beside[steps - 1] * values[steps - 1]) : length;
      const wanted = tolerance * shift * Math.sqrt(dot(values, values));
      if (residual <= wanted) {
        overlaps.set(values);
        addProduct(next.fill(0), right.length, basis, right.length, overlaps, steps, right.length, steps, 1);
        return next.slice();
      }
      const isTooSlow = 3 * steps > overlaps.length && residual > SLOW_RESIDUAL * wanted;
      if (steps === overlaps.length || isTooSlow) return undefined;
      next.set(following);
      run.step();
      following = next.slice();
    }
  };
}
