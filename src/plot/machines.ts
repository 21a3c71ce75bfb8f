import { barX, dot, ruleX, text } from '@observablehq/plot';
import * as v from 'valibot';
import { requireLength } from '../core/checks.ts';
import { encodeLabels, type Label } from '../core/labels.ts';
import { list, parseOptions } from '../core/options.ts';
import { gather } from '../core/table.ts';
import type { KernelPcaModel } from '../machines/kernel-pca.ts';
import type { Figure, Panel } from './figure.ts';
import { byGroup, COLORS, groupColors, PALETTE } from './theme.ts';
import { rowNumbers, thinPoints } from './thin.ts';

export interface OrdinationPlotOptions {
  /** A group or a number for each training row. Rows that have none are grey. Default: one colour. */
  color?: ArrayLike<Label | null>;
  /** What the colours stand for. */
  label?: string;
  /** A name to show for each column of the data. Default: its own. */
  taxa?: readonly string[];
}

const DRIVERS_SHOWN = 6;

/**
 * The training rows on a kernel PCA's first two axes, beside the columns that drive those.
 *
 * @example renderSvg(plotOrdination(fitKernelPca(counts, { kernel: onSphere() }), { color: site }))
 */
export function plotOrdination(model: KernelPcaModel, options?: OrdinationPlotOptions): Figure {
  const entries = {
    color: v.optional(list),
    label: v.optional(v.string()),
    taxa: v.optional(v.array(v.string())),
  };
  const { color, label, taxa = model.columns.names } = parseOptions(entries, options);
  const { columns, names, rowCount } = model.scores;
  if (color) requireLength(color, rowCount, 'color');
  const [x, y = rowNumbers(rowCount)] = columns;
  const axis = (k: number) =>
    names[k] ? `${names[k]} (${(100 * model.explainedVariance[k]).toFixed(1)}%)` : 'row';
  const scatter: Panel = {
    height: 440,
    inset: 10,
    x: { label: axis(0) },
    y: { label: axis(1) },
    ...points(x, y, color ? Array.from(color) : undefined, label),
  };
  const panels = model.kernel.type === 'precomputed' ? [scatter] : [scatter, drivers(model, taxa)];
  return { title: 'Kernel principal components', panels, columns: 1 };
}

function points(
  x: Float64Array,
  y: Float64Array,
  color: (Label | null)[] | undefined,
  label?: string,
): Panel {
  const rows = thinPoints(x, y);
  const style = rows.length > 500 ? { r: 2.2, fillOpacity: 0.65 } : { r: 4, fillOpacity: 0.85 };
  const at = (some: Int32Array) => ({ x: gather(x, some), y: gather(y, some), ...style });
  if (!color) return { marks: [dot(rows, { ...at(rows), fill: COLORS.blue })] };
  const isKnown = (row: number) => color[row] !== null && !Number.isNaN(color[row]);
  const [known, unknown] = [rows.filter(isKnown), rows.filter((row) => !isKnown(row))];
  const grey = dot(unknown, { ...at(unknown), fill: COLORS.grey });
  const values = Array.from(known, (row) => color[row] as Label);
  const { classes, counts } = encodeLabels(values, values.length);
  if (classes.length > PALETTE.length && classes.every((value) => typeof value === 'number')) {
    return {
      color: { scheme: 'viridis', legend: true, label },
      marks: [grey, dot(known, { ...at(known), fill: values })],
    };
  }
  // Colours must not repeat, so if there are too few, the smallest groups share the last.
  const named = [...classes.keys()].sort((a, b) => counts[b] - counts[a]);
  if (named.length > PALETTE.length) named.length = PALETTE.length - 1;
  const groups = named.sort((a, b) => a - b).map((k) => String(classes[k]));
  const rest = `${classes.length - groups.length} others`;
  const fill = byGroup(values.map((value) => (groups.includes(String(value)) ? String(value) : rest)));
  return {
    color: groupColors(groups.length < classes.length ? [...groups, rest] : groups, label),
    marks: [grey, dot(known, { ...at(known), fill })],
  };
}

/** Bars for the largest loadings, with one axis above the other, so that a name has half the width. */
function drivers(model: KernelPcaModel, taxa: readonly string[]): Panel {
  const bars = model.scores.names.slice(0, 2).flatMap((axis) =>
    model.drivers(axis, DRIVERS_SHOWN).map(({ column, loading }, rank) => ({
      axis,
      rank,
      loading,
      name: taxa[model.columns.names.indexOf(column)],
    })),
  );
  const reach = Math.max(...bars.map(({ loading }) => Math.abs(loading))) || 1;
  const place = { fy: 'axis', y: 'rank' };
  const labels = (side: number) =>
    text(
      bars.filter(({ loading }) => Math.sign(loading || 1) === side),
      {
        ...place,
        x: 0,
        text: 'name',
        dx: -4 * side,
        textAnchor: side > 0 ? 'end' : 'start',
        lineWidth: 17,
        textOverflow: 'ellipsis-middle',
        fontSize: 10,
      },
    );
  return {
    title: 'What drives each axis',
    height: 60 + 15 * bars.length,
    x: { label: 'loading', domain: [-reach, reach], ticks: 5 },
    y: { axis: null },
    fy: { label: null, padding: 0.15 },
    marks: [barX(bars, { ...place, x: 'loading', fill: COLORS.grey }), ruleX([0]), labels(1), labels(-1)],
  };
}
