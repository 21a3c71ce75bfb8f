import * as v from 'valibot';
import type { Decision } from '../../core/decisions.ts';
import type { Label } from '../../core/labels.ts';
import { described, parseOptions, seed } from '../../core/options.ts';
import type { Table } from '../../core/table.ts';
import type { KdiModel } from '../../scaling/kdi-model.ts';
import { type KdiOptions, kdiOptions } from '../../scaling/options.ts';
import { type ColumnOptions, type Role, type Selection, selectOptions } from '../../schema/select.ts';
import type { KdiTuning } from '../../workflow/tune-kdi.ts';
import { decisionsOf } from '../decisions.ts';

export interface ScaleOptions extends ColumnOptions, Omit<KdiOptions, 'alpha' | 'output'> {
  /** As for `fitKdi`, or `'auto'` to choose it and `spread` by how well `target` is then predicted. Default 1. */
  alpha?: KdiOptions['alpha'] | 'auto';
  /** `'uniform'` (the default) gives values from 0 to 1, and `'normal'` their normal scores. */
  distribution?: KdiOptions['output'];
  /** The column to predict, which is not scaled. Default: none. */
  target?: Role;
  /** Seeds the choice of alpha. Default 0. */
  seed?: number;
}

export interface ScaleFit {
  model: KdiModel;
  /** The scores by which `alpha: 'auto'` chose. */
  tuning: KdiTuning | undefined;
  decisions: Decision[];
}

const { output, alpha, ...shape } = kdiOptions;

export const scaleOptions = {
  ...selectOptions,
  ...shape,
  alpha: v.optional(
    described(v.union([v.literal('auto'), alpha.wrapped]), `"auto", or ${alpha.wrapped.expects}`),
    alpha.default,
  ),
  distribution: output,
  target: v.optional(v.unknown()),
  seed,
};

/** Alpha is chosen, and histograms are drawn, from this many rows. The fit uses every row. */
export const SAMPLE_ROWS = 100_000;

/** Some rows that have a target, with it. */
export interface Drawn {
  data: Table;
  target: Label[];
}

export function drawnFrom(batch: Selection, rows: Int32Array): Drawn {
  const values = batch.values();
  const known = rows.filter((row) => values[row] !== null && !Number.isNaN(values[row]));
  return { data: batch.data.take(known), target: Array.from(known, (row) => values[row]) };
}

/** The options of the transform, with the decisions that give them. */
export function settle(options: ScaleOptions, chosen?: { tuning: KdiTuning; reason: string }) {
  const { columns, exclude, types, target, seed, ...settings } = parseOptions(scaleOptions, options);
  const { alpha, spread } = chosen?.tuning ?? settings;
  const { distribution, ...kdi } = { ...settings, alpha: alpha as KdiOptions['alpha'], spread };
  const reasons = chosen && { alpha: chosen.reason, spread: chosen.reason };
  return {
    kdi: { ...kdi, output: distribution },
    decisions: decisionsOf({ ...kdi, distribution }, options, reasons),
  };
}
