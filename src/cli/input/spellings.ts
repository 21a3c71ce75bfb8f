// "Male", "MALE" and "male." are one category, but "AA", "Aa" and "aa" are three genotypes.
import { show, showAll } from '../../core/errors.ts';
import type { Label } from '../../core/labels.ts';
import type { Selection } from '../../schema/select.ts';
import type { Context } from '../framework/context.ts';

/** What is left of a text without its letter case, its letters' width and a final full stop. */
function fold(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=\p{L})\.$/u, '');
}

/** Whether texts that fold alike are one word. In a short code, or in the middle of one, case may have a meaning. */
function areOneWord(spellings: readonly string[]): boolean {
  const folded = fold(spellings[0]);
  return (folded.length > 2 || folded === 'no') && !spellings.some((text) => /\p{Ll}\p{Lu}/u.test(text));
}

/** The one of a model's categories that a cell stands for, if any. */
export function knownSpelling(cell: Label, categories: readonly string[]): string | undefined {
  const text = String(cell);
  if (categories.includes(text)) return text;
  const alike = categories.filter((each) => fold(each) === fold(text));
  return alike.length === 1 && areOneWord([text, ...alike]) ? alike[0] : undefined;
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
