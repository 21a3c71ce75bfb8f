// The loops over rows of projected naive Bayes: the classes' probabilities, and the derivatives of their log loss.
import {
  addLanes,
  at,
  F64s,
  getF64,
  getI32,
  getPair,
  getSplat,
  I32s,
  mulAdd,
  setF64,
  setI32,
  setPair,
} from './shared/arrays';
import { middleWeight, slopeAt, spread, upperWeight, valueAt } from './shared/b-spline';

/** A class whose probability is this near to the truth pulls on nothing. */
const SURE: f64 = 1e-5;

/** A product of this many densities cannot underflow, so rows are rescaled only that often. */
const FACTORS_AT_ONCE: i32 = 20;

function densityAt(node: F64s, width: i32, t: v128, own: v128): v128 {
  const upper = upperWeight(t);
  const lower = f64x2.sub(upper, t);
  const sides = mulAdd(getPair(node, -width), lower, f64x2.mul(getPair(node, width), upper));
  return f64x2.sub(mulAdd(getPair(node, 0), middleWeight(lower, upper), sides), own);
}

/** Spreads residual / density at `target`, and gives the slope of residual × log density. */
function pullPair(node: F64s, target: F64s, width: i32, t: v128, own: v128, residual: v128): v128 {
  const pull = f64x2.div(residual, f64x2.sub(valueAt(node, width, t), own));
  const slope = slopeAt(node, width, t);
  spread(target, width, t, pull);
  return f64x2.mul(pull, slope);
}

/**
 * Fills `row` with one row's probabilities: `priors` times the channels' values, less `own`, at each of its
 * `factors` places, which lie `stride` apart. `width` is even.
 */
function posterior(
  nodes: I32s,
  fractions: F64s,
  stride: i32,
  factors: i32,
  grid: F64s,
  width: i32,
  own: F64s,
  priors: F64s,
  row: F64s,
): void {
  let from = priors;
  for (let k = 0; k < factors; ) {
    const end = k + 1 + ((factors - k - 1) % FACTORS_AT_ONCE);
    if (width === 2) {
      // Two classes fit in a register.
      let product = getPair(from, 0);
      for (; k < end; k++) {
        const node = at(grid, 2 * getI32(nodes, k * stride));
        product = f64x2.mul(product, densityAt(node, 2, getSplat(fractions, k * stride), getPair(own, 0)));
      }
      setPair(row, 0, product);
    }
    for (; k < end; k++, from = row) {
      const node = at(grid, getI32(nodes, k * stride) * width);
      const t = getSplat(fractions, k * stride);
      for (let c = 0; c < width; c += 2) {
        setPair(row, c, f64x2.mul(getPair(from, c), densityAt(at(node, c), width, t, getPair(own, c))));
      }
    }
    from = row;
    let sums = f64x2.splat(0);
    for (let c = 0; c < width; c += 2) sums = f64x2.add(sums, getPair(row, c));
    const total = f64x2.splat(addLanes(sums));
    for (let c = 0; c < width; c += 2) setPair(row, c, f64x2.div(getPair(row, c), total));
  }
}

/** The `posterior` of each row, row by row. */
export function posteriors(
  nodes: I32s,
  fractions: F64s,
  count: i32,
  stride: i32,
  factors: i32,
  grid: F64s,
  width: i32,
  own: F64s,
  priors: F64s,
  result: F64s,
): void {
  for (let i = 0; i < count; i++) {
    const first = nodes + ((i as usize) << 2);
    posterior(first, at(fractions, i), stride, factors, grid, width, own, priors, at(result, i * width));
  }
}

/**
 * The derivatives of the log loss of some `posteriors`, whose rows are of class `code`. Writes those by each
 * place, times `scale`, to `slopes`, and adds those by the grid to `adjoint`. `rivals` is scratch.
 */
export function pullDensities(
  nodes: I32s,
  fractions: F64s,
  count: i32,
  stride: i32,
  factors: i32,
  grid: F64s,
  width: i32,
  own: F64s,
  probabilities: F64s,
  code: i32,
  rivals: I32s,
  adjoint: F64s,
  scale: f64,
  slopes: F64s,
): void {
  for (let i = 0; i < count; i++) {
    const row = at(probabilities, i * width);
    setF64(row, code, getF64(row, code) - 1);
    let rivalCount = 0;
    for (let c = 0; c < width; c += 2) {
      setI32(rivals, rivalCount, c);
      rivalCount += v128.any_true(f64x2.gt(f64x2.abs(getPair(row, c)), f64x2.splat(SURE))) as i32;
    }
    const end = i + factors * stride;
    if (width === 2 && rivalCount > 0) {
      const residual = getPair(row, 0);
      for (let place = i; place < end; place += stride) {
        const node = 2 * getI32(nodes, place);
        const t = getSplat(fractions, place);
        const slope = pullPair(at(grid, node), at(adjoint, node), 2, t, getPair(own, 0), residual);
        setF64(slopes, place, scale * addLanes(slope));
      }
      continue;
    }
    for (let place = i; place < end; place += stride) {
      const first = getI32(nodes, place) * width;
      const t = getSplat(fractions, place);
      let slope = f64x2.splat(0);
      for (let r = 0; r < rivalCount; r++) {
        const c = getI32(rivals, r);
        const node = first + c;
        slope = f64x2.add(
          slope,
          pullPair(at(grid, node), at(adjoint, node), width, t, getPair(own, c), getPair(row, c)),
        );
      }
      setF64(slopes, place, scale * addLanes(slope));
    }
  }
}
