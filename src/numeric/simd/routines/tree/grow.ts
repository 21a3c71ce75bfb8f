import { getF64, getI32, setF64, setI32 } from '../shared/arrays';
import {
  centroidOf,
  LEAF,
  leftOf,
  lowsOf,
  Node,
  nodeAt,
  pointAt,
  pull,
  rows,
  settle,
  stride,
  weightOf,
  weights,
} from './nodes';

function swap(i: i32, j: i32): void {
  for (let offset: usize = 0; offset < stride; offset += 16) {
    const pair = v128.load(pointAt(i) + offset);
    v128.store(pointAt(i) + offset, v128.load(pointAt(j) + offset));
    v128.store(pointAt(j) + offset, pair);
  }
  const row = getI32(rows, i);
  setI32(rows, i, getI32(rows, j));
  setI32(rows, j, row);
  const weight = getF64(weights, i);
  setF64(weights, i, getF64(weights, j));
  setF64(weights, j, weight);
}

/**
 * Parts a run at `pivot` along an axis, and gives where the second part starts. A lopsided cut is moved
 * inwards by quickselect, which bounds the tree's depth and size for any data.
 */
function part(start: i32, end: i32, axis: i32, pivot: f64): i32 {
  const margin = max(LEAF / 4, (end - start) >> 4);
  const least = start + margin;
  const most = end - margin;
  while (true) {
    let i = start;
    let j = end - 1;
    while (i <= j) {
      while (getF64(pointAt(i), axis) < pivot) i++;
      while (getF64(pointAt(j), axis) > pivot) j--;
      if (i <= j) swap(i++, j--);
    }
    if (j >= most) end = j + 1;
    else if (i < least) start = i;
    else return min(i, most);
    pivot = getF64(pointAt((start + end) >> 1), axis);
  }
}

/** Builds the subtree of a run, halving the longest side of each box. Gives the address that follows it. */
export function grow(node: Node, start: i32, end: i32): usize {
  const lows = lowsOf(node);
  const highs = lows + stride;
  node.start = start;
  node.end = end;
  node.right = 0;
  memory.copy(lows, pointAt(start), stride);
  memory.copy(highs, lows, stride);
  for (let i = start; i < end; i++) {
    for (let offset: usize = 0; offset < stride; offset += 16) {
      const pair = v128.load(pointAt(i) + offset);
      v128.store(lows + offset, f64x2.pmin(v128.load(lows + offset), pair));
      v128.store(highs + offset, f64x2.pmax(v128.load(highs + offset), pair));
    }
  }
  const left = leftOf(node);
  let next = changetype<usize>(left);
  if (end - start > LEAF) {
    let axis = 0;
    for (let j = 1; j < ((stride >> 3) as i32); j++) {
      if (getF64(highs, j) - getF64(lows, j) > getF64(highs, axis) - getF64(lows, axis)) axis = j;
    }
    const low = getF64(lows, axis);
    const high = getF64(highs, axis);
    const middle = part(start, end, axis, min(low + (high - low) / 2, high));
    node.right = grow(left, start, middle);
    const right = nodeAt(node.right);
    next = grow(right, middle, end);
    pull(centroidOf(left), 1, weightOf(left), lows);
    pull(centroidOf(right), 1, weightOf(right), lows);
  } else {
    pull(pointAt(start), end - start, weights + start * 8, lows);
  }
  node.weight = settle(lows, centroidOf(node));
  return next;
}
