import { show, showAll } from '../core/errors.ts';
import type { Label } from '../core/labels.ts';
import { areOneWord, foldLabel } from '../core/levels.ts';

/**
 * A column's labels, with each slip in its word's usual spelling. A spelling is a slip if it is at most half as
 * common as the usual one. Where one is commoner than that, as with the genes Sod1 and SOD1, all are kept apart.
 */
export function unifySpellings<L extends Label | null>(name: string, labels: L[]) {
  const counts = new Map<string, number>();
  for (const label of labels) if (typeof label === 'string') counts.set(label, (counts.get(label) ?? 0) + 1);
  const count = (text: string) => counts.get(text) as number;
  const words = new Map<string, string[]>();
  for (const text of [...counts.keys()].sort((a, b) => count(b) - count(a) || (a < b ? -1 : 1))) {
    const word = foldLabel(text);
    words.get(word)?.push(text) ?? words.set(word, [text]);
  }
  const slips = new Map<unknown, string>();
  const apart: string[] = [];
  for (const spellings of words.values()) {
    const [usual, ...others] = spellings;
    if (others.length === 0) continue;
    if (areOneWord(spellings) && 2 * count(others[0]) <= count(usual))
      for (const other of others) slips.set(other, usual);
    else apart.push(...spellings);
  }
  const merged = `In column ${show(name)}, took ${showAll([...slips.keys()])} for ${showAll([...slips.values()])}.`;
  const alike = `Column ${show(name)} has ${showAll(apart)}, which differ only in letter case or how they are typed. They are kept apart.`;
  return {
    labels: slips.size > 0 ? labels.map((label) => (slips.get(label) as L) ?? label) : labels,
    notes: slips.size > 0 ? [merged] : [],
    warnings: apart.length > 0 ? [alike] : [],
  };
}
