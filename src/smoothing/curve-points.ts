import { extentOf } from '../numeric/moments.ts';
import type { Interval } from './density/input.ts';
import { pointsNearData } from './density/near-data.ts';
import type { DensityModel } from './density.ts';
import { evenPoints, hull, paddedExtent } from './grid-axis.ts';
import { kernelReach } from './kernels.ts';
import { compressTails, expandTails } from './smoother/tails.ts';
import type { SmootherModel } from './smoother.ts';
import { distinctSources } from './sums/distinct.ts';

export type CurveModel = DensityModel | SmootherModel;

/** As in R's `density`. */
const USUAL_SIZE = 512;
/** More even points than a screen is wide show nothing more, so finer curves get points only near their data. */
const MOST_EVEN = 4096;
/** With so many points a bandwidth, one is within 6% of a lone kernel's peak. */
const PER_BANDWIDTH = 1.5;
/** The most points of all the curves together. */
const MOST_POINTS = 1_000_000;

/** The area of a warped density that its span may leave out on either side: about that of three bandwidths. */
const TAIL = 0.0005;

/** The least interval that shows all of some curves: their data and, for a density, its tails. */
export function spanOf(models: readonly CurveModel[]): Interval {
  const spans = models.map((model): Interval => {
    const [min, max] = model.extent;
    if (model.kind === 'smoother') return model.extent;
    if (model.period) return model.bounds;
    if (model.warp === 'none') return paddedExtent({ min, max }, model.bandwidth, model.bounds);
    const [low, high] = model.quantile([TAIL, 1 - TAIL]);
    return [Math.min(min, low), Math.max(max, high)];
  });
  return hull(spans);
}

const isWarped = (model: CurveModel): model is DensityModel =>
  model.kind === 'density' && model.warp !== 'none';

/** A curve's bandwidth in data units at some places; by default, where it is about the least. */
export function widthsOf(model: CurveModel, at?: Float64Array): Float64Array {
  if (!isWarped(model)) return (at ?? Float64Array.of(0)).map(() => model.bandwidth);
  return model.estimate.widths(at ?? model.estimate.pointsNear(0.5, 0.01));
}

export const leastWidthOf = (model: CurveModel) => extentOf(widthsOf(model)).min;

/**
 * Ascending points through which straight lines follow each of some curves. They are equally spaced if a few
 * thousand will do. Otherwise, as with a far outlier or a long tail, they gather near the data. If
 * even that takes too many, they are equally spaced, and `onCoarse` is told how many there are.
 */
export function pointsAlong(
  models: readonly CurveModel[],
  extent: Interval,
  onCoarse?: (size: number) => void,
): Float64Array {
  const [low, high] = extent;
  if (low === high) return Float64Array.of(low);
  const needed = (model: CurveModel) => Math.ceil((PER_BANDWIDTH * (high - low)) / leastWidthOf(model)) + 1;
  const size = Math.max(USUAL_SIZE, ...models.map(needed));
  if (size <= (models.some(isWarped) ? USUAL_SIZE : MOST_EVEN)) return evenPoints(extent, size);
  const points = [...evenPoints(extent, USUAL_SIZE)];
  for (const model of models.filter((each) => needed(each) > USUAL_SIZE)) {
    const more = pointsNear(model, extent).filter((x) => x > low && x < high);
    if ((points.length + more.length) * models.length > MOST_POINTS) {
      onCoarse?.(MOST_EVEN);
      return evenPoints(extent, MOST_EVEN);
    }
    for (const point of more) points.push(point);
  }
  return distinctSources(Float64Array.from(points), undefined).values;
}

/** Points near a curve's data, equally spaced on the scale that it was fitted on. */
function pointsNear(model: CurveModel, extent: Interval): Float64Array {
  const { bandwidth, kernel } = model;
  const reach = kernelReach(kernel, 1e-14);
  const near = (values: Float64Array, [low, high]: Iterable<number>) =>
    pointsNearData({ values, bandwidth, bounds: [low, high] }, PER_BANDWIDTH, reach);
  if (model.kind === 'smoother') {
    const { x, tails } = model.toState();
    return expandTails(near(compressTails(x, tails), compressTails(Float64Array.from(extent), tails)), tails);
  }
  // Unequal steps lose the trapezoid rule's accuracy on smooth curves, so a warp takes more.
  return model.warp === 'none'
    ? near(model.toState().values, extent)
    : model.estimate.pointsNear(6 * PER_BANDWIDTH, reach);
}
