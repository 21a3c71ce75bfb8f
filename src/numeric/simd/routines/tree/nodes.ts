// The layout of a k-d tree, and the measurements that every walk over it makes.
import { addLanes, F64s, getI32, I32s, mulAdd } from '../shared/arrays';

/** The most points in a leaf. No leaf but the root has under a quarter as many. */
export const LEAF: i32 = 32;

/** A run of points. In memory it is followed by its lows, highs and centroid, and then by its left child. */
@unmanaged
export class Node {
  start: i32;
  end: i32;
  /** The address of the right child; 0 in a leaf. */
  right: usize;
  /** How many of its points a walk may still take. */
  open: i32;
  weight: f64;
}

const NODE_FIELDS: usize = 32;

/** Bytes in a point, which has an even number of coordinates. */
export let stride: usize = 0;
export let root: usize = 0;
/** These four are in the tree's order. */
export let points: F64s = 0;
export let weights: F64s = 0;
export let rows: I32s = 0;
export let marks: I32s = 0;
/** What `measure` writes. */
export let squares: F64s = 0;
/** Σ weight × (point − query), as `pull` adds it up. */
let drift: F64s = 0;
let pulled: f64 = 0;

/** Turns to the tree whose addresses are in `header`. */
export function enter(header: I32s): void {
  root = getI32(header, 0);
  points = getI32(header, 1);
  weights = getI32(header, 2);
  rows = getI32(header, 3);
  marks = getI32(header, 4);
  squares = getI32(header, 5);
  drift = getI32(header, 6);
  stride = getI32(header, 7);
}

export function nodeAt(address: usize): Node {
  return changetype<Node>(address);
}

export function lowsOf(node: Node): F64s {
  return changetype<usize>(node) + NODE_FIELDS;
}

export function centroidOf(node: Node): F64s {
  return lowsOf(node) + 2 * stride;
}

/** The address of a node's weight. */
export function weightOf(node: Node): F64s {
  return changetype<usize>(node) + offsetof<Node>('weight');
}

export function leftOf(node: Node): Node {
  return nodeAt(lowsOf(node) + 3 * stride);
}

export function pointAt(position: i32): F64s {
  return points + (position as usize) * stride;
}

function addSquare(difference: v128, sum: v128): v128 {
  return mulAdd(difference, difference, sum);
}

export function squareTo(point: F64s, query: F64s): f64 {
  let sum = f64x2.splat(0);
  for (let offset: usize = 0; offset < stride; offset += 16) {
    sum = addSquare(f64x2.sub(v128.load(query + offset), v128.load(point + offset)), sum);
  }
  return addLanes(sum);
}

/** The squared distance to the nearest part of a node's box. */
export function nearSquare(node: Node, query: F64s): f64 {
  let sum = f64x2.splat(0);
  let offset: usize = 0;
  do {
    const pair = v128.load(query + offset);
    const low = lowsOf(node) + offset;
    sum = addSquare(
      f64x2.sub(pair, f64x2.pmin(f64x2.pmax(pair, v128.load(low)), v128.load(low + stride))),
      sum,
    );
    offset += 16;
  } while (offset < stride);
  return addLanes(sum);
}

/** The squared distance to the farthest corner of a node's box. */
export function farSquare(node: Node, query: F64s): f64 {
  let sum = f64x2.splat(0);
  let offset: usize = 0;
  do {
    const pair = v128.load(query + offset);
    const low = lowsOf(node) + offset;
    sum = addSquare(
      f64x2.pmax(f64x2.sub(pair, v128.load(low)), f64x2.sub(v128.load(low + stride), pair)),
      sum,
    );
    offset += 16;
  } while (offset < stride);
  return addLanes(sum);
}

/** The squared distance between the nearest parts of two boxes, or else between their farthest. */
export function boxSquare(a: Node, b: Node, farthest: bool): f64 {
  const from = farthest ? stride : 0;
  const to = stride - from;
  let sum = f64x2.splat(0);
  for (let offset: usize = 0; offset < stride; offset += 16) {
    const ahead = f64x2.sub(v128.load(lowsOf(a) + from + offset), v128.load(lowsOf(b) + to + offset));
    const behind = f64x2.sub(v128.load(lowsOf(b) + from + offset), v128.load(lowsOf(a) + to + offset));
    sum = addSquare(f64x2.pmax(f64x2.pmax(ahead, behind), f64x2.splat(0)), sum);
  }
  return addLanes(sum);
}

function laneSums(a: v128, b: v128): v128 {
  return f64x2.add(v128.shuffle<f64>(a, b, 0, 2), v128.shuffle<f64>(a, b, 1, 3));
}

/** Bytes of a wide point that are measured before a look at whether it is already out of reach. */
const STRETCH: usize = 512;

/**
 * Writes the squared distances to a run of points, four at a time, so it reads up to three points more.
 * Of one that is past `limit`, it may write only a part that is past it too.
 */
export function measure(first: F64s, count: i32, query: F64s, limit: f64): void {
  const step = stride;
  const end = first + (count as usize) * step;
  for (let four = first, out = squares; four < end; four += 4 * step, out += 32) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    let point = four;
    let from = query;
    do {
      const stop = min(from + STRETCH, query + step);
      do {
        const pair = v128.load(from);
        a = addSquare(f64x2.sub(pair, v128.load(point)), a);
        b = addSquare(f64x2.sub(pair, v128.load(point + step)), b);
        c = addSquare(f64x2.sub(pair, v128.load(point + 2 * step)), c);
        d = addSquare(f64x2.sub(pair, v128.load(point + 3 * step)), d);
        point += 16;
        from += 16;
      } while (from < stop);
    } while (
      from < query + step &&
      v128.any_true(f64x2.le(f64x2.pmin(laneSums(a, b), laneSums(c, d)), f64x2.splat(limit)))
    );
    v128.store(out, laneSums(a, b));
    v128.store(out + 16, laneSums(c, d));
  }
}

/** Adds a run of points to a weighted mean. The sum is kept about the query, so an offset costs no digits. */
export function pull(first: F64s, count: i32, shares: F64s, query: F64s): void {
  const step = stride;
  const end = shares + (count as usize) * 8;
  let total: f64 = 0;
  for (let share = shares; share < end; share += 8) total += load<f64>(share);
  if (total === 0) return;
  pulled += total;
  for (let offset: usize = 0; offset < step; offset += 16) {
    const origin = v128.load(query + offset);
    let sum = v128.load(drift + offset);
    for (let share = shares, point = first + offset; share < end; share += 8, point += step) {
      sum = mulAdd(f64x2.sub(v128.load(point), origin), v128.load64_splat(share), sum);
    }
    v128.store(drift + offset, sum);
  }
}

/** Writes the mean of what was pulled, or the query if nothing was. Gives its weight, and starts afresh. */
export function settle(query: F64s, mean: F64s): f64 {
  const weight = pulled;
  for (let offset: usize = 0; offset < stride; offset += 8) {
    store<f64>(
      mean + offset,
      load<f64>(query + offset) + (weight > 0 ? load<f64>(drift + offset) / weight : 0),
    );
    store<f64>(drift + offset, 0);
  }
  pulled = 0;
  return weight;
}
