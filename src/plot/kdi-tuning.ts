import { dot, line, ruleY } from '@observablehq/plot';
import { toDigits } from '../core/errors.ts';
import { isLoss, SCORE_LABELS } from '../workflow/scoring.ts';
import type { KdiTuning } from '../workflow/tune-kdi.ts';
import type { Figure, Panel } from './figure.ts';
import { COLORS } from './theme.ts';

const SPREAD_COLORS = { sd: COLORS.blue, robust: COLORS.vermilion };

/**
 * The cross-validated score against alpha, with a line each for min-max and quantile scaling.
 *
 * @example renderSvg(plotKdiTuning(tuneKdi(houses, price)))
 */
export function plotKdiTuning(tuning: Omit<KdiTuning, 'model'>): Figure {
  const { candidates, best, minMax, quantile, method, score } = tuning;
  const curves = (['sd', 'robust'] as const)
    .map((spread) => ({
      label: `KDI, spread ${spread}`,
      color: SPREAD_COLORS[spread],
      points: candidates.filter((each) => each.spread === spread).sort((a, b) => a.alpha - b.alpha),
    }))
    .filter(({ points }) => points.length > 0);
  const limits = [
    { label: 'min-max', color: COLORS.green, score: minMax.score },
    { label: 'quantile', color: COLORS.purple, score: quantile.score },
  ];
  const place = { x: 'alpha', y: 'score' };
  const isLimit = best.alpha === 0 || best.alpha === Infinity;
  const panel: Panel = {
    insetTop: 10,
    insetBottom: 10,
    x: { type: 'log', label: 'alpha', tickFormat: '~g', inset: 8 },
    y: {
      label: `${SCORE_LABELS[score]} (${isLoss(score) ? 'lower' : 'higher'} is better)`,
      labelArrow: 'none',
      grid: true,
    },
    marks: [
      limits.map(({ color, score }) =>
        ruleY([score], { stroke: color, strokeWidth: 1.5, strokeDasharray: '5 4' }),
      ),
      curves.map(({ color, points }) =>
        line(points, { ...place, stroke: color, strokeWidth: 2, marker: 'dot' }),
      ),
      dot(isLimit ? [] : [best], { ...place, r: 7, stroke: COLORS.ink }),
    ],
  };
  const winner = isLimit
    ? `${best.alpha ? 'min-max' : 'quantile'} scaling`
    : `alpha ${toDigits(best.alpha)}, spread ${best.spread}`;
  return {
    title: `Best: ${winner}`,
    subtitle: `Held-out ${SCORE_LABELS[score]} of ${method}, the mean of ${best.foldScores.length} folds`,
    legend: [
      ...curves.map(({ label, color }) => ({ label, color, shape: 'line' as const })),
      ...limits.map(({ label, color }) => ({ label, color, shape: 'dashed' as const })),
    ],
    panels: [panel],
  };
}
