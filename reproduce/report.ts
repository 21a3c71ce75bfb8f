import type { KdiOptions } from '../src/index.ts';
import type { Figure } from '../src/plot/index.ts';
import { meanAndError } from '../src/workflow/scoring.ts';

/** What one experiment gives. */
export interface Section {
  /** Empty if it could not be run. */
  markdown: string;
  /** A table that is printed, but is not written to the page. */
  details?: string;
  figure?: Figure;
  skipped: string[];
}

/** Min-max scaling is not clamped to the training range, as scikit-learn's is not. The spread is the paper's. */
export const FIXED: KdiOptions[] = [
  { alpha: Infinity, outside: 'extrapolate' },
  { alpha: 0 },
  { alpha: 1, spread: 'sd' },
];

/** The names of the fixed transforms, and then of the tuned one. */
export const TRANSFORMS = ['Min-max', 'Quantile', 'KDI, alpha 1', 'KDI, tuned'];

/** The mean of one column of a matrix of scores. */
export function meanAt(scores: readonly number[][], column: number): number {
  return meanAndError(Float64Array.from(scores, (row) => row[column])).score;
}

/** The mean of one column less another, with the standard error of those paired differences. */
export function difference(
  scores: readonly number[][],
  first: number,
  second: number,
  digits: number,
): string {
  const { score, standardError } = meanAndError(Float64Array.from(scores, (row) => row[first] - row[second]));
  return `${score < 0 ? '−' : '+'}${Math.abs(score).toFixed(digits)} ± ${standardError.toFixed(digits)}`;
}

/** A Markdown table whose first column is text. */
export function table(head: readonly string[], rows: readonly string[][]): string {
  const rule = head.map((_, j) => (j ? '--:' : '---'));
  return [head, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
