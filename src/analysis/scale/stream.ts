import { parseOptions } from '../../core/options.ts';
import { type Plan, runPlan } from '../../core/plan.ts';
import type { Table } from '../../core/table.ts';
import { sampleScan, stackTables } from '../../schema/gather.ts';
import type { Scan } from '../../schema/scan.ts';
import { fitScan } from './fit.ts';
import { drawnFrom, SAMPLE_ROWS, type ScaleOptions, scaleOptions, settle } from './options.ts';

export interface StreamLimits {
  /** Runs the choice of alpha, which a worker pool may do. */
  run?<Result>(plan: Plan<Result>): Promise<Result>;
  /** The most numbers that may be held in memory. */
  cells?: number;
}

/** As `scale`, for a table in batches whose columns are already chosen. The rows are scaled as they are taken. */
export async function scaleScan(
  input: Scan,
  options: ScaleOptions,
  { run, cells = Infinity }: StreamLimits = {},
) {
  const { alpha, seed } = parseOptions(scaleOptions, options);
  const plan =
    alpha === 'auto' &&
    (await import('./alpha.ts')).planAlpha(await sampleScan(input, SAMPLE_ROWS, seed, drawnFrom), options);
  const chosen = plan ? await (run ?? runPlan)(plan) : undefined;
  const { kdi, decisions } = settle(options, chosen);
  const { model, notes } = await fitScan(input, kdi, cells);
  return {
    model,
    options: kdi,
    chosen,
    decisions: [...input.last.decisions, ...decisions],
    notes,
    /** The batches, with the scaled columns in place of the chosen ones. */
    async *batches() {
      for await (const rows of input.batches()) yield rows.replace(model.transform(rows.data));
    },
    /** Enough of the rows to draw their histograms. */
    sample: async (): Promise<Table> =>
      stackTables(await sampleScan(input, SAMPLE_ROWS, seed, (batch, rows) => batch.data.take(rows))),
  };
}
