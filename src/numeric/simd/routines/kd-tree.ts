// Walks over a k-d tree. `reach` is always a squared radius, and includes its edge.
// @noinline: these walks are recursive, and inlining only unrolls them.
import { F64s, getF64, getI32, getPair, I32s, setF64, setI32, setPair } from './shared/arrays';
import { exp } from './shared/exp';
import { grow } from './tree/grow';
import {
  boxSquare,
  centroidOf,
  enter,
  farSquare,
  leftOf,
  lowsOf,
  marks,
  measure,
  Node,
  nearSquare,
  nodeAt,
  pointAt,
  pull,
  root,
  settle,
  squares,
  squareTo,
  stride,
  weightOf,
  weights,
} from './tree/nodes';

/** Marks of points that no walk takes, of those with no group yet, and of excluded ones with no neighbour. */
const EXCLUDED: i32 = -1;
const OPEN: i32 = -2;
const ALONE: i32 = -3;

let query: F64s = 0;
let limit: f64 = 0;
/** Positions that a walk has found, and how many. */
let found: I32s = 0;
let foundCount: i32 = 0;

/** Orders the points and builds the nodes. */
export function build(tree: I32s, count: i32): void {
  enter(tree);
  grow(nodeAt(root), 0, count);
}

function isIncluded(position: i32): bool {
  return getI32(marks, position) !== EXCLUDED && getI32(marks, position) !== ALONE;
}

function tally(node: Node): i32 {
  let open = 0;
  if (node.right) open = tally(leftOf(node)) + tally(nodeAt(node.right));
  else for (let i = node.start; i < node.end; i++) open += isIncluded(i) as i32;
  node.open = open;
  return open;
}

/** Lets walks take every point that is not marked as excluded. */
export function reopen(tree: I32s): void {
  enter(tree);
  tally(nodeAt(root));
}

function holds(node: Node, position: i32): bool {
  return ((position - node.start) as u32) < ((node.end - node.start) as u32);
}

/** Takes the weight within reach of a point off `need`, nearest nodes first, until none is left. */
function lacking(node: Node, position: i32, need: f64): f64 {
  if (!holds(node, position) && nearSquare(node, query) > limit) return need;
  if (farSquare(node, query) <= limit) return need - node.weight;
  if (!node.right) {
    measure(pointAt(node.start), node.end - node.start, query, limit);
    for (let i = node.start; i < node.end; i++) {
      need -= getF64(weights, i) * ((getF64(squares, i - node.start) <= limit) as i32 as f64);
    }
    return need;
  }
  const left = leftOf(node);
  const right = nodeAt(node.right);
  need = lacking(position < left.end ? left : right, position, need);
  return need > 0 ? lacking(position < left.end ? right : left, position, need) : need;
}

/** The weight within reach of all the points of a box, and of any, as `bracket` adds them up. */
let surely: f64 = 0;
let possibly: f64 = 0;

function bracket(node: Node, box: Node, need: f64): void {
  if (surely >= need || boxSquare(node, box, false) > limit) return;
  const inside = boxSquare(node, box, true) <= limit;
  if (inside || !node.right || node.end - node.start <= box.end - box.start) {
    surely += inside ? node.weight : 0;
    possibly += node.weight;
    return;
  }
  bracket(leftOf(node), box, need);
  bracket(nodeAt(node.right), box, need);
}

const UNDECIDED: i32 = 0;

/** The mark that all the points of a node share, if that can be told from its box. */
function verdictOn(node: Node, need: f64): i32 {
  const diagonal = farSquare(node, lowsOf(node));
  if (diagonal <= limit && node.weight >= need) return OPEN;
  if (4 * diagonal > limit) return UNDECIDED;
  surely = 0;
  possibly = 0;
  bracket(nodeAt(root), node, need);
  return surely >= need ? OPEN : possibly < need ? EXCLUDED : UNDECIDED;
}

function markDense(node: Node, need: f64, verdict: i32): void {
  if (verdict === UNDECIDED) verdict = verdictOn(node, need);
  if (node.right) {
    markDense(leftOf(node), need, verdict);
    markDense(nodeAt(node.right), need, verdict);
    return;
  }
  for (let i = node.start; i < node.end; i++) {
    query = pointAt(i);
    const own = getF64(weights, i);
    const short = verdict === UNDECIDED ? lacking(nodeAt(root), i, need) : 0;
    const alone = verdict === UNDECIDED && short === need - own;
    setI32(marks, i, verdict !== EXCLUDED && short <= 0 && own > 0 ? OPEN : alone ? ALONE : EXCLUDED);
  }
}

/** Opens the points that have weight of their own and at least `need` within reach, and excludes the rest. */
export function openDense(tree: I32s, reach: f64, need: f64): void {
  enter(tree);
  limit = reach;
  markDense(nodeAt(root), need, need > 0 ? UNDECIDED : OPEN);
  tally(nodeAt(root));
}

/** Gives a group the open points within reach, and adds them to `found`. */
function take(node: Node, position: i32, group: i32): void {
  if (!node.open || (!holds(node, position) && nearSquare(node, query) > limit)) return;
  if (node.right) {
    take(leftOf(node), position, group);
    take(nodeAt(node.right), position, group);
    node.open = leftOf(node).open + nodeAt(node.right).open;
    return;
  }
  // A few stragglers can keep a leaf open for long, so they are measured alone.
  if (4 * node.open > node.end - node.start)
    measure(pointAt(node.start), node.end - node.start, query, limit);
  else {
    for (let i = node.start; i < node.end; i++) {
      if (getI32(marks, i) === OPEN) setF64(squares, i - node.start, squareTo(pointAt(i), query));
    }
  }
  for (let i = node.start; i < node.end; i++) {
    if (((getI32(marks, i) === OPEN) as i32) & ((getF64(squares, i - node.start) <= limit) as i32)) {
      setI32(marks, i, group);
      setI32(found, foundCount++, i);
      node.open--;
    }
  }
}

/**
 * Gives a group the open points within reach of one point and, if it `spreads`, of those in turn. Taken
 * points leave the tree, and going depth first empties whole nodes early, so no neighbourhood is listed twice.
 */
export function claim(tree: I32s, stack: I32s, position: i32, reach: f64, group: i32, spreads: i32): void {
  enter(tree);
  limit = reach;
  found = stack;
  foundCount = 0;
  while (true) {
    query = pointAt(position);
    take(nodeAt(root), position, group);
    if (!spreads || !foundCount) return;
    position = getI32(found, --foundCount);
  }
}

/** Whether one point comes before another by their coordinates, which settles ties in any tree alike. */
function precedes(a: F64s, b: F64s, end: F64s): bool {
  for (; a < end; a += 8, b += 8) if (load<f64>(a) !== load<f64>(b)) return load<f64>(a) < load<f64>(b);
  return false;
}

/** How many points a search has taken so far, those that it has since dropped included. */
let filled: i32 = 0;

function approach(node: Node, gap: f64, best: F64s): void {
  if (!node.open || gap > limit) return;
  if (node.right) {
    const left = leftOf(node);
    const right = nodeAt(node.right);
    const leftGap = nearSquare(left, query);
    const rightGap = nearSquare(right, query);
    approach(leftGap < rightGap ? left : right, min(leftGap, rightGap), best);
    // Once one of many copies of a point is found, the others cannot do better.
    if (gap === limit && getI32(found, foundCount - 1) >= 0 && farSquare(node, query) === gap) return;
    approach(leftGap < rightGap ? right : left, max(leftGap, rightGap), best);
    return;
  }
  measure(pointAt(node.start), node.end - node.start, query, limit);
  for (let i = node.start; i < node.end; i++) {
    const square = getF64(squares, i - node.start);
    if (square > limit || !isIncluded(i)) continue;
    const last = getI32(found, foundCount - 1);
    if (square === limit && last >= 0 && !precedes(pointAt(i), pointAt(last), pointAt(i + 1))) continue;
    let slot = min(filled++, foundCount - 1);
    for (; slot > 0 && getF64(best, slot - 1) > square; slot--) {
      setF64(best, slot, getF64(best, slot - 1));
      setI32(found, slot, getI32(found, slot - 1));
    }
    setF64(best, slot, square);
    setI32(found, slot, i);
    limit = getF64(best, foundCount - 1);
  }
}

/**
 * For each of some queries, writes the positions of the `count` nearest points within reach (−1 for none)
 * and their squared distances.
 */
export function nearest(
  tree: I32s,
  queries: F64s,
  queryCount: i32,
  reach: f64,
  count: i32,
  positions: I32s,
  best: F64s,
): void {
  enter(tree);
  foundCount = count;
  for (let i = 0; i < queryCount; i++) {
    query = queries + i * stride;
    limit = reach;
    found = positions + i * count * 4;
    filled = 0;
    for (let slot = 0; slot < count; slot++) {
      setI32(found, slot, -1);
      setF64(best, i * count + slot, reach);
    }
    approach(nodeAt(root), 0, best + i * count * 8);
  }
}

/** Writes the mark of each point of a run, or for an excluded one that of the nearest other within reach. */
export function nearestMarks(tree: I32s, start: i32, end: i32, reach: f64, result: I32s, best: F64s): void {
  enter(tree);
  for (let i = start; i < end; i++, result += 4) {
    store<i32>(result, i);
    if (getI32(marks, i) === EXCLUDED) nearest(tree, pointAt(i), 1, reach, 1, result, best);
    const source = load<i32>(result);
    store<i32>(result, source < 0 ? EXCLUDED : max(EXCLUDED, getI32(marks, source)));
  }
}

/** A Gaussian window treats a node as one point if its diagonal is under a quarter of the bandwidth. */
const POINTLIKE: f64 = 1.0 / 32;

function attract(node: Node, decay: f64): void {
  if (nearSquare(node, query) > limit) return;
  const centroid = centroidOf(node);
  const whole =
    decay > 0 ? farSquare(node, lowsOf(node)) * decay <= POINTLIKE : farSquare(node, query) <= limit;
  if (!whole && node.right) {
    attract(leftOf(node), decay);
    attract(nodeAt(node.right), decay);
    return;
  }
  const count = whole ? 1 : node.end - node.start;
  const first = whole ? centroid : pointAt(node.start);
  const shares = whole ? weightOf(node) : weights + node.start * 8;
  if (whole && decay === 0) {
    pull(first, 1, shares, query);
    return;
  }
  measure(first, count, query, limit);
  for (let i = 0; i < count; i += 2) {
    const pair = getPair(squares, i);
    let share = v128.and(getPair(shares, i), f64x2.le(pair, f64x2.splat(limit)));
    if (decay > 0) share = f64x2.mul(share, exp(f64x2.mul(pair, f64x2.splat(-decay))));
    setPair(squares, i, share);
  }
  pull(first, count, squares, query);
}

/** Writes the mean of the points within reach, weighted by exp(−decay × distance²), and gives their weight. */
export function windowMean(tree: I32s, point: F64s, reach: f64, decay: f64, mean: F64s): f64 {
  enter(tree);
  query = point;
  limit = reach;
  attract(nodeAt(root), decay);
  return settle(point, mean);
}
