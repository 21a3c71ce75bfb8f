import type { ScaleOptions } from '@observablehq/plot';

/** Okabe and Ito's colour-blind-safe colours, in an order whose first few differ most. */
export const COLORS = {
  blue: '#0072b2',
  orange: '#e69f00',
  green: '#009e73',
  vermilion: '#d55e00',
  purple: '#cc79a7',
  sky: '#56b4e9',
  yellow: '#d6c822',
  /** For context: raw points, noise, reference lines. */
  grey: '#8c929a',
  /** The colour of text, in either theme. */
  ink: 'currentColor',
  /** The colour of the background, in either theme: for halos around text and dots. */
  paper: 'var(--plot-background)',
} as const;

export const THEMES = {
  light: { ink: '#1b1f24', paper: '#ffffff' },
  dark: { ink: '#e6e9ed', paper: '#16191d' },
} as const;

/** Colours for groups. The last five, from Paul Tol's schemes, are harder to tell apart, and then they repeat. */
export const PALETTE: readonly string[] = [
  ...Object.values(COLORS).slice(0, 7),
  ...['#aa4499', '#999933', '#44aa99', '#8877dd', '#aa7744'],
];

/** A `color` scale, with a legend, that gives these groups the palette's colours in order. */
export function groupColors(groups: Iterable<unknown>, label?: string): ScaleOptions {
  return { type: 'categorical', domain: [...groups], range: PALETTE, label, legend: true };
}

/**
 * A `fill` or `stroke` channel of group labels: an array, or the name of a field. Without it, Plot would
 * take labels such as "red" or "url(…)" as paint.
 */
export function byGroup(value: string | Iterable<unknown>) {
  return { value, scale: 'color' } as const;
}
