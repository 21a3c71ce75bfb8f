import { dot, line, ruleX, text } from '@observablehq/plot';
import type { DbscanModel } from '../clustering/dbscan.ts';
import type { MeanShiftModel } from '../clustering/mean-shift.ts';
import { KernelkitError } from '../core/errors.ts';
import type { HistogramScale } from '../smoothing/histogram/scale.ts';
import type { Figure, Panel } from './figure.ts';
import { COLORS } from './theme.ts';

type Clustering = MeanShiftModel | DbscanModel;

/** In pixels. */
const HEIGHT = 400;

/**
 * H(s) with its critical scales. For a model that chose its radius, dots mark the candidates, in their order.
 *
 * @example renderSvg(plotScaleCurve(histogramScale(points)))
 */
export function plotScaleCurve(source: HistogramScale | Clustering): Figure {
  const [histogram, model] = 'kind' in source ? [source.histogram, source] : [source];
  if (histogram?.scales.length) return { panels: [curvePanel(histogram, model)] };
  throw new KernelkitError(
    'invalid-data',
    'There is no curve to draw. Pass histogramScale(data), of rows that differ.',
  );
}

function curvePanel({ scales, counts, candidates: critical }: HistogramScale, model?: Clustering): Panel {
  const heights = counts.map((count) => Math.max(1, count));
  const tried = (model ? triedBy(model) : []).map(({ x, clusters }) => {
    const above = scales.findIndex((scale) => scale >= x);
    const share = above > 0 ? Math.log(scales[above] / x) / Math.log(scales[1] / scales[0]) : 0;
    const [low, high] = [above - 1, above].map((at) => heights.at(at) ?? 1);
    return { x, clusters, y: low ** share * high ** (1 - share) };
  });
  const fill = (_: unknown, index: number) => (index === 0 ? COLORS.vermilion : COLORS.paper);
  return {
    title: model ? 'Critical scales and candidates' : 'Critical scales',
    height: HEIGHT,
    inset: 12,
    x: {
      type: 'log',
      label: model ? 'bin side s, or radius (dots give their clusters)' : 'bin side s',
      ticks: 5,
      tickFormat: '~g',
    },
    y: { type: 'log', label: 'H(s), bins above average', ticks: 5 },
    marks: [
      ruleX(critical, { x: 'scale', stroke: COLORS.grey, strokeDasharray: '4 3' }),
      line(scales, { x: scales, y: heights, stroke: COLORS.blue }),
      dot(tried, {
        x: 'x',
        y: 'y',
        r: 4.5,
        fill,
        stroke: COLORS.vermilion,
        ariaDescription: 'candidates',
        ariaLabel: () => 'candidate',
      }),
      text(apart(tried, Math.log(scales[scales.length - 1] / scales[0]) / 14), {
        x: 'x',
        y: 'y',
        text: 'clusters',
        dx: 8,
        dy: -8,
        textAnchor: 'start',
      }),
    ],
  };
}

/** The radius in use, and then the alternatives. */
function triedBy(model: Clustering): { x: number; clusters: number }[] {
  const tried = model.candidates.length > 0 ? model.candidates : [{ ...model, clusters: model.sizes.length }];
  return tried.map((each) => ({
    x: 'radius' in each ? each.radius : each.bandwidth,
    clusters: each.clusters,
  }));
}

/** The places that are not within `gap`, on a log scale, of one that is kept before them. */
function apart<Place extends { x: number }>(places: Place[], gap: number): Place[] {
  const kept: Place[] = [];
  for (const place of places)
    if (kept.every(({ x }) => Math.abs(Math.log(x / place.x)) > gap)) kept.push(place);
  return kept;
}
