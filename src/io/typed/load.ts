import type { Field } from '../../schema/field.ts';

/** Makes every cell readable. Nested Parquet columns wait for this, since most only pass through. */
export async function loadCells(fields: readonly Field[]): Promise<void> {
  for (const { cells } of fields) for (const { load } of cells.stored ?? []) if (load) await load();
}
