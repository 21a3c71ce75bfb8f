import { requireRows } from '../core/checks.ts';
import type { ColumnSpec, Data } from '../core/columns.ts';
import { KernelkitError, show } from '../core/errors.ts';
import { toTable } from '../core/input.ts';
import { bandwidthOf } from './bandwidth.ts';
import type { Shape } from './column-scale.ts';
import { fitCurve } from './curves/fit.ts';
import { type Digest, digestOf } from './digest.ts';
import { KdiModel } from './kdi-model.ts';
import { type KdiOptions, type KdiSettings, resolveKdiOptions } from './options.ts';

/** A column's range must lie between these, which leave room for the arithmetic on it. */
const LEAST_RANGE = 1e-280;
const GREATEST_RANGE = 1e280;

/**
 * Fits the kernel density integral transform: each column is mapped through the distribution function of its
 * density estimate, from 0 at its least value to 1 at its greatest. Every row counts. Time is linear in the
 * rows, and at the usual alphas the model's size does not grow with them.
 *
 * @example fitKdi({ income }).transform({ income: [52_000] })
 * @see McCarter, "The Kernel Density Integral Transformation", TMLR 2023
 */
export function fitKdi(data: Data, options: KdiOptions = {}): KdiModel {
  return fitKdiEach(data, [options])[0];
}

/**
 * Fits a transform for each set of options, from one summary of each column.
 *
 * @example fitKdiEach(data, [{ alpha: 0.1 }, { alpha: 1 }, { alpha: 1, spread: 'robust' }])
 */
export function fitKdiEach(data: Data, choices: readonly KdiOptions[]): KdiModel[] {
  const table = toTable(data);
  const settings = choices.map((options) => resolveKdiOptions(options, table.names));
  requireRows(table);
  return fitDigests(table, (j) => digestOf(table.columns[j], table.names[j]), settings);
}

/** A model for each choice of settings. Columns are digested one at a time, to hold memory down. */
export function fitDigests(
  columns: ColumnSpec,
  digestAt: (column: number) => Digest,
  choices: readonly KdiSettings[],
  notes: readonly string[] = [],
): KdiModel[] {
  const fits = choices.map((settings) => ({
    ...settings,
    bandwidths: [] as number[],
    shapes: [] as Shape[],
  }));
  const warnings = [...notes];
  for (const [j, name] of columns.names.entries()) {
    const digest = digestAt(j);
    const { count, min, max } = digest.moments;
    if (count === 0) warnings.push(`Column ${show(name)} has no values, so it is scaled to missing.`);
    else if (min === max)
      warnings.push(`Column ${show(name)} is constant, so it is scaled to the middle value.`);
    else requireRange(max - min, name);
    for (const fit of fits) fit.bandwidths[j] = bandwidthOf(digest, fit.alphas[j], fit);
    // The narrowest goes first, since its cells serve all the others.
    const ordered = fits.toSorted((a, b) => a.bandwidths[j] - b.bandwidths[j]);
    for (const [i, { bandwidths, kernel, shapes }] of ordered.entries()) {
      const last = ordered[i - 1];
      if (last?.bandwidths[j] === bandwidths[j] && last.kernel === kernel) shapes[j] = last.shapes[j];
      else shapes[j] = min < max ? fitCurve(digest, bandwidths[j], kernel) : count ? min : Number.NaN;
    }
  }
  return fits.map((fit) => new KdiModel({ ...fit, columns, warnings }));
}

function requireRange(range: number, column: string): void {
  if (range >= LEAST_RANGE && range <= GREATEST_RANGE) return;
  throw new KernelkitError(
    'limit-exceeded',
    `Column ${show(column)} spans ${range}, but a range must be from ${LEAST_RANGE} to ${GREATEST_RANGE}. Change its units, or mark placeholder values as missing.`,
    { column },
  );
}
