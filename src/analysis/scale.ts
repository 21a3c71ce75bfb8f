import type { Data } from '../core/columns.ts';
import { parseOptions } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { sampleRows } from '../core/sample-rows.ts';
import type { Table } from '../core/table.ts';
import { fitKdi } from '../scaling/kdi.ts';
import { select } from '../schema/select.ts';
import { planAlpha } from './scale/alpha.ts';
import {
  drawnFrom,
  SAMPLE_ROWS,
  type ScaleFit,
  type ScaleOptions,
  scaleOptions,
  settle,
} from './scale/options.ts';

export type { ScaleOptions };

export interface Scaling extends ScaleFit {
  /** The chosen columns, scaled. */
  scaled: Table;
  /** Sentences about how the table was read. */
  notes: readonly string[];
  warnings: readonly string[];
}

/**
 * Chooses the numeric columns of any table, and scales them by the kernel density integral transform.
 *
 * @example const { scaled, model } = scale(houses, { target: 'price', alpha: 'auto' })
 */
export function scale(data: Data, options?: ScaleOptions): Scaling {
  return runPlan(planScale(data, options));
}

export function* planScale(data: Data, options: ScaleOptions = {}): Plan<Scaling> {
  const { alpha, seed } = parseOptions(scaleOptions, options);
  const rows = select(data, options);
  const drawn = () => [drawnFrom(rows, sampleRows(rows.rows.length, SAMPLE_ROWS, seed))];
  const chosen = alpha === 'auto' ? yield* planAlpha(drawn(), options) : undefined;
  const { kdi, decisions } = settle(options, chosen);
  const model = fitKdi(rows.data, kdi);
  const scaled = model.transform(rows.data);
  return {
    scaled,
    model,
    tuning: chosen?.tuning,
    decisions: [...rows.decisions, ...decisions],
    notes: rows.notes,
    warnings: model.warnings,
  };
}
