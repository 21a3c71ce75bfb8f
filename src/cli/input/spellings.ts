import type { Label } from '../../core/labels.ts';
import { respeltLevel } from '../../core/levels.ts';
import type { Selection } from '../../schema/select.ts';
import type { Context } from '../framework/context.ts';

/** The one of a model's categories that a cell stands for, if any. */
export function knownSpelling(cell: Label, categories: readonly string[]): string | undefined {
  const text = String(cell);
  if (categories.includes(text)) return text;
  return respeltLevel(typeof cell === 'number' ? cell : text, categories);
}

/** A column's labels. What was made of their spellings is reported. */
export function unifiedLabels(
  context: Pick<Context, 'note' | 'warn'>,
  rows: Selection,
  name: string,
  _earlier?: unknown,
): Label[] {
  const labels = rows.labels(name);
  context.note(...rows.notes);
  context.warn(...rows.warnings);
  return labels;
}
