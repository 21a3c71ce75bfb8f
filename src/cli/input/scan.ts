import { isFeatureTable } from '../../composition/features.ts';
import { compactCells } from '../../io/compact.ts';
import { type Scan, scan as scanBatches } from '../../schema/scan.ts';
import type { SelectOptions } from '../../schema/select.ts';
import type { Context } from '../framework/context.ts';

/**
 * Opens the command's files for streaming, and chooses columns by its flags. A command that makes several passes
 * asks to `keep` what it can; the chosen columns then have their numbers, but not their text.
 */
export async function scan(context: Context, options: SelectOptions = {}, keep = false): Promise<Scan> {
  const { columns, exclude, target, types } = context.flags;
  return scanBatches(
    await context.reopenable(),
    { columns, exclude, target, types, ...options },
    {
      compact: keep ? compactCells : undefined,
      onBatch(rows) {
        context.rows = rows;
      },
      onPass({ notes, leftOut, last: { sheet } }) {
        context.note(...notes);
        if (isFeatureTable(sheet))
          context.note(
            `Took ${sheet.source} as it is laid out: each column is a sample, and each row a feature.`,
          );
        if (options.complete) context.report({ rowsLeftOut: leftOut });
      },
    },
  );
}

/** Reports the columns that were not used, each with the reason, among an analysis's `decisions`. */
export function reportUnused(context: Context, { last }: Scan, decisions = last.decisions): void {
  const target = last.target === undefined ? [] : [{ name: last.target, reason: 'target' }];
  context.report({ passedThrough: [...last.unused, ...target] });
  context.decide(decisions);
}
