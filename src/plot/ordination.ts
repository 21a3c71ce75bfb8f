// The scatter plot of an ordination, with a colour and an ellipse for each group.
import { dot, line } from '@observablehq/plot';
import { requireLength } from '../core/checks.ts';
import { encodeLabels, type Label } from '../core/labels.ts';
import { optionError, type Settings } from '../core/options.ts';
import { gather } from '../core/table.ts';
import type { KernelPcaModel } from '../machines/kernel-pca.ts';
import { deviationOf, extentOf, meanOf, momentsOf } from '../numeric/moments.ts';
import { standardize } from '../numeric/standardize.ts';
import { descendingOrder, dot as innerProduct } from '../numeric/vectors.ts';
import type { axesOptions } from './axes.ts';
import type { Panel } from './figure.ts';
import { byGroup, COLORS, groupColors, PALETTE } from './theme.ts';
import { rowNumbers, thinPoints } from './thin.ts';

interface Colors {
  color?: ArrayLike<Label | null>;
  label?: string;
  /** Whether numbers are on a scale. Default: if they have more values than there are colours. */
  continuous?: boolean;
}

export function scatter(
  { scores, explainedVariance }: Pick<KernelPcaModel, 'scores' | 'explainedVariance'>,
  { axes, ellipses, color, label, continuous }: Settings<typeof axesOptions> & Colors,
): { panel: Panel; colorOf(group: Label): string } {
  const { columns, names, rowCount } = scores;
  if (Math.max(...axes) > Math.max(2, names.length) || axes[0] > names.length) {
    throw optionError('axes', `among the ${names.length} components`, axes);
  }
  if (color) requireLength(color, rowCount, 'color');
  const [x, y = rowNumbers(rowCount)] = axes.map((axis) => columns[axis - 1]);
  const [xLabel, yLabel] = axes.map((axis) =>
    names[axis - 1] ? `${names[axis - 1]} (${(100 * explainedVariance[axis - 1]).toFixed(1)}%)` : 'row',
  );
  const rows = thinPoints(x, y);
  const style = rows.length > 500 ? { r: 2.4, fillOpacity: 0.65 } : { r: 4, fillOpacity: 0.85 };
  const at = (some: Int32Array) => ({ x: gather(x, some), y: gather(y, some), ...style });
  const isKnown = (row: number) => !!color && color[row] !== null && !Number.isNaN(color[row]);
  const [known, unknown] = [rows.filter(isKnown), rows.filter((row) => !isKnown(row))];
  const values = Array.from(known, (row) => color?.[row] as Label);
  const { classes, counts } = encodeLabels(values, values.length);
  const onScale =
    continuous ?? (classes.length > PALETTE.length && classes.every((value) => typeof value === 'number'));

  // Colours must not repeat, so if there are too few, the smallest groups share the last.
  const named = onScale ? [] : descendingOrder(counts);
  if (named.length > PALETTE.length) named.length = PALETTE.length - 1;
  const groups = named.sort((a, b) => a - b).map((k) => String(classes[k]));
  const rest = `${classes.length - groups.length} others`;
  const colorOf = (group: Label) => PALETTE[groups.indexOf(String(group))] ?? PALETTE[PALETTE.length - 1];
  const outlines = (ellipses && yLabel !== 'row' ? groups : []).map((group) => {
    const members = [...x.keys()].filter((row) => isKnown(row) && String(color?.[row]) === group);
    return ellipse(gather(x, members), gather(y, members));
  });
  const fill = onScale
    ? values
    : byGroup(values.map((value) => (groups.includes(String(value)) ? String(value) : rest)));
  const scale = onScale
    ? ({ scheme: 'viridis', legend: true, label } as const)
    : groupColors(groups.length < classes.length ? [...groups, rest] : groups, label);
  const reach = [x, y].map((own, k) =>
    extentOf(Float64Array.from([...gather(own, rows), ...outlines.flat().map((point) => point[k])])),
  );
  const [xDomain, yDomain] = yLabel === 'row' ? [] : framed(reach[0], reach[1]);
  const panel: Panel = {
    ...(xDomain ? { aspectRatio: 1 } : { height: 440, inset: 10 }),
    x: { label: xLabel, domain: xDomain, labelAnchor: 'center', labelArrow: false, line: true },
    y: { label: yLabel, domain: yDomain, labelArrow: false, line: true },
    color: color && scale,
    marks: [
      outlines.map((points, g) =>
        line(points, {
          stroke: colorOf(groups[g]),
          fill: colorOf(groups[g]),
          fillOpacity: 0.06,
          strokeWidth: 1.2,
        }),
      ),
      dot(unknown, { ...at(unknown), fill: color ? COLORS.grey : COLORS.blue }),
      color && dot(known, { ...at(known), fill }),
    ],
  };
  return { panel, colorOf };
}

/** Both axes have one scale, so that distances are true. The frame is widened until it is 0.5 to 0.8 times as high as wide. */
function framed(x: { min: number; max: number }, y: { min: number; max: number }) {
  const width = Math.max(x.max - x.min, (y.max - y.min) / 0.8);
  const height = Math.max(y.max - y.min, 0.5 * width);
  const around = ({ min, max }: typeof x, size: number) => [
    (min + max) / 2 - 0.53 * size,
    (min + max) / 2 + 0.53 * size,
  ];
  return [around(x, width), around(y, height)];
}

/** The contour of the fitted normal distribution that holds 95% of it: the 95% point of χ² on two degrees is −2 ln 0.05. */
function ellipse(x: Float64Array, y: Float64Array): [number, number][] {
  if (x.length < 4) return [];
  const [a, b] = [x, y].map(momentsOf);
  const [u, w] = standardize([x, y]);
  const phase = Math.acos(Math.max(-1, Math.min(1, innerProduct(u, w) / (x.length - 1))));
  const radius = Math.sqrt(-2 * Math.log(0.05));
  return Array.from({ length: 97 }, (_, step) => [
    meanOf(a) + radius * deviationOf(a) * Math.cos((step * Math.PI) / 48),
    meanOf(b) + radius * deviationOf(b) * Math.cos((step * Math.PI) / 48 + phase),
  ]);
}
