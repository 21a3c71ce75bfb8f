// A weighted logistic regression on one variable u, for an even number of groups of rows. A group has its u, its
// weight, and its mean outcome.
import { addLanes, F64s, getF64, getPair, getSplat, mulAdd, setF64, setPair } from './shared/arrays';
import { exp } from './shared/exp';

/** Writes each group's probability under `line`, which is the log odds at u = 0 and their slope. */
function fillProbabilities(us: F64s, count: i32, line: F64s, ps: F64s): void {
  const level = getSplat(line, 0);
  const slope = getSplat(line, 1);
  const one = f64x2.splat(1);
  for (let i = 0; i < count; i += 2) {
    const against = f64x2.pmin(f64x2.neg(mulAdd(slope, getPair(us, i), level)), f64x2.splat(709));
    setPair(ps, i, f64x2.div(one, f64x2.add(one, exp(against))));
  }
}

/**
 * One step of Newton's method, with Firth's penalty. `line` is the level and the slope, which it updates, and then
 * a, b and c: the inverse of the information is [[a, b], [b, c]]. Returns the square of the Newton decrement.
 */
export function improveLine(
  us: F64s,
  weights: F64s,
  ys: F64s,
  count: i32,
  degree: i32,
  line: F64s,
  ps: F64s,
): f64 {
  fillProbabilities(us, count, line, ps);
  const one = f64x2.splat(1);
  const half = f64x2.splat(0.5);
  let zeroth = f64x2.splat(0);
  let first = zeroth;
  let second = zeroth;
  for (let i = 0; i < count; i += 2) {
    const u = getPair(us, i);
    const p = getPair(ps, i);
    const information = f64x2.mul(f64x2.mul(getPair(weights, i), p), f64x2.sub(one, p));
    zeroth = f64x2.add(zeroth, information);
    first = mulAdd(information, u, first);
    second = mulAdd(f64x2.mul(information, u), u, second);
  }
  const s0 = addLanes(zeroth);
  const s1 = addLanes(first);
  const s2 = addLanes(second);
  const events = s0 === 0 ? 1 : s0;
  // With one u in the window, or degree 0, there is no slope.
  const determinant = s0 * s2 - s1 * s1;
  const sloped = degree === 1 && determinant > 1e-10 * s0 * s2;
  setF64(line, 2, sloped ? s2 / determinant : 1 / events);
  setF64(line, 3, sloped ? -s1 / determinant : 0);
  setF64(line, 4, sloped ? s0 / determinant : 0);

  const a = getSplat(line, 2);
  const twiceB = f64x2.add(getSplat(line, 3), getSplat(line, 3));
  const c = getSplat(line, 4);
  let scores = f64x2.splat(0);
  let slopeScores = scores;
  for (let i = 0; i < count; i += 2) {
    const u = getPair(us, i);
    const p = getPair(ps, i);
    const leverage = f64x2.mul(f64x2.mul(p, f64x2.sub(one, p)), mulAdd(u, mulAdd(u, c, twiceB), a));
    const score = f64x2.mul(
      getPair(weights, i),
      mulAdd(leverage, f64x2.sub(half, p), f64x2.sub(getPair(ys, i), p)),
    );
    scores = f64x2.add(scores, score);
    slopeScores = mulAdd(score, u, slopeScores);
  }
  const g0 = addLanes(scores);
  const g1 = addLanes(slopeScores);
  const rise = getF64(line, 2) * g0 + getF64(line, 3) * g1;
  const tilt = getF64(line, 3) * g0 + getF64(line, 4) * g1;
  const decrement = rise * g0 + tilt * g1;
  // Damped by the Newton decrement per event, and by the penalty's own curvature, steps do not overshoot.
  const damping = 1 / (1 + sqrt(max(0, decrement) / events) / 2 + 0.25 / (s0 + 0.25));
  setF64(line, 0, getF64(line, 0) + damping * rise);
  setF64(line, 1, getF64(line, 1) + damping * tilt);
  return decrement;
}
