import { gather } from '../../core/table.ts';
import { Locator } from '../../numeric/locator.ts';
import type { DensityCurve } from './curve.ts';
import { pointsNearData } from './near-data.ts';

/** Enough to halve any bracket down to the tolerance. */
const MOST_STEPS = 200;
/** After a Newton step this small, in bandwidths and in log probability, the error is of the order of its square. */
const NEAR = 1e-6;

/** The inverse of a curve's distribution function: a table brackets each quantile, and Newton's method finds it. */
export function quantileFunction(curve: DensityCurve): (probabilities: Float64Array) => Float64Array {
  const { bounds, bandwidth } = curve.state;
  const near = pointsNearData(curve.state, 4, 2);
  // A thousand bandwidths out, every kernel's tail is below the least number.
  const first = Math.max(bounds[0], near[0] - 1000 * bandwidth);
  const last = Math.min(bounds[1], near[near.length - 1] + 1000 * bandwidth);
  const knots = Float64Array.from([first, ...near, last]);
  const levels = curve.cdf(knots);
  for (let i = 1; i < levels.length; i++) levels[i] = Math.max(levels[i], levels[i - 1]);
  const locator = new Locator(levels);

  return (probabilities) => {
    const [found, lows, highs] = [0, 1, 2].map(() => new Float64Array(probabilities.length));
    let open: number[] = [];
    for (let i = 0; i < probabilities.length; i++) {
      const probability = probabilities[i];
      if (!(probability > 0 && probability < 1)) {
        found[i] = bounds[probability] ?? Number.NaN;
        continue;
      }
      const above = Math.min(Math.max(1, locator.countUpTo(probability)), knots.length - 1);
      const share = (probability - levels[above - 1]) / (levels[above] - levels[above - 1]);
      lows[i] = knots[above - 1];
      highs[i] = knots[above];
      found[i] = lows[i] + (highs[i] - lows[i]) * (Math.min(1, Math.max(0, share)) || 0);
      open.push(i);
    }
    for (let step = 0; step < MOST_STEPS && open.length > 0; step++) {
      const at = gather(found, open);
      const [reached, slopes] = [curve.cdf(at), curve.pdf(at)];
      open = open.filter((i, k) => {
        if (reached[k] === probabilities[i]) return false;
        (reached[k] < probabilities[i] ? lows : highs)[i] = at[k];
        // On the logarithm of the nearer tail, the steps stay long however far out they start.
        const lower = probabilities[i] < 0.5;
        const tail = lower ? reached[k] : 1 - reached[k];
        const shortfall = Math.log((lower ? probabilities[i] : 1 - probabilities[i]) / tail);
        const jump = (shortfall * tail) / slopes[k];
        const next = at[k] + (lower ? jump : -jump);
        const inside = next >= lows[i] && next <= highs[i];
        found[i] = inside ? next : lows[i] + (highs[i] - lows[i]) / 2;
        return (
          !(inside && Math.max(Math.abs(shortfall), Math.abs(jump) / bandwidth) < NEAR) &&
          Math.abs(found[i] - at[k]) > 1e-15 * bandwidth
        );
      });
    }
    return found;
  };
}
