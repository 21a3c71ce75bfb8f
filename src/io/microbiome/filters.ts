import * as v from 'valibot';
import { checkParts, rowSums } from '../../composition/parts.ts';
import { KernelkitError, show, showAll, toDigits } from '../../core/errors.ts';
import { described, nonNegative, type Settings } from '../../core/options.ts';
import type { Table } from '../../core/table.ts';
import { extentOf } from '../../numeric/moments.ts';

export interface FilterOptions {
  /** Leave out the samples whose counts add up to less than this. Default 0. */
  minDepth?: number;
  /** Leave out the features that occur in less than this share of the samples, from 0 to 1. Default 0. */
  minPrevalence?: number;
}

export const filterOptions = {
  minDepth: v.optional(nonNegative, 0),
  minPrevalence: v.optional(described(v.pipe(nonNegative, v.maxValue(1)), 'a share from 0 to 1'), 0),
};

type FilterSettings = Settings<typeof filterOptions>;

/** The zero-based samples that are deep enough. One with a gap or a negative part is kept, to be refused by name. */
export function deepSamples(counts: Table, samples: readonly string[], { minDepth }: FilterSettings) {
  const depths = rowSums(counts.columns);
  const isShallow = (row: number) =>
    depths[row] < minDepth && counts.columns.every((parts) => parts[row] >= 0);
  const kept = [...samples.keys()].filter((row) => !isShallow(row));
  const shallow = samples.filter((_, row) => isShallow(row));
  if (shallow.length === 0) return { kept, notes: [] };
  if (kept.length > 0) {
    return {
      kept,
      notes: [`Left out these samples, whose depth is under ${minDepth}: ${showAll(shallow)}.`],
    };
  }
  const deepest = extentOf(depths).max;
  throw new KernelkitError(
    'insufficient-data',
    `No sample passes minDepth: ${minDepth}. The deepest has ${deepest}.`,
  );
}

/**
 * Checks that the rows are compositions, and gives the zero-based features that are common enough. One that
 * is absent from every sample never is.
 */
export function prevalentFeatures(
  counts: Table,
  samples: readonly string[],
  { minPrevalence }: FilterSettings,
) {
  checkParts(counts, samples);
  const shares = counts.columns.map((parts) => countPositive(parts) / counts.rowCount);
  const kept = [...shares.keys()].filter((j) => shares[j] > 0 && shares[j] >= minPrevalence);
  if (minPrevalence === 0) return { kept, notes: [] };
  const left = rowSums(kept.map((j) => counts.columns[j]));
  const emptied = kept.length ? left.indexOf(0) : 0;
  if (emptied >= 0) {
    const message = `Sample ${show(samples[emptied])} has no feature that passes minPrevalence: ${minPrevalence}. Lower it.`;
    throw new KernelkitError('invalid-data', message);
  }
  const note = `Kept the ${kept.length} of ${shares.length} features that occur in at least ${toDigits(100 * minPrevalence)}% of the samples.`;
  return { kept, notes: [note] };
}

function countPositive(parts: Float64Array): number {
  let count = 0;
  for (let row = 0; row < parts.length; row++) count += +(parts[row] > 0);
  return count;
}
