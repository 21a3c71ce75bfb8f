import { median, quantiles } from '../../numeric/quantile.ts';
import { dot, mean } from '../../numeric/vectors.ts';

/**
 * A regression loss. Any loss is fitted by the least-squares smoother, which is given the current fit plus
 * a Newton step of that loss in place of the target.
 *
 * @see The pseudo data of Oh, Nychka and Lee
 */
export interface Loss {
  /** The constant that fits some residuals best. */
  centre(residuals: Float64Array): number;
  /** The step towards each row. */
  steps(residuals: Float64Array): Float64Array;
  /** The mean loss, in the residuals' units squared. */
  score(residuals: Float64Array): number;
  /** Each row's part in that: their mean is the score. */
  byRow(residuals: Float64Array): Float64Array;
}

export const LOSSES = ['squared', 'huber', 'quantile'] as const;
export type LossName = (typeof LOSSES)[number];

export function lossOf(name: LossName, quantile: number): Loss {
  if (name === 'squared') {
    return {
      centre: mean,
      steps: (residuals) => residuals,
      score: (residuals) => dot(residuals, residuals) / residuals.length,
      byRow: (residuals) => residuals.map((residual) => residual ** 2),
    };
  }
  const level = name === 'huber' ? 0.5 : quantile;
  // Huber's loss is square out to 1.345 standard deviations, which holds 82% of normal errors. The quantile
  // loss has its corner rounded over a band that holds few enough rows to keep the quantile in place.
  const inside = name === 'huber' ? 0.82 : 0.8 * Math.min(level, 1 - level);
  const steps = (residuals: Float64Array) => {
    const sizes = residuals.map(Math.abs);
    const band = Math.max(quantiles(sizes, [inside])[0], 0.01 * median(sizes)) || mean(sizes);
    return residuals.map(
      (residual) => (Math.max(-band, Math.min(band, residual)) + (2 * level - 1) * band) / Math.sqrt(inside),
    );
  };
  const pinball = (residuals: Float64Array) =>
    residuals.map((residual) => residual * (level - +(residual < 0)));
  return {
    steps,
    centre: (residuals) => quantiles(residuals, [level])[0],
    score: (residuals) => mean(pinball(residuals)) ** 2,
    byRow(residuals) {
      const losses = pinball(residuals);
      const unit = mean(losses);
      return losses.map((loss) => loss * unit);
    },
  };
}
