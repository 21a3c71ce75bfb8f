import { createRandom, type Random, sequence } from '../core/random.ts';
import { Lanczos, lanczosSlots, type SymmetricOperator } from './lanczos.ts';
import { crossInto, multiplyInto } from './products.ts';
import { copyOf, f64s, withWorkspace } from './simd/workspace.ts';
import { diagonalise } from './tridiagonal.ts';

/** Eigenvalues from the greatest down, each with a unit vector whose largest entry is positive. */
export interface Eigenpairs {
  values: Float64Array;
  vectors: Float64Array[];
}

interface Search {
  multiply: SymmetricOperator;
  size: number;
  tolerance: number;
  random: Random;
}

interface Pair {
  value: number;
  vector: Float64Array;
}

/** A pair has converged when its residual is this share of the largest eigenvalue. */
const TOLERANCE = 1e-12;
/** Lanczos vectors kept beyond three for each pair. They bound the memory, and are rarely all needed. */
const SPARE_STEPS = 600;

/** The `count` greatest eigenpairs, by default all, of a symmetric matrix with both triangles filled. */
export function symmetricEigen(matrix: Float64Array, size: number, count = size): Eigenpairs {
  const layout = { copy: copyOf(matrix), input: f64s(size), output: f64s(size) };
  return withWorkspace(layout, ({ copy, input, output }) => {
    const multiply = (vector: Float64Array) => {
      input.set(vector);
      crossInto(output, copy, input, size, size, 1);
      return output;
    };
    return leadingEigenpairs(multiply, size, count);
  });
}

/**
 * The `count` greatest eigenpairs of a symmetric operator, by Lanczos steps with full reorthogonalisation.
 * One run sees a repeated eigenvalue once, so short runs from fresh vectors then look for its copies.
 * A `tolerance` lets each residual be that share of its own eigenvalue, too.
 */
export function leadingEigenpairs(
  multiply: SymmetricOperator,
  size: number,
  count: number,
  tolerance = 0,
): Eigenpairs {
  const search = { multiply, size, tolerance, random: createRandom(0) };
  const first = lanczos(search, Math.min(count, size), []);
  let { pairs } = first;
  while (count > 1 && first.steps < size) {
    const floor = pairs[count - 1].value * (1 + tolerance) + 100 * TOLERANCE * Math.abs(pairs[0].value);
    const probe = { floor, steps: 4 + first.earlySteps / 2 };
    const [missed] = lanczos(search, 1, pairs, probe).pairs;
    if (!(missed?.value > floor)) break;
    pairs = [...pairs.slice(0, -1), missed].sort((a, b) => b.value - a.value);
  }
  return {
    values: Float64Array.from(pairs, ({ value }) => value),
    vectors: pairs.map(({ vector }) => withStableSign(vector)),
  };
}

/**
 * One run, orthogonal to the `known` pairs. A probe gives up if its steps find nothing above its floor.
 * `earlySteps` is how many all but the last pair took: only copies of those would change the answer.
 */
function lanczos(
  { multiply, size, tolerance, random }: Search,
  count: number,
  known: Pair[],
  probe?: { floor: number; steps: number },
): { pairs: Pair[]; steps: number; earlySteps: number } {
  const capacity = Math.min(size - known.length, 3 * count + SPARE_STEPS);
  const layout = {
    ...lanczosSlots(size, known.length + capacity),
    weights: f64s(capacity * count, 'unfilled'),
    combined: f64s(size * count, 'unfilled'),
  };
  return withWorkspace(layout, (arrays) => {
    const { basis, next, weights, combined } = arrays;
    for (const [j, { vector }] of known.entries()) basis.set(vector, j * size);
    const run = new Lanczos(multiply, arrays, known.length);
    const { diagonal, beside } = run;
    let earlySteps = capacity;
    for (let steps = 1, length = 0, check = count + 2; ; steps++) {
      // Once the basis is closed under the operator, the run goes on from a random vector.
      for (let tries = 0; !length && tries < 9; tries++) {
        for (let i = 0; i < size; i++) next[i] = random.uniform() - 0.5;
        if (run.orthonormalise()) break;
      }
      run.step();
      length = beside[steps - 1];
      if (steps === capacity) break;
      // A test of convergence takes time with steps², so tests grow rarer.
      if (steps < check) continue;
      check = steps + 1 + Math.floor(steps / 16);
      const lastRow = new Float64Array(steps).fill(1, -1);
      const { values, order } = greatest(diagonalise(diagonal, beside, lastRow), count);
      if (probe && steps >= probe.steps && !(values[order[0]] > probe.floor))
        return { pairs: [], steps, earlySteps };
      const limit = TOLERANCE * Math.abs(known[0]?.value ?? values[order[0]]);
      const open = order.findIndex((j) => !(Math.abs(length * lastRow[j]) <= limit + tolerance * values[j]));
      if (open < 0) break;
      if (open === count - 1) earlySteps = Math.min(earlySteps, steps);
    }

    const steps = diagonal.length;
    const values = leadingOfTridiagonal(run, count, weights);
    multiplyInto(combined, basis.subarray(known.length * size), weights, size, steps, count);
    const pairs = values.map((value, k) => ({
      value,
      vector: combined.slice(k * size, (k + 1) * size),
    }));
    return { pairs, steps, earlySteps: Math.min(earlySteps, steps) };
  });
}

/** Gives the `count` greatest eigenvalues of a run's matrix, and writes their vectors as columns. */
function leadingOfTridiagonal({ diagonal, beside }: Lanczos, count: number, columns: Float64Array): number[] {
  const size = diagonal.length;
  const stride = size + (size % 2);
  return withWorkspace({ vectors: f64s(stride * size), turns: f64s(2 * size) }, (whole) => {
    for (let j = 0; j < size; j++) whole.vectors[j * stride + j] = 1;
    const { values, order } = greatest(diagonalise(diagonal, beside, new Float64Array(size), whole), count);
    for (const [k, j] of order.entries())
      columns.set(whole.vectors.subarray(j * stride, j * stride + size), k * size);
    return Array.from(order, (j) => values[j]);
  });
}

function greatest(values: Float64Array, count: number) {
  const order = sequence(values.length).sort((a, b) => values[b] - values[a]);
  return { values, order: order.subarray(0, count) };
}

/** The first entry that is, up to rounding, the largest in size. Symmetric data have exact ties. */
export function largestEntry(vector: Float64Array): number {
  let largest = 0;
  for (let i = 0; i < vector.length; i++) {
    if (Math.abs(vector[i]) > Math.abs(largest) * (1 + 1e-6)) largest = vector[i];
  }
  return largest;
}

export function withStableSign(vector: Float64Array): Float64Array {
  return largestEntry(vector) < 0 ? vector.map((value) => -value) : vector;
}
