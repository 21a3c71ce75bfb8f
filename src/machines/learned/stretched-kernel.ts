// A fitted learned kernel, as plain data. `path.ts` fits it.
import * as v from 'valibot';
import { savedNumbers } from '../../core/model.ts';
import { Table } from '../../core/table.ts';
import { affine } from '../../numeric/standardize.ts';
import { type Expansion, evaluate, savedExpansion } from '../gram/expansion.ts';
import type { Scores } from './response.ts';

/** A kernel expansion on columns that are multiplied by `stretches`. */
export interface StretchedKernel {
  stretches: Float64Array;
  expansion: Expansion;
}

/** Class scores are fitted to 0 and 1. On real tables, calibration multiplies them by 4 to 16 to give logits. */
export const LOGIT_UNIT = 8;

export function stretch({ columns }: Table, stretches: Float64Array): Table {
  return new Table(columns.map((column, j) => affine(column, 0, stretches[j])));
}

export function kernelScores({ stretches, expansion }: StretchedKernel, table: Table): Scores {
  return evaluate(expansion, stretch(table, stretches));
}

export const savedStretchedKernel = v.object({ stretches: savedNumbers, expansion: savedExpansion });

export function kernelFits(
  { stretches, expansion }: StretchedKernel,
  width: number,
  outputs: number,
): boolean {
  return (
    stretches.length === width && expansion.centres.length === width && expansion.offsets.length === outputs
  );
}
