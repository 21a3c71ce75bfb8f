// The loops over rows of pursuit regression: binned responses, and the leave-one-out error of their smooth.
import { addLanes, at, F64s, getF64, getI32, getSplat, I32s, setF64 } from './shared/arrays';
import { slopeAt, spread, valueAt } from './shared/b-spline';

function oneAnd(array: F64s, index: i32): v128 {
  return f64x2.replace_lane(f64x2.splat(1), 1, getF64(array, index));
}

/** Adds 1 and each row's response to the two channels of a grid. */
export function addResponses(nodes: I32s, fractions: F64s, count: i32, responses: F64s, grid: F64s): void {
  for (let i = 0; i < count; i++) {
    spread(at(grid, 2 * getI32(nodes, i)), 2, getSplat(fractions, i), oneAnd(responses, i));
  }
}

/** The derivative of `addResponses`: adds it to each of `slopes`, and multiplies the sum by `scale`. */
export function addResponseSlopes(
  nodes: I32s,
  fractions: F64s,
  count: i32,
  responses: F64s,
  grid: F64s,
  scale: f64,
  slopes: F64s,
): void {
  for (let i = 0; i < count; i++) {
    const slope = slopeAt(at(grid, 2 * getI32(nodes, i)), 2, getSplat(fractions, i));
    setF64(slopes, i, scale * (getF64(slopes, i) + addLanes(f64x2.mul(slope, oneAnd(responses, i)))));
  }
}

/** Half the sum of squares of (response − fit) / (1 − leverage), where `fits` holds those two channels. */
export function leaveOneOutSquares(
  nodes: I32s,
  fractions: F64s,
  count: i32,
  responses: F64s,
  fits: F64s,
): f64 {
  let squares = 0.0;
  for (let i = 0; i < count; i++) {
    const fit = valueAt(at(fits, 2 * getI32(nodes, i)), 2, getSplat(fractions, i));
    const error = (getF64(responses, i) - f64x2.extract_lane(fit, 0)) / (1 - f64x2.extract_lane(fit, 1));
    squares += error * error;
  }
  return squares / 2;
}

/**
 * The same sum. Also writes its derivatives by each row's place to `slopes`, and adds those by `fits` to `adjoint`.
 */
export function leaveOneOutLoss(
  nodes: I32s,
  fractions: F64s,
  count: i32,
  responses: F64s,
  fits: F64s,
  adjoint: F64s,
  slopes: F64s,
): f64 {
  let squares = 0.0;
  for (let i = 0; i < count; i++) {
    const node = 2 * getI32(nodes, i);
    const t = getSplat(fractions, i);
    const fit = valueAt(at(fits, node), 2, t);
    const slope = slopeAt(at(fits, node), 2, t);
    const inflation = 1 / (1 - f64x2.extract_lane(fit, 1));
    const error = (getF64(responses, i) - f64x2.extract_lane(fit, 0)) * inflation;
    const pull = f64x2.mul(f64x2.splat(error * inflation), f64x2.replace_lane(f64x2.splat(-1), 1, error));
    squares += error * error;
    setF64(slopes, i, addLanes(f64x2.mul(pull, slope)));
    spread(at(adjoint, node), 2, t, pull);
  }
  return squares / 2;
}
