import type { ColumnSpec } from '../../core/columns.ts';
import { minimise } from '../../numeric/brent.ts';

/** A bandwidth, and what its user should know about it. */
export interface Choice {
  bandwidth: number;
  /** False if a search ended at the edge of its range, or a rule had to fall back. */
  converged: boolean;
  warnings: string[];
}

/** What a fitted curve keeps beside the numbers that define it. */
export interface Provenance {
  columns: ColumnSpec;
  converged: boolean;
  warnings: readonly string[];
}

export interface Search {
  /** Gives the score to minimise, as a smooth function for bandwidths from `finest` up. */
  scorer(finest: number): (bandwidth: number) => number;
  low: number;
  high: number;
  /** Whether the scan can end at this bandwidth, `rises` steps after its best score. */
  enough(bandwidth: number, rises: number, best: number): boolean;
  /** Whether to ignore a score that is still falling at the narrow end, as ties make it do. */
  ignoreNarrowEnd?: boolean;
}

/** The ratio of one trial bandwidth to the next: about eight trials for each factor of ten. */
const STEP = 1.35;

export function chosen(bandwidth: number, warning?: string): Choice {
  return { bandwidth, converged: !warning, warnings: warning ? [warning] : [] };
}

/** The choice for data with no spread, from which no rule can work. */
export function constantChoice(value: number): Choice {
  const warning = `Every value is ${value}, so no rule can choose a bandwidth. It is 1% of that value, or 1 for zero.`;
  return chosen(Math.abs(value) / 100 || 1, warning);
}

/** Cross-validation scores have many local minima, so this scans from wide to narrow before it refines the best. */
export function searchBandwidth({ scorer, low, high, enough, ignoreNarrowEnd }: Search): Choice {
  const scores: number[] = [];
  const at = (step: number) => high / STEP ** step;
  let best = 0;
  for (let step = 0; step === 0 || at(step) >= low; step++) {
    scores.push(scorer(at(step))(at(step)));
    if (scores[step] < scores[best]) best = step;
    if (enough(at(step), step - best, scores[best])) break;
  }
  const last = scores.length - 1;
  if (ignoreNarrowEnd && best === last) {
    const peak = scores.findLastIndex((score, step) => step > 0 && score > scores[step - 1]);
    if (peak > 0) best = scores.indexOf(Math.min(...scores.slice(0, peak)));
  }
  if (best === 0 || best === last) {
    const end = best === 0 ? 'widest' : 'narrowest';
    return chosen(at(best), `Cross-validation chose the ${end} bandwidth that it tried. Check the curve.`);
  }
  const score = scorer(at(best + 1));
  return chosen(at(minimise((step) => score(at(step)), best - 1, best + 1, 0.02).at));
}
