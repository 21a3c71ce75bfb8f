import { show } from '../core/errors.ts';
import type { Label } from '../core/labels.ts';

/** A warning if two labels look alike. "Aa" and "aa" may be a slip or two genotypes, so they are only pointed out. */
export function spellingWarnings(column: string, labels: Iterable<Label | null | undefined>): string[] {
  const first = new Map<string, string>();
  for (const text of new Set(labels)) {
    if (typeof text !== 'string') continue;
    const plain = text.normalize('NFKC').toLowerCase().replace(/\.$/, '');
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
