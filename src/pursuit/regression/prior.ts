import { crossColumns } from '../../numeric/products.ts';
import { choose } from '../../numeric/selection.ts';
import { affine } from '../../numeric/standardize.ts';
import { dot, mean } from '../../numeric/vectors.ts';

/** The usual precision is this many times that at which uncorrelated columns give a projection of variance 1. Empirical. */
const SHRINKAGE = 2;
/** It is lowered only if the estimate from the data is below this share of that. Empirical. */
const PLAINLY_LESS = 0.1;
/** Ratios of a weight's variance to the noise's, times the rows. */
const RATIOS = Array.from({ length: 30 }, (_, k) => 10 ** (k / 2 - 2));

/**
 * The precision of a normal prior on each standardised column's weight in a direction. As a rule weights need not
 * cancel each other. In a spectrum they must, and are huge: ridge regression by empirical Bayes shows that.
 */
export function priorOf(
  {
    columns,
    scores,
    deviations,
  }: Record<'columns' | 'scores', readonly Float64Array[]> & { deviations: Float64Array },
  target: Float64Array,
): { precision: number; cancels: boolean } {
  const rows = target.length;
  const centred = affine(target, mean(target), 1);
  const total = dot(centred, centred);
  const squares = crossColumns(scores, [centred]).map((product) => product ** 2 / rows);
  const { precision } = choose(
    RATIOS,
    (ratio) => {
      const kept = deviations.map((deviation) => 1 - 1 / (1 + ratio * deviation ** 2));
      const noise =
        Math.max(
          kept.reduce((left, share, k) => left - share * squares[k], total),
          1e-12 * total,
        ) / rows;
      const signal = kept.reduce((sum, share, k) => sum + share * (share * squares[k] + noise), 0);
      const deviance = kept.reduce((sum, share) => sum - Math.log(1 - share), (rows - 1) * Math.log(noise));
      return { loss: deviance, precision: signal / (ratio * noise) };
    },
    { margin: 0, patience: Infinity },
  );
  const cancels = precision < PLAINLY_LESS * columns.length;
  return { precision: SHRINKAGE * (cancels ? precision : columns.length), cancels };
}
