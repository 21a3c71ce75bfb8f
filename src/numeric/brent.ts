const GOLDEN = (3 - Math.sqrt(5)) / 2;
const MOST_STEPS = 200;

/** Where a function is least, and its value there. */
export interface Minimum {
  at: number;
  value: number;
}

/**
 * A local minimum of `f` strictly between `low` and `high`, to within `tolerance` in the units of the
 * argument. Parabolic steps, with golden sections where those fail.
 *
 * @see Brent, "Algorithms for Minimization without Derivatives", 1973, chapter 5
 */
export function minimise(
  f: (at: number) => number,
  low: number,
  high: number,
  tolerance = 1e-8 * (high - low),
): Minimum {
  const probe = (at: number) => ({ at, value: f(at) });
  let best = probe(low + GOLDEN * (high - low));
  let [second, third] = [best, best];
  let [step, earlierStep] = [0, 0];
  for (let count = 0; count < MOST_STEPS; count++) {
    const least = tolerance / 2 + Number.EPSILON * Math.abs(best.at);
    if (Math.max(best.at - low, high - best.at) <= 2 * least) break;
    const longerSide = (best.at < (low + high) / 2 ? high : low) - best.at;
    const jump = toVertex(best, second, third);
    const inside = best.at + jump > low && best.at + jump < high;
    if (inside && Math.abs(jump) < Math.abs(earlierStep) / 2) {
      const nearEnd = Math.min(best.at + jump - low, high - best.at - jump) < 2 * least;
      [earlierStep, step] = [step, nearEnd ? Math.sign(longerSide) * least : jump];
    } else [earlierStep, step] = [longerSide, GOLDEN * longerSide];

    const next = probe(best.at + (step < 0 ? Math.min(step, -least) : Math.max(step, least)));
    const improved = next.value <= best.value;
    const [winner, loser] = improved ? [next, best] : [best, next];
    if (loser.at < winner.at) low = loser.at;
    else high = loser.at;
    if (improved || next.value <= second.value || second === best) [second, third] = [loser, second];
    else if (next.value <= third.value || third === best || third === second) third = next;
    best = winner;
  }
  return best;
}

/** The step from `a` to the vertex of the parabola through three points; not finite if there is none. */
function toVertex(a: Minimum, b: Minimum, c: Minimum): number {
  const [toB, toC] = [b.at - a.at, c.at - a.at];
  const [r, q] = [toB * (c.value - a.value), toC * (b.value - a.value)];
  return (toC * q - toB * r) / (2 * (q - r));
}

/**
 * A zero of `f` between `low` and `high`, to within `tolerance` in the units of the argument. If `f` has
 * one sign at both ends, gives the end where it is nearer zero.
 *
 * @see Brent, "Algorithms for Minimization without Derivatives", 1973, chapter 4
 */
export function findRoot(
  f: (at: number) => number,
  low: number,
  high: number,
  tolerance = Number.EPSILON * Math.abs(high - low),
): number {
  // b is the best guess, a the one before it, and the zero lies between b and c.
  let [a, b, fa, fb] = [low, high, f(low), f(high)];
  if (Math.sign(fa) === Math.sign(fb)) return Math.abs(fa) <= Math.abs(fb) ? a : b;
  let [c, fc, step, earlierStep] = [a, fa, b - a, b - a];
  for (let count = 0; count < MOST_STEPS; count++) {
    if (Math.abs(fc) < Math.abs(fb)) [a, fa, b, fb, c, fc] = [b, fb, c, fc, b, fb];
    const least = tolerance / 2 + Number.EPSILON * Math.abs(b);
    const half = (c - b) / 2;
    if (fb === 0 || Math.abs(half) <= least) break;
    // The secant, or inverse quadratic interpolation once there are three points.
    const towardsA = (a - b) * (fb / (fb - fa));
    const jump =
      a === c ? towardsA : towardsA * (fc / (fc - fa)) + (c - b) * (fb / (fb - fc)) * (fa / (fa - fc));
    const safe = jump / half >= 0 && jump / half < 1.5 && Math.abs(jump) < Math.abs(earlierStep) / 2;
    [earlierStep, step] = safe && Math.abs(earlierStep) >= least ? [step, jump] : [half, half];
    [a, fa] = [b, fb];
    b += Math.abs(step) > least ? step : Math.sign(half) * least;
    fb = f(b);
    if (Math.sign(fb) === Math.sign(fc)) [c, fc, step, earlierStep] = [a, fa, b - a, b - a];
  }
  return b;
}
