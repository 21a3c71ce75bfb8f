// What the page shows of a table before any method is run on it.
import { brief, counted, listed } from '../../src/cli/framework/messages.ts';
import { isFeatureTable } from '../../src/composition/features.ts';
import { cellText } from '../../src/core/read-cells.ts';
import { extentOf } from '../../src/numeric/moments.ts';
import type { Field, FieldType } from '../../src/schema/field.ts';
import type { Sheet } from '../../src/schema/sheet.ts';
import { densityGrid } from '../../src/smoothing/density-grid.ts';
import { FLAGS } from './execute.ts';

export interface ColumnInfo {
  name: string;
  type: FieldType;
  missing: number;
  /** Whether its values are few enough to be groups or classes. */
  grouping: boolean;
  /** Its range, or its first few values. */
  values: string;
  /** For numbers, heights from 0 to 1 that sketch the density. */
  shape?: number[];
}

/** The first cells of a table, as text. */
export interface Excerpt {
  names: string[];
  numeric: boolean[];
  rows: string[][];
  rowCount: number;
  columnCount: number;
}

export interface Overview {
  /** Every column or, of a very wide table, those at either end. */
  columns: ColumnInfo[];
  excerpt: Excerpt;
  notes: readonly string[];
  /** Whether the file has a row for each taxon, as BIOM has. */
  featureTable: boolean;
  metadata: ColumnInfo[];
  /** What each command can be asked. */
  flags: typeof FLAGS;
}

const MOST_COLUMNS = 400;
const EXCERPT = { rows: 6, columns: 40 };
const MOST_GROUPS = { text: 50, number: 12 };

export function overviewOf(sheet: Sheet, metadata: Sheet | undefined): Overview {
  return {
    columns: ends(sheet.fields, MOST_COLUMNS).map(describe),
    excerpt: excerptOf([sheet]),
    notes: sheet.notes,
    featureTable: isFeatureTable(sheet, metadata),
    metadata: ends(metadata?.fields.slice(1) ?? [], MOST_COLUMNS).map(describe),
    flags: FLAGS,
  };
}

export function excerptOf(batches: readonly Sheet[]): Excerpt {
  const [first] = batches;
  const fields = ends(first.fields, EXCERPT.columns);
  const shown = (field: Field, row: number) => {
    const cell = field.cell(row);
    return typeof cell === 'number' && cell % 1 ? brief(cell, 6) : cellText(cell).slice(0, 80);
  };
  return {
    names: fields.map(({ name }) => name),
    numeric: fields.map(({ type }) => type === 'number'),
    rows: Array.from({ length: Math.min(EXCERPT.rows, first.rowCount) }, (_, row) =>
      fields.map((field) => shown(field, row)),
    ),
    rowCount: batches.reduce((sum, { rowCount }) => sum + rowCount, 0),
    columnCount: first.fields.length,
  };
}

/** Labels and results stand last, so a long list keeps its end as well as its start. */
function ends<Item>(items: readonly Item[], most: number): readonly Item[] {
  return items.length <= most ? items : [...items.slice(0, 0.75 * most), ...items.slice(-0.25 * most)];
}

function describe(field: Field): ColumnInfo {
  const { name, type, missingCount: missing } = field;
  if (type !== 'number') {
    const distinct = firstDistinct(field.texts(), MOST_GROUPS.text + 1);
    const grouping = type === 'category' && distinct.length > 1 && distinct.length <= MOST_GROUPS.text;
    const shown = distinct.map((text) => text.slice(0, 40));
    const values =
      distinct.length > MOST_GROUPS.text ? `${shown.slice(0, 3).join(', ')}, …` : listed(shown, 4);
    return { name, type, missing, grouping, values };
  }
  const { numbers, tally } = field.cells.survey();
  const finite = numbers.map((value) => (Number.isFinite(value) ? value : Number.NaN));
  const { min, max, count } = extentOf(finite);
  const distinct = firstDistinct(finite, MOST_GROUPS.number + 1);
  const odd = tally.texts + tally.dates + tally.unclear;
  return {
    name,
    type,
    missing,
    grouping:
      distinct.length > 1 && distinct.length <= MOST_GROUPS.number && distinct.every(Number.isInteger),
    values: [
      count && `${brief(min, 6)} to ${brief(max, 6)}`,
      odd && `${counted(odd, 'cell')} not read as numbers`,
    ]
      .filter(Boolean)
      .join('; '),
    shape: min < max && max - min < Infinity ? sketch(finite, min, max) : undefined,
  };
}

function firstDistinct<Value>(values: Iterable<Value | null>, most: number): Value[] {
  const distinct = new Set<Value>();
  for (const value of values) {
    if (value !== null && !Number.isNaN(value) && distinct.add(value).size === most) break;
  }
  return [...distinct];
}

function sketch(values: Float64Array, min: number, max: number): number[] {
  const { density } = densityGrid(values, { size: 64, extent: [min, max], bandwidth: (max - min) / 50 });
  const peak = Math.max(...density);
  return Array.from(density, (height) => height / peak);
}
