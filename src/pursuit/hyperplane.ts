import * as v from 'valibot';
import { completeTable, requireRows } from '../core/checks.ts';
import type { Data } from '../core/columns.ts';
import { specOf, toTable } from '../core/input.ts';
import { parseOptions, positive, seed, whole } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { largestEntry } from '../numeric/eigen.ts';
import { distancesOf, HyperplaneModel, sidesOf } from './hyperplane/model.ts';
import { chanceDepth, deepestSplit } from './hyperplane/search.ts';
import { convergenceWarnings } from './search.ts';
import { standardiseTable } from './standardise.ts';

export interface HyperplaneOptions {
  /**
   * The kernel's standard deviation, in standard deviations of a column. By default Silverman's rule for the
   * first principal component.
   */
  bandwidth?: number;
  /** How far the split may lie from the mean, in standard deviations of the projection. 3 by default. */
  reach?: number;
  /** The most steps at each reach. 200 by default. */
  maxIterations?: number;
  /** Seeds the sample of rows on which starting directions are compared. 0 by default. */
  seed?: number;
}

export const hyperplaneOptions = {
  bandwidth: v.optional(positive),
  reach: v.optional(positive, 3),
  maxIterations: v.optional(whole(1), 200),
  seed,
};

/**
 * Splits the rows in two by the hyperplane along which their density is least. Columns are standardised first.
 * O(rows × columns) time for each step, and memory linear in rows.
 *
 * @example fitHyperplane(points).labels
 * @see Pavlidis, Hofmeyr and Tasoulis, "Minimum density hyperplanes", JMLR 2016
 */
export function fitHyperplane(data: Data, options: HyperplaneOptions = {}): HyperplaneModel {
  return runPlan(planHyperplane(data, options));
}

/** {@link fitHyperplane} as a plan, which reports its progress. */
export function* planHyperplane(data: Data, options: HyperplaneOptions = {}): Plan<HyperplaneModel> {
  const settings = parseOptions(hyperplaneOptions, options);
  const table = completeTable(toTable(data));
  requireRows(table, 2);
  const { columns, inputs, warnings } = standardiseTable(table);
  const { point, valley, bandwidth, converged } = yield* deepestSplit(columns, inputs.scales, settings);
  if (valley.depth < chanceDepth(table.rowCount, columns.length)) {
    warnings.push('No clear valley was found, so the rows may be one group, or not separable by a flat cut.');
  }
  const sign = Math.sign(largestEntry(point));
  const plane = { inputs, direction: point.map((weight) => sign * weight), threshold: sign * valley.offset };
  return new HyperplaneModel({
    columns: specOf(table),
    converged,
    warnings: [...warnings, ...convergenceWarnings(converged)],
    ...plane,
    labels: sidesOf(distancesOf(table, plane)),
    bandwidth,
    depth: valley.depth,
  });
}
