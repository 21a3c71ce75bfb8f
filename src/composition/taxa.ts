// Lineages such as "k__Bacteria; p__Firmicutes; c__", and the ranks that features are added up to.
import * as v from 'valibot';
import { whole } from '../core/options.ts';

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

/** The depth of each rank's letter. Kraken, SILVA and GTDB start with a domain, and MetaPhlAn ends with `t__`. */
const DEPTHS: Record<string, number> = { d: 1, k: 1, p: 2, c: 3, o: 4, f: 5, g: 6, s: 7, t: 8 };

/** A lineage's ranks, without the bootstrap percentages that mothur adds. */
const ranksOf = (lineage: string) => lineage.split(/[;|]/).map((rank) => rank.trim().replace(/\(\d+\)$/, ''));

/** A rank's depth is its prefix's, since a lineage may skip ranks. Without a prefix it is its place. */
const depthAt = (rank: string, place: number) => (rank.startsWith('__', 1) && DEPTHS[rank[0]]) || place + 1;

/** The depth of a lineage's last rank. */
export function depthOf(lineage: string): number {
  const ranks = ranksOf(lineage);
  return depthAt(ranks[ranks.length - 1], ranks.length - 1);
}

/** Whether a name is a lineage of its own, as in a collapsed table or a MetaPhlAn profile. */
export const isLineage = (name: string) => PREFIX.test(name) || /;.*;/.test(name);

/** A lineage cut or padded to a depth. Every spelling of an unknown rank becomes `__`. */
export function lineageAt(lineage: string, depth: number): string {
  const placed: string[] = Array(depth).fill('__');
  for (const [place, rank] of ranksOf(lineage).entries()) {
    if (bare(rank) && depthAt(rank, place) <= depth) placed[depthAt(rank, place) - 1] = rank;
  }
  return placed.join(';');
}

/** The lowest rank that is known, for people to read. A bare epithet follows its genus. */
export function taxonName(lineage: string): string {
  const ranks = ranksOf(lineage).filter(bare);
  const [above = '', last = 'unassigned'] = [ranks.at(-2), ranks.at(-1)];
  const epithet = /^s__[a-z]/.test(last) && above.startsWith('g__');
  return epithet ? `${bare(above)} ${bare(last)}` : bare(last);
}

/** Short names for some lineages. Those that would be equal are told apart by the rank above, or else by a number. */
export function taxonNames(lineages: readonly string[]): string[] {
  const own = lineages.map((each) => `${each.endsWith(';__') ? 'unclassified ' : ''}${taxonName(each)}`);
  const parent = (j: number) => taxonName(ranksOf(lineages[j]).filter(bare).slice(0, -1).join(';'));
  const numbered = tellApart(own, (j) => `${j + 1}`);
  const byParent = tellApart(own, parent);
  const counts = tally(byParent);
  return byParent.map((name, j) => (counts.get(name) === 1 ? name : numbered[j]));
}

function tellApart(names: string[], suffix: (j: number) => string): string[] {
  const counts = tally(names);
  return names.map((name, j) => (counts.get(name) === 1 ? name : `${name} (${suffix(j)})`));
}

function tally(names: readonly string[]): Map<string, number> {
  return names.reduce(
    (counts, name) => counts.set(name, (counts.get(name) ?? 0) + 1),
    new Map<string, number>(),
  );
}

/** Labels that tell features apart: a hash's first characters, a sequence's number in the table, or the identifier. */
export function featureLabels(ids: readonly string[]): string[] {
  const short = ids.map((id, j) => {
    if (/^[acgtn]{30,}$/i.test(id)) return `ASV ${j + 1}`;
    return /^[\da-f]{32,}$/.test(id) ? id.slice(0, 8) : id;
  });
  const counts = tally(short);
  return short.map((label, j) => (counts.get(label) === 1 ? label : ids[j]));
}

function bare(rank: string): string {
  return rank.replace(PREFIX, '').replaceAll('_', ' ').trim();
}

/** Whether some of these lineages hold others, as MetaPhlAn's do, so that adding them would count reads twice. */
export function isStacked(names: readonly string[]): boolean {
  const all = new Set(names);
  return names.some((name) => name.includes('|') && all.has(name.slice(0, name.lastIndexOf('|'))));
}
