// The columns that a table's features are added into: one each, or one for each taxon of a rank.
import { KernelkitError, show } from '../core/errors.ts';
import { optionError } from '../core/options.ts';
import type { Sheet } from '../schema/sheet.ts';
import { indexIdentifiers } from './identifiers.ts';
import {
  depthOf,
  featureLabels,
  isLineage,
  isStacked,
  lineageAt,
  TAXONOMIC_RANKS,
  taxonName,
  taxonNames,
} from './taxa.ts';

export const LINEAGE_HEADING = /^(?:taxonomy|taxon|(?:consensus ?)?lineage)$/i;

export interface Grouping {
  names: string[];
  /** A short name for each column. */
  taxa: string[];
  /** The column of each feature, or −1 if it is left out. */
  targets: number[];
  notes: string[];
}

export interface Taxonomy {
  /** The depth of the rank that features are added up to. */
  level?: number;
  /** A sheet with each feature's lineage. */
  taxonomy?: Sheet;
}

/** `own` are the lineages that the table itself gives, if it does. */
export function groupFeatures(
  ids: string[],
  { level, taxonomy }: Taxonomy,
  source: string,
  own?: string[],
): Grouping {
  if (isStacked(ids)) return ids.some(isLineage) ? oneRank(ids, level, source) : unstratified(ids, source);
  const lineages = taxonomy ? lookUp(ids, taxonomy) : (own ?? (ids.some(isLineage) ? ids : undefined));
  if (level === undefined) {
    const names = ids.map((id, row) => id || `feature ${row + 1}`);
    const labels = lineages === ids ? taxonNames(ids) : featureLabels(names);
    const taxa = labels.map((label, j) =>
      lineages && lineages !== ids ? `${taxonName(lineages[j])} (${label})` : label,
    );
    return { names, taxa, targets: [...ids.keys()], notes: [] };
  }
  if (!lineages)
    throw optionError(
      'level',
      'given with option taxonomy, since the table has no lineages',
      rankName(level),
    );
  const columns = new Map<string, number>();
  const targets = lineages.map((lineage) => {
    const name = lineageAt(lineage, level);
    if (!columns.has(name)) columns.set(name, columns.size);
    return columns.get(name) as number;
  });
  const names = [...columns.keys()];
  const note = `Added ${ids.length} features up to ${names.length} taxa of rank ${rankName(level)}.`;
  return { names, taxa: taxonNames(names), targets, notes: [note] };
}

/** Each feature's lineage, from a table such as QIIME's taxonomy.tsv or one with a column for each rank. */
function lookUp(ids: string[], taxonomy: Sheet): string[] {
  const [key, ...rest] = taxonomy.fields;
  const single = rest.find(({ name }) => LINEAGE_HEADING.test(name));
  const columns = (single ? [single] : rest.filter(({ type }) => type !== 'number')).map((field) =>
    field.texts(),
  );
  const rows = indexIdentifiers(key, 'Feature');
  return ids.map((id) => {
    const row = rows.get(id);
    if (row !== undefined) return columns.map((ranks) => ranks[row] ?? '').join(';');
    throw new KernelkitError('invalid-file', `${taxonomy.source} has no lineage for feature ${show(id)}.`);
  });
}

function only(ids: string[], isKept: (id: string) => boolean) {
  const names: string[] = [];
  return { names, targets: ids.map((id) => (isKept(id) ? names.push(id) - 1 : -1)) };
}

/** A table that stacks every rank gives just one: by default the species, or else the lowest that it has. */
function oneRank(ids: string[], given: number | undefined, source: string): Grouping {
  const lowest = ids.filter(isLineage).reduce((most, id) => Math.max(most, depthOf(id)), 0);
  const depth = given ?? Math.min(lowest, 1 + TAXONOMIC_RANKS.indexOf('species'));
  const isOfRank = (id: string) => isLineage(id) && depthOf(id) === depth;
  // A domain and a kingdom within it have one depth, and the reads must count once.
  const { names, targets } = only(
    ids,
    (id) => isOfRank(id) && !(id.includes('|') && isOfRank(id.slice(0, id.lastIndexOf('|')))),
  );
  if (names.length === 0)
    throw new KernelkitError('invalid-file', `${source} has no rows of rank ${rankName(depth)}.`);
  const note = `Took the ${names.length} rows of rank ${rankName(depth)} from ${source}, which stacks every rank. Choose another with option level.`;
  return { names, taxa: taxonNames(names), targets, notes: [note] };
}

/** HUMAnN lists each function's total, and then its share in each species. Three rows count what was not assigned. */
export function unstratified(ids: string[], source: string): Grouping {
  const { names, targets } = only(ids, (id) => !/\||^UN(?:MAPPED|INTEGRATED|GROUPED)$/.test(id));
  const note = `Took the ${names.length} community totals from ${source}, without the rows by species or of unassigned reads.`;
  return { names, taxa: names, targets, notes: names.length < ids.length ? [note] : [] };
}

const rankName = (depth: number) => TAXONOMIC_RANKS[depth - 1] ?? depth;
