// What the page shows of a table before any method is run on it.
import { readingFlags, shared } from '../../src/cli/framework/flags.ts';
import { counted, listed } from '../../src/cli/framework/messages.ts';
import { isRecording } from '../../src/cli/input/pictures.ts';
import { isFeatureTable } from '../../src/composition/features.ts';
import { hasFewValues } from '../../src/core/labels.ts';
import type { ReadOptions } from '../../src/io/options.ts';
import { extentOf } from '../../src/numeric/moments.ts';
import { type ColumnOptions, withTypes } from '../../src/schema/choose.ts';
import type { Field, FieldType } from '../../src/schema/field.ts';
import type { Sheet } from '../../src/schema/sheet.ts';
import { densityGrid } from '../../src/smoothing/density-grid.ts';
import type { FileRoles, Typed } from '../call.ts';
import { type Excerpt, ends, excerptOf, shownNumber } from './excerpt.ts';
import { FLAGS, parseFlags } from './execute.ts';
import type { FileCache } from './file-cache.ts';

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

export interface Overview {
  /** Every column or, of a very wide table, those at either end. */
  columns: ColumnInfo[];
  /** The name of every column. */
  names: readonly string[];
  excerpt: Excerpt;
  notes: readonly string[];
  /** Whether the file has a row for each taxon, as BIOM has. */
  featureTable: boolean;
  /** Of a recording with several rates, the channels at that of the first. */
  channels?: readonly string[];
  metadata: ColumnInfo[];
  /** What each command can be asked. */
  flags: typeof FLAGS;
}

/** The columns that are described. A budget: each has a histogram and a control. */
const MOST_COLUMNS = 400;
/** Text with more values than this is not proposed as groups or classes. */
const MOST_GROUPS = 50;

export async function overviewOf(cache: FileCache, files: FileRoles, typed: Typed): Promise<Overview> {
  const reading: ReadOptions = parseFlags(readingFlags, typed);
  const { types = {} }: ColumnOptions = parseFlags({ types: shared.types }, typed);
  const retyped = (sheet: Sheet) =>
    withTypes(sheet, Object.fromEntries(Object.entries(types).filter(([name]) => sheet.find(name))));
  const { sheet, channels } = await readTable(cache, files.table as string, reading);
  const { missing, encoding } = reading;
  const metadata = files.metadata
    ? (await cache.parse(files.metadata, { missing, encoding })).whole
    : undefined;
  return {
    columns: ends(retyped(sheet).fields, MOST_COLUMNS).map(describe),
    names: sheet.names,
    excerpt: excerptOf([sheet]),
    notes: sheet.notes,
    featureTable: isFeatureTable(sheet, metadata),
    channels,
    metadata: ends(metadata ? retyped(metadata).fields.slice(1) : [], MOST_COLUMNS).map(describe),
    flags: FLAGS,
  };
}

async function readTable(cache: FileCache, name: string, reading: ReadOptions) {
  if (!isRecording(name)) return { sheet: (await cache.parse(name, reading)).whole };
  const { readRecording, toSignals } = await import('../../src/io/recording/index.ts');
  const recording = await readRecording(await cache.bytes(name), name);
  const [first] = recording.channels;
  if (recording.channels.every(({ rate }) => rate === first.rate))
    return { sheet: toSignals(recording, { name }).sheet };
  const { sheet } = toSignals(recording, { name, columns: [first.label] });
  return { sheet, channels: sheet.fields.slice(1).flatMap((field) => (field.aside ? [] : field.name)) };
}

function describe(field: Field): ColumnInfo {
  const { name, type, missingCount: missing } = field;
  if (type !== 'number') {
    const distinct = firstDistinct(field.texts(), MOST_GROUPS + 1);
    const most = Math.min(MOST_GROUPS, (field.cells.length - missing) / 2);
    const grouping = type === 'category' && distinct.length > 1 && distinct.length <= most;
    const shown = distinct.map((text) => text.slice(0, 40));
    const values = distinct.length > MOST_GROUPS ? `${shown.slice(0, 3).join(', ')}, …` : listed(shown, 4);
    return { name, type, missing, grouping, values };
  }
  const { numbers, tally } = field.cells.survey();
  const finite = numbers.map((value) => (Number.isFinite(value) ? value : Number.NaN));
  const { min, max, count } = extentOf(finite);
  const odd = tally.texts + tally.dates + tally.unclear;
  return {
    name,
    type,
    missing,
    grouping: min < max && !tally.fractional && hasFewValues(finite),
    values: [
      count && `${shownNumber(min)} to ${shownNumber(max)}`,
      odd && `${counted(odd, 'cell')} not read as numbers`,
    ]
      .filter(Boolean)
      .join('; '),
    shape: min < max && max - min < Infinity ? sketch(finite, min, max) : undefined,
  };
}

function firstDistinct(texts: readonly (string | null)[], most: number): string[] {
  const distinct = new Set<string>();
  for (const text of texts) if (text !== null && distinct.add(text).size === most) break;
  return [...distinct];
}

function sketch(values: Float64Array, min: number, max: number): number[] {
  const { density } = densityGrid(values, { size: 64, extent: [min, max], bandwidth: (max - min) / 50 });
  const peak = Math.max(...density);
  return Array.from(density, (height) => height / peak);
}
