import { show, showAll } from '../../core/errors.ts';
import type { Label } from '../../core/labels.ts';
import { areOneWord, foldLabel as fold, respeltLevel } from '../../core/levels.ts';
import type { Selection } from '../../schema/select.ts';
import type { Context } from '../framework/context.ts';

/** The one of a model's categories that a cell stands for, if any. */
export function knownSpelling(cell: Label, categories: readonly string[]): string | undefined {
  const text = String(cell);
  if (categories.includes(text)) return text;
  return respeltLevel(typeof cell === 'number' ? cell : text, categories);
}

/** A column's labels, with each word in its commonest spelling, or in the one that `earlier` batches gave it. */
export function unifiedLabels(
  context: Pick<Context, 'note' | 'warn'>,
  rows: Selection,
  name: string,
  earlier: Iterable<Label | undefined> = [],
): Label[] {
  const labels = rows.labels(name);
  const counts = new Map<Label, number>();
  for (const label of labels) if (typeof label === 'string') counts.set(label, (counts.get(label) ?? 0) + 1);
  for (const label of earlier) if (typeof label === 'string') counts.set(label, labels.length + 1);
  const groups = new Map<string, string[]>();
  for (const [text] of [...counts].sort(([, m], [, n]) => n - m) as [string, number][]) {
    groups.set(fold(text), [...(groups.get(fold(text)) ?? []), text]);
  }
  const clashes = [...groups.values()].filter((spellings) => spellings.length > 1);
  context.warn(...spellingWarnings(name, clashes.filter((spellings) => !areOneWord(spellings)).flat()));
  const merged = new Map<Label, string>(
    clashes
      .filter(areOneWord)
      .flatMap(([usual, ...others]) => others.map((other) => [other, usual] as const)),
  );
  if (merged.size === 0) return labels;
  context.note(
    `In column ${show(name)}, took ${showAll([...merged.keys()])} for ${showAll([...merged.values()])}.`,
  );
  return labels.map((label) => merged.get(label) ?? label);
}

/** A warning if two labels look alike, though they are kept apart. */
export function spellingWarnings(column: string, labels: Iterable<Label | null | undefined>): string[] {
  const first = new Map<string, string>();
  for (const text of new Set(labels)) {
    if (typeof text !== 'string') continue;
    const plain = fold(text);
    const other = first.get(plain);
    first.set(plain, text);
    if (other === undefined) continue;
    const difference = other.toLowerCase() === text.toLowerCase() ? 'letter case' : 'how they are typed';
    return [
      `Column ${show(column)} has both ${show(other)} and ${show(text)}, which differ only in ${difference}. They are kept apart.`,
    ];
  }
  return [];
}
