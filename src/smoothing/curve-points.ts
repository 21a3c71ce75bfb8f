import type { Interval } from './density/input.ts';
import { pointsNearData } from './density/near-data.ts';
import type { DensityModel } from './density.ts';
import { evenPoints, paddedExtent } from './grid-axis.ts';
import { kernelReach } from './kernels.ts';
import type { SmootherModel } from './smoother.ts';
import { distinctSources } from './sums/distinct.ts';

export type CurveModel = DensityModel | SmootherModel;

/** In milliseconds, as dates are. People read and give lengths of time in days. */
export const DAY = 86_400_000;

const USUAL_SIZE = 512;
const MOST_EVEN = 4096;
const PER_BANDWIDTH = 1.5;
/** The most points of all the curves together. */
const MOST_POINTS = 1_000_000;

/** The least interval that shows all of some curves: their data and, for a density, its tails. */
export function spanOf(models: readonly CurveModel[]): Interval {
  const spans = models.map((model) => {
    const [min, max] = model.extent;
    return model.kind === 'density'
      ? paddedExtent({ min, max }, model.bandwidth, model.bounds)
      : model.extent;
  });
  return [Math.min(...spans.map(([low]) => low)), Math.max(...spans.map(([, high]) => high))];
}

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
  const needed = (model: CurveModel) => Math.ceil((PER_BANDWIDTH * (high - low)) / model.bandwidth) + 1;
  const size = Math.max(USUAL_SIZE, ...models.map(needed));
  if (size <= MOST_EVEN) return evenPoints(extent, size);
  const points = [...evenPoints(extent, USUAL_SIZE)];
  for (const model of models.filter((each) => needed(each) > USUAL_SIZE)) {
    const { bandwidth, kernel } = model;
    const values = model.kind === 'density' ? model.toState().values : model.toState().x;
    const reach = kernelReach(kernel, 1e-14);
    const more = pointsNearData({ values, bandwidth, bounds: extent }, PER_BANDWIDTH, reach);
    if ((points.length + more.length) * models.length > MOST_POINTS) {
      onCoarse?.(MOST_EVEN);
      return evenPoints(extent, MOST_EVEN);
    }
    for (const point of more) points.push(point);
  }
  return distinctSources(Float64Array.from(points), undefined).values;
}
