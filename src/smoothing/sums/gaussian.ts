import { distinctSources } from './distinct.ts';
import { GaussianGrid } from './gaussian-grid.ts';
import { GaussianTree, marginOf } from './gaussian-tree.ts';
import { addGroup, factorsOf, JET_SIZE, type Slots } from './hermite.ts';
import type { Term, Weights } from './terms.ts';

/** A source's own term is subtracted only if the rest of the sum is at least this share of its weight. */
const LEAST_REMAINDER = 0.01;
const VALUE_SLOT: Slots = { first: 1, end: 2 };

/** Gaussian sums for one weight vector: from the grid where that is accurate, and otherwise from the tree. */
export class GaussianSums {
  readonly #x: Float64Array;
  readonly #weights: Weights;
  readonly #bandwidth: number;
  #grid: GaussianGrid | null | undefined;
  #tree: GaussianTree | undefined;
  #edgeTree: GaussianTree | undefined;

  constructor(x: Float64Array, weights: Weights, bandwidth: number) {
    this.#x = x;
    this.#weights = weights;
    this.#bandwidth = bandwidth;
  }

  /** With `firstSource`, the points are the sources from that one on, and each is left out of its own sums. */
  at(points: Float64Array, terms: readonly Term[], firstSource?: number): Float64Array[] {
    const leaveOneOut = firstSource !== undefined;
    const factors = terms.map(factorsOf);
    const slots = {
      first: terms.includes('integral') ? 0 : 1,
      end: Math.max(2, ...factors.map((f) => f.length)),
    };
    const jet = new Float64Array(JET_SIZE);
    const atZero = new Float64Array(JET_SIZE);
    addGroup(atZero, slots, 0, 1, Float64Array.of(1), 0, 1);
    const sums = terms.map(() => new Float64Array(points.length));
    const grid = this.#getGrid();
    for (let i = 0; i < points.length; i++) {
      const t = points[i];
      // The weight at t itself that the jet still lacks.
      let tied = leaveOneOut ? -(this.#weights ? this.#weights[firstSource + i] : 1) : 0;
      if (Number.isNaN(t)) jet.fill(Number.NaN);
      else if (
        !grid?.evaluate(t, jet, slots) ||
        Math.abs(jet[1] + tied * atZero[1]) < LEAST_REMAINDER * Math.abs(tied)
      ) {
        const tree = this.#treeFor(t);
        tree.evaluate(t, jet, slots, leaveOneOut, false);
        tied += tree.tied;
      }
      for (let term = 0; term < terms.length; term++) {
        const own = factors[term];
        let sum = 0;
        for (let slot = slots.first; slot < own.length; slot++)
          sum += own[slot] * (jet[slot] + tied * atZero[slot]);
        sums[term][i] = sum;
      }
    }
    return sums;
  }

  logAt(points: Float64Array): Float64Array {
    const jet = new Float64Array(JET_SIZE);
    const grid = this.#getGrid();
    return points.map((t) => {
      if (Number.isNaN(t)) return t;
      const scale = grid?.evaluate(t, jet, VALUE_SLOT)
        ? 0
        : this.#treeFor(t).evaluate(t, jet, VALUE_SLOT, false, true);
      return Math.log(jet[1]) - scale;
    });
  }

  #getGrid(): GaussianGrid | null {
    if (this.#grid === undefined)
      this.#grid = GaussianGrid.build(this.#x, this.#weights, this.#bandwidth) ?? null;
    return this.#grid;
  }

  /** Points near a gap, which are nearly all that the grid fails, need no sort of the sources far from one. */
  #treeFor(t: number): GaussianTree {
    const grid = this.#getGrid();
    if (!grid?.nearGap(t)) {
      this.#tree ??= new GaussianTree(distinctSources(this.#x, this.#weights), this.#bandwidth);
      return this.#tree;
    }
    if (!this.#edgeTree) {
      const edges = grid.edgesOf(this.#x, this.#weights, Math.sqrt(marginOf(this.#weights, this.#x.length)));
      this.#edgeTree = new GaussianTree(distinctSources(edges.values, edges.weights), this.#bandwidth);
    }
    return this.#edgeTree;
  }
}
