import type { Plan, Progress } from '../core/plan.ts';
import { addScaled, dot } from './vectors.ts';

/** Gives the value at a point and writes the gradient. `Infinity` marks a point as out of bounds. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

export interface SearchLimits {
  /** The search has converged when its last `patience` steps gained less than this each, on average. */
  tolerance: number;
  /** 1 by default. */
  patience?: number;
  maxIterations: number;
  /** The longest step. 1 by default. */
  maxStep?: number;
  /** Multiplies a vector, in place, by a positive-definite guess at the inverse Hessian. */
  precondition?(vector: Float64Array): void;
  /** What is reported after so many steps. Default: nothing. */
  progress?(steps: number): Progress;
}

export interface Minimum {
  point: Float64Array;
  value: number;
  converged: boolean;
}

interface Probe {
  point: Float64Array;
  value: number;
  gradient: Float64Array;
}

/** A step, the change that it made in the gradient, and their product. */
interface Secant {
  step: Float64Array;
  change: Float64Array;
  curvature: number;
}

/** Nocedal and Wright (Numerical Optimization, section 7.2) advise from 3 to 20 pairs. */
const MEMORY = 12;
/** The evaluations in one line search, as in L-BFGS-B. */
const MOST_PROBES = 20;
/** Wolfe's conditions c₁ and c₂, with the usual values for quasi-Newton methods (the same book, section 3.1). */
const ENOUGH_FALL = 1e-4;
const FLAT_ENOUGH = 0.9;
/** A step is shortened no further once it promises less than this share of the tolerance. */
const NOT_WORTH_IT = 0.01;

/** Minimises a smooth function by limited-memory BFGS. */
export function* minimiseLbfgs(
  objective: Objective,
  start: Float64Array,
  { tolerance, patience = 1, maxIterations, maxStep = 1, precondition, progress }: SearchLimits,
): Plan<Minimum> {
  let here = probe(objective, start);
  const values = [here.value];
  const history: Secant[] = [];
  while (values.length <= maxIterations && Number.isFinite(here.value)) {
    const next = searchLine(
      objective,
      here,
      descent(here.gradient, history, precondition),
      maxStep,
      tolerance,
    );
    if (!next) {
      if (history.length === 0) return { ...here, converged: true };
      history.length = 0;
      continue;
    }
    const step = addScaled(next.point.slice(), -1, here.point);
    const change = addScaled(next.gradient.slice(), -1, here.gradient);
    const curvature = dot(step, change);
    if (curvature > 0 && history.push({ step, change, curvature }) > MEMORY) history.shift();
    here = next;
    const gain = (values.at(-patience) ?? Infinity) - here.value;
    if (gain < patience * tolerance) return { ...here, converged: true };
    values.push(here.value);
    if (progress) yield progress(values.length - 1);
  }
  return { ...here, converged: false };
}

function probe(objective: Objective, point: Float64Array): Probe {
  const gradient = new Float64Array(point.length);
  return { point, gradient, value: objective(point, gradient) };
}

/** The quasi-Newton step, by the two-loop recursion. */
function descent(gradient: Float64Array, history: Secant[], precondition: SearchLimits['precondition']) {
  const direction = addScaled(new Float64Array(gradient.length), -1, gradient);
  const shares = history.toReversed().map(({ step, change, curvature }) => {
    const share = dot(step, direction) / curvature;
    addScaled(direction, -share, change);
    return share;
  });
  precondition?.(direction);
  const last = history.at(-1);
  if (last) {
    const scaled = last.change.slice();
    precondition?.(scaled);
    addScaled(direction, last.curvature / dot(last.change, scaled) - 1, direction);
  }
  for (const { step, change, curvature } of history) {
    addScaled(direction, (shares.pop() as number) - dot(change, direction) / curvature, step);
  }
  return direction;
}

/** A lower point along the direction, if there is one. */
function searchLine(
  objective: Objective,
  from: Probe,
  direction: Float64Array,
  maxStep: number,
  tolerance: number,
) {
  const slope = dot(from.gradient, direction);
  const longest = maxStep / Math.sqrt(dot(direction, direction));
  let length = Math.min(1, longest);
  let shortened = false;
  let best: Probe | undefined;
  for (let tries = 0; tries < MOST_PROBES && slope < 0; tries++) {
    const trial = probe(objective, addScaled(from.point.slice(), length, direction));
    const rise = trial.value - from.value;
    if (rise < ENOUGH_FALL * length * slope && !(best && best.value < trial.value)) {
      best = trial;
      if (shortened || length === longest || dot(trial.gradient, direction) > FLAT_ENOUGH * slope) break;
      length = Math.min(4 * length, longest);
    } else {
      if (best) break;
      // The minimum of the parabola through what is known, kept within sensible bounds.
      length *= Math.min(0.5, Math.max(0.1, 0.5 / (1 - rise / (length * slope)) || 0));
      shortened = true;
      if (-length * slope < NOT_WORTH_IT * tolerance) break;
    }
  }
  return best;
}
