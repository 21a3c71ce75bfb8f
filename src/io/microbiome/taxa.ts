// Lineages such as "k__Bacteria; p__Firmicutes; c__", and the ranks that features are added up to.
import * as v from 'valibot';
import { whole } from '../../core/options.ts';

export const TAXONOMIC_RANKS = [
  'kingdom',
  'phylum',
  'class',
  'order',
  'family',
  'genus',
  'species',
  'strain',
] as const;

/** A taxonomic rank, by name or by its depth from 1. */
export type Level = (typeof TAXONOMIC_RANKS)[number] | number;

export const levelOption = v.optional(
  v.pipe(
    v.union([v.picklist(TAXONOMIC_RANKS), whole(1, 20)]),
    v.transform((level) => (typeof level === 'number' ? level : TAXONOMIC_RANKS.indexOf(level) + 1)),
  ),
);

const PREFIX = /^(?:[a-z]|D_\d+)__/;

export const ranksOf = (lineage: string) => lineage.split(/[;|]/).map((rank) => rank.trim());

/** Whether a name is a lineage of its own, as in a collapsed table or a MetaPhlAn profile. */
export const isLineage = (name: string) => PREFIX.test(name) || /;.*;/.test(name);

/** A lineage cut or padded to a depth. Every spelling of an unknown rank becomes `__`. */
export function lineageAt(lineage: string, depth: number): string {
  const ranks = ranksOf(lineage);
  return Array.from({ length: depth }, (_, k) => (bare(ranks[k] ?? '') ? ranks[k] : '__')).join(';');
}

/** The lowest rank that is known, for people to read. A bare epithet follows its genus. */
export function taxonName(lineage: string): string {
  const ranks = ranksOf(lineage).filter(bare);
  const [above = '', last = 'unassigned'] = [ranks.at(-2), ranks.at(-1)];
  const epithet = /^s__[a-z]/.test(last) && above.startsWith('g__');
  return epithet ? `${bare(above)} ${bare(last)}` : bare(last);
}

function bare(rank: string): string {
  return rank.replace(PREFIX, '').replaceAll('_', ' ').trim();
}

/** Whether some of these lineages hold others, as MetaPhlAn's do, so that adding them would count reads twice. */
export function isStacked(names: readonly string[]): boolean {
  const all = new Set(names);
  return names.some((name) => name.includes('|') && all.has(name.slice(0, name.lastIndexOf('|'))));
}
