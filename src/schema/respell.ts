import { show, showAll } from '../core/errors.ts';
import type { Label } from '../core/labels.ts';
import { areOneWord, foldLabel } from '../core/levels.ts';

/** How often each text stands among some labels, added to any earlier counts. */
export function countTexts(
  labels: readonly (Label | null)[],
  counts = new Map<string, number>(),
): Map<string, number> {
  for (const label of labels) if (typeof label === 'string') counts.set(label, (counts.get(label) ?? 0) + 1);
  return counts;
}

export interface Spellings {
  /** Each respelling, with its word's usual spelling. */
  respellings: ReadonlyMap<unknown, string>;
  notes: string[];
  warnings: string[];
}

/**
 * The respellings among a column's labels. A spelling is merged if it is at most half as common as its word's usual one.
 * Where one is commoner than that, as with the genes Sod1 and SOD1, all are kept apart.
 */
export function findRespellings(name: string, counts: ReadonlyMap<string, number>): Spellings {
  const count = (text: string) => counts.get(text) as number;
  const words = new Map<string, string[]>();
  for (const text of [...counts.keys()].sort((a, b) => count(b) - count(a) || (a < b ? -1 : 1))) {
    const word = foldLabel(text);
    words.get(word)?.push(text) ?? words.set(word, [text]);
  }
  const respellings = new Map<unknown, string>();
  const apart: string[] = [];
  for (const spellings of words.values()) {
    const [usual, ...others] = spellings;
    if (others.length === 0) continue;
    if (areOneWord(spellings) && 2 * count(others[0]) <= count(usual))
      for (const other of others) respellings.set(other, usual);
    else apart.push(...spellings);
  }
  const merged = `In column ${show(name)}, took ${showAll([...respellings.keys()])} for ${showAll([...respellings.values()])}.`;
  const alike = `Column ${show(name)} has ${showAll(apart)}, which differ only in letter case or how they are typed. They are kept apart.`;
  return {
    respellings,
    notes: respellings.size > 0 ? [merged] : [],
    warnings: apart.length > 0 ? [alike] : [],
  };
}
