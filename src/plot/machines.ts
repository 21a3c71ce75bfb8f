import { axisY, barX, ruleX } from '@observablehq/plot';
import * as v from 'valibot';
import type { Ordination } from '../analysis/ordinate.ts';
import type { EffectTest } from '../analysis/test-effect.ts';
import { optionsOf } from '../core/decisions.ts';
import { toDigits } from '../core/errors.ts';
import type { Label } from '../core/labels.ts';
import { list, parseOptions } from '../core/options.ts';
import { type KernelPcaModel, largestLoadings } from '../machines/kernel-pca.ts';
import type { AxesOptions } from './axes.ts';
import { axesOptions } from './axes.ts';
import type { Figure, Panel } from './figure.ts';
import { scatter } from './ordination.ts';
import { FONT_SIZE, textWidth } from './svg.ts';
import { COLORS, PALETTE } from './theme.ts';

export interface OrdinationPlotOptions extends AxesOptions {
  /** A group or a number for each sample. Those that have none are grey. Default: one colour. */
  color?: ArrayLike<Label | null>;
  /** What the colours stand for. */
  label?: string;
  /** A name to show for each column of the data. Default: an ordination's `taxa`, or else the column's own. */
  taxa?: readonly string[];
}

const [LOADINGS_SHOWN, DRIVERS_SHOWN] = [6, 20];

/**
 * The samples on two axes of an ordination, above the features with the largest loadings on those.
 *
 * @example renderSvg(plotOrdination(ordinate(counts), { color: site }))
 */
export function plotOrdination(
  ordination: Ordination | KernelPcaModel,
  options?: OrdinationPlotOptions,
): Figure {
  const entries = {
    ...axesOptions,
    color: v.optional(list),
    label: v.optional(v.string()),
    taxa: v.optional(v.array(v.string())),
  };
  const settings = parseOptions(entries, options);
  const isModel = 'kind' in ordination;
  const { scores, loadings, kernel } = ordination;
  const own = !isModel ? ordination.taxa : kernel.type === 'precomputed' ? [] : ordination.columns.names;
  const { taxa = own } = settings;
  const { panel } = scatter(ordination, settings);
  const drawn = settings.axes.filter((axis) => axis <= scores.names.length && own.length > 0);
  const tops = drawn.map((axis) => {
    const values = loadings.column(axis - 1);
    return largestLoadings(values, LOADINGS_SHOWN).map((j) => ({
      name: taxa[j],
      value: values[j],
      fill: COLORS.grey,
    }));
  });
  const panels = tops.map((bars, k) => ({
    ...barPanel(bars, 'loading', tops.flat()),
    title: `Loadings on ${scores.names[drawn[k] - 1]}`,
  }));
  const title =
    !isModel && ordination.geometry !== 'none' && kernel.type === 'precomputed'
      ? 'Principal coordinates'
      : 'Kernel principal components';
  return { title, panels: [panel, ...panels], columns: 1 };
}

/**
 * A test's samples on an ordination of the same data, above the features that differ most.
 *
 * @example const test = testEffect(counts, site); renderSvg(plotEffect(test, ordinate(counts, test.ordinationOptions)))
 */
export function plotEffect(test: EffectTest, ordination: Ordination, options?: AxesOptions): Figure {
  const { target, groups, values, drivers, rSquared, pValue, dispersion, covariates } = test;
  const tested = new Map(Array.from(test.selection.rows, (row, k) => [row, values[k]]));
  const color = Array.from(ordination.rows, (row) => tested.get(row) ?? null);
  const { panel, colorOf } = scatter(ordination, {
    ...parseOptions(axesOptions, options),
    color,
    label: target,
    continuous: !groups,
  });
  const isPair = groups?.length === 2;
  const bars = drivers.slice(0, DRIVERS_SHOWN).map(({ name, effect, group }) => ({
    name,
    value: isPair && group === groups[0] ? -effect : effect,
    fill: group === undefined ? PALETTE[+(effect < 0)] : colorOf(group),
    rank: isPair ? 0 : (groups?.indexOf(group as Label) ?? 0),
  }));
  bars.sort((a, b) => a.rank - b.rank || b.value - a.value);
  const label = isPair
    ? `partial correlation (more in ${groups[0]} ↔ more in ${groups[1]})`
    : `partial correlation with ${groups ? 'the group of that colour' : target}`;
  const count = drivers.length > DRIVERS_SHOWN ? `${DRIVERS_SHOWN} of the ${drivers.length}` : drivers.length;
  const rate = `a false discovery rate of ${optionsOf(test.decisions).fdr}`;
  const remarks = [
    covariates.length > 0 && `Adjusted for ${covariates.map(({ name }) => name).join(', ')}.`,
    dispersion && `Dispersion: p = ${toDigits(dispersion.pValue, 2)}.`,
    drivers.length === 0 && ordination.features.length > 0 && `No single feature differs at ${rate}.`,
  ];
  return {
    title: `${target}: R² = ${toDigits(rSquared, 2)}, p = ${toDigits(pValue, 2)}`,
    subtitle: remarks.filter(Boolean).join(' ') || undefined,
    panels:
      bars.length > 0
        ? [panel, { ...barPanel(bars, label), title: `Drivers: ${count} at ${rate}` }]
        : [panel],
    columns: 1,
  };
}

interface Bar {
  name: string;
  value: number;
  fill: string;
}

/** A name that is wider than this many pixels goes on in another line. */
const WIDEST_NAME = 340;

/** A bar for each feature, beside its whole name. The panels of `all` the bars share their margin and scale. */
function barPanel(bars: Bar[], label: string, all = bars): Panel {
  const widest = Math.max(...all.map(({ name }) => textWidth(name)));
  const lines = Math.ceil(widest / WIDEST_NAME) + +(widest > 2 * WIDEST_NAME);
  const reach = Math.max(...all.map(({ value }) => Math.abs(value))) || 1;
  return {
    height: 46 + bars.length * (5 + lines * FONT_SIZE),
    marginTop: 6,
    marginBottom: 40,
    marginLeft: 16 + Math.min(widest, WIDEST_NAME),
    x: { label, labelAnchor: 'center', labelArrow: false, domain: [-reach, reach], nice: true, ticks: 5 },
    y: { type: 'band', domain: [...bars.keys()], padding: 0.2 },
    marks: [
      axisY({
        label: null,
        tickSize: 0,
        text: (k: number) => bars[k].name,
        lineWidth: lines > 1 ? WIDEST_NAME / FONT_SIZE - 2 : undefined,
      }),
      barX(bars, { x: 'value', y: [...bars.keys()], fill: { value: 'fill', scale: null } }),
      ruleX([0]),
    ],
  };
}
