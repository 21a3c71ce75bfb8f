import { toDigits } from '../../core/errors.ts';
import type { Plan } from '../../core/plan.ts';
import { stackTables } from '../../schema/gather.ts';
import { SCORE_LABELS } from '../../workflow/scoring.ts';
import { type KdiTuning, planKdiTuning } from '../../workflow/tune-kdi.ts';
import type { Drawn, ScaleOptions } from './options.ts';

/** Chooses alpha and spread by cross-validation. */
export function* planAlpha(
  parts: readonly Drawn[],
  options: ScaleOptions,
): Plan<{ tuning: KdiTuning; reason: string; rows: number }> {
  const { spread, kernel, distribution, outside, seed } = options;
  const data = stackTables(parts.map((part) => part.data));
  const target = parts.flatMap((part) => part.target);
  const tuning = yield* planKdiTuning(data, target, { spread, kernel, output: distribution, outside, seed });
  const [best, minMax, quantile] = [tuning.best, tuning.minMax, tuning.quantile].map(({ score }) =>
    toDigits(score),
  );
  const reason =
    `Chose alpha: ${tuning.alpha} and spread: '${tuning.spread}', by cross-validating ${tuning.method} on ${data.rowCount} rows. ` +
    `${SCORE_LABELS[tuning.score]}: ${best}, against ${minMax} for min-max scaling and ${quantile} for quantiles.`;
  return { tuning, reason, rows: data.rowCount };
}
