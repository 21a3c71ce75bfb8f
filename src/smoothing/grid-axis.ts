import * as v from 'valibot';
import { toDigits } from '../core/errors.ts';
import { described } from '../core/options.ts';
import type { Extent } from '../numeric/moments.ts';
import { type Interval, isInterval } from './density/input.ts';

/** Bandwidths that a default extent reaches past the data. */
const PADDING = 3;

export const extentSchema = described(
  v.custom<Interval>(
    (given) => isInterval(given) && (given[1] ?? Infinity) - (given[0] ?? -Infinity) < Infinity,
  ),
  '[low, high] with low below high',
);

/** The range of the data and a margin for the kernel's tails, within the bounds. */
export function paddedExtent(
  { min, max }: Pick<Extent, 'min' | 'max'>,
  bandwidth: number,
  [low, high]: Interval = [-Infinity, Infinity],
): [number, number] {
  return [Math.max(low, min - PADDING * bandwidth), Math.min(high, max + PADDING * bandwidth)];
}

/** The least interval that holds some others. */
export function hull(spans: readonly Interval[]): Interval {
  return [Math.min(...spans.map(([low]) => low)), Math.max(...spans.map(([, high]) => high))];
}

/** `size` equally spaced points, the ends included. */
export function evenPoints([low, high]: Interval, size: number): Float64Array {
  const points = new Float64Array(size);
  for (let i = 0; i < size - 1; i++) points[i] = low + (high - low) * (i / (size - 1));
  points[size - 1] = high;
  return points;
}

/** A warning if the points are more than a bandwidth apart. */
export function coarseWarnings(
  [low, high]: Interval,
  size: number,
  bandwidth: number,
  axis = 'grid',
): string[] {
  const gap = (high - low) / (size - 1) / bandwidth;
  if (gap <= 1 + 1e-9) return [];
  return [
    `The ${axis} is coarse: its points are ${toDigits(gap)} bandwidths apart, so peaks can fall between them. Narrow option extent, or raise option size.`,
  ];
}
