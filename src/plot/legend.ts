import type { Scale } from '@observablehq/plot';
import { toDigits } from '../core/errors.ts';
import type { LegendItem } from './figure.ts';
import { append, fitText, textWidth } from './svg.ts';

/** Discrete entries, or a ramp of colours between two labelled ends. */
export interface Legend {
  title?: string;
  items?: readonly LegendItem[];
  ramp?: { colors: string[]; low: string; high: string };
}

const LINE_HEIGHT = 18;
const MOST_ITEMS = 24;
const WIDEST_LABEL = 220;
const RAMP_STEPS = 40;
const RAMP_STEP_WIDTH = 4;

/** The legend of a rendered panel's colour scale. */
export function legendOf(scale: Scale, title: string | undefined): Legend {
  const domain = [...(scale.domain ?? [])];
  if (!scale.interpolate) {
    return { title, items: domain.map((value) => ({ label: String(value), color: scale.apply(value) })) };
  }
  const [low, high] = [domain[0], domain.at(-1)];
  const colors = Array.from({ length: RAMP_STEPS }, (_, step) => {
    const share = step / (RAMP_STEPS - 1);
    return scale.apply(scale.type === 'log' ? low * (high / low) ** share : +low + (high - low) * share);
  });
  return { title, ramp: { colors, low: endLabel(low), high: endLabel(high) } };
}

function endLabel(value: number | Date): string {
  return value instanceof Date ? value.toISOString().slice(0, 10) : String(toDigits(value));
}

/** Draws a legend in lines that start at `top` and wrap at `width`. Returns the height that it took. */
export function drawLegend(parent: Element, legend: Legend, top: number, width: number): number {
  const group = append(parent, 'g', { 'aria-label': 'legend' });
  let [left, middle] = [0, top + LINE_HEIGHT / 2];
  /** Makes room for a label after a sample `lead` pixels wide, and gives the sample's place. */
  const write = (label: string, lead = 0, gap = 14, weight = 'normal') => {
    const text = fitText(label, WIDEST_LABEL);
    const needed = lead + textWidth(text);
    if (left > 0 && left + needed > width) [left, middle] = [0, middle + LINE_HEIGHT];
    const place = { x: left, y: middle };
    append(group, 'text', { x: left + lead, y: middle + 4, 'font-weight': weight }, text);
    left += Math.ceil(needed) + gap;
    return place;
  };
  const { title, items = [], ramp } = legend;
  if (title) write(title, 0, 14, 'bold');
  for (const item of items.slice(0, MOST_ITEMS)) drawSample(group, item, write(item.label, 20));
  if (items.length > MOST_ITEMS) write(`and ${items.length - MOST_ITEMS} more`);
  if (ramp) {
    write(ramp.low, 0, 6);
    const { x, y } = write(ramp.high, RAMP_STEPS * RAMP_STEP_WIDTH + 6);
    for (const [step, fill] of ramp.colors.entries()) {
      // Each step reaches under the next, so that no seam shows.
      const box = { x: x + step * RAMP_STEP_WIDTH, y: y - 5, width: RAMP_STEP_WIDTH + 1, height: 10 };
      append(group, 'rect', { ...box, fill });
    }
  }
  return middle + LINE_HEIGHT / 2 - top;
}

function drawSample(parent: Element, item: LegendItem, { x, y }: { x: number; y: number }): void {
  const { color, shape = 'square' } = item;
  if (shape === 'square') append(parent, 'rect', { x: x + 3, y: y - 6, width: 12, height: 12, fill: color });
  else if (shape === 'dot') append(parent, 'circle', { cx: x + 10, cy: y, r: 3.5, fill: color });
  else {
    const stroke = {
      stroke: color,
      'stroke-width': 2,
      'stroke-dasharray': shape === 'line' ? 'none' : '4 2',
    };
    append(parent, 'line', { x1: x, x2: x + 16, y1: y, y2: y, ...stroke });
  }
}
