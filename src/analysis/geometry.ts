// The one choice of geometry: whether a table's rows are compositions, and which of its columns are their parts.
import { groupFeatures } from '../composition/grouping.ts';
import { identifiersIn } from '../composition/identifiers.ts';
import { emptySample, rowSums } from '../composition/parts.ts';
import { Counts, declaredAbundances, SampleSheet } from '../composition/samples.ts';
import type { Data } from '../core/columns.ts';
import { DEFAULT, type Decision, GIVEN } from '../core/decisions.ts';
import { KernelkitError, show, showAll } from '../core/errors.ts';
import { optionError } from '../core/options.ts';
import type { Kernel, KernelName } from '../machines/kernels.ts';
import { type ColumnOptions, type Role, withTypes } from '../schema/choose.ts';
import type { Field } from '../schema/field.ts';
import { Sheet, toSheet } from '../schema/sheet.ts';
import { abundancesIn, nonParts } from './geometry/abundances.ts';

export const GEOMETRIES = ['radial', 'clr', 'none'] as const;

/** Compositions on the sphere or as centred log-ratios, or an ordinary table. */
export type Geometry = (typeof GEOMETRIES)[number];

/** The radial map's power where there is no target to choose one by. docs/microbiome.md has the comparison. */
export const DEFAULT_POWER = 0.25;

/** The options of an analysis that bear on its geometry. Those for one geometry imply it. */
export interface GeometryOptions extends ColumnOptions {
  geometry?: Geometry;
  power?: number | 'auto';
  zeros?: string;
  kernel?: Kernel | KernelName;
  scale?: unknown;
}

export interface GeometryContext {
  /** The target and the other columns that are no data. */
  roles?: readonly (Role | undefined)[];
  /** Whether counts of unknown things stay an ordinary table, since a row's total may be what matters. */
  keepTotals?: boolean;
}

export interface ChosenGeometry {
  /** The data, with a row for each sample. */
  sheet: Sheet;
  geometry: Geometry;
  /** The columns that are parts, and occur in some sample. An ordinary table has none. */
  parts: string[] | undefined;
  /** A short name for each of those. */
  taxa: string[] | undefined;
  /** The power given, or the default. */
  power: number;
  decisions: Decision[];
}

/** What the user says comes first, then what the file's format declares, and then what the values show. */
export function chooseGeometry(
  data: Data,
  options: GeometryOptions = {},
  { roles = [], keepTotals = false }: GeometryContext = {},
): ChosenGeometry {
  const { samples, notes } = inRows(data);
  const declared = samples instanceof SampleSheet ? samples.taxa : undefined;
  const sheet = withTypes(samples, options.types);
  const power = typeof options.power === 'number' ? options.power : DEFAULT_POWER;
  const asked = askedGeometry(options);
  const { fields, notes: unused } =
    asked === 'none' ? { fields: [], notes: [] } : partsAmong(sheet, options, roles, !declared);
  const { geometry, reason } = asked
    ? { geometry: asked, reason: options.geometry ? GIVEN : DEFAULT }
    : declared
      ? { geometry: 'radial' as const, reason: DEFAULT }
      : geometryOf(fields, options, keepTotals);
  const decide = (sentences: string[]) => {
    const told = [...(reason === GIVEN || reason === DEFAULT ? [] : [reason]), ...sentences];
    return [{ option: 'geometry', value: geometry, reason: told.join(' ') || reason }];
  };
  if (geometry === 'none')
    return { sheet, geometry, parts: undefined, taxa: undefined, power, decisions: decide(notes) };

  const given = fields.map(({ name }) => name);
  const grouping = declared ? undefined : groupFeatures(given, {}, sheet.source);
  const labels = declared ?? new Map(grouping?.names.map((name, j) => [name, grouping.taxa[j]]));
  const parts = (grouping?.names ?? given).filter((name) => sheet.field(name).numbers().some(Boolean));
  requireParts(sheet, parts);
  const decisions = decide([...notes, ...(grouping?.notes ?? []), ...unused]);
  return { sheet, geometry, parts, taxa: parts.map((name) => labels.get(name) ?? name), power, decisions };
}

/** The columns that would be parts: those named, or else the numeric ones that have no role and pass a `check`. */
export function partsAmong(
  sheet: Sheet,
  { columns, exclude = [] }: ColumnOptions,
  roles: readonly unknown[],
  check = true,
) {
  const busy = new Set([...roles, ...exclude].map((name) => typeof name === 'string' && sheet.find(name)));
  const offered =
    columns?.map((name) => sheet.field(name)) ??
    sheet.fields.filter((field) => !field.aside && field.type === 'number');
  const numeric = [...new Set(offered)].filter((field) => !busy.has(field));
  const left = check && !columns ? nonParts(numeric) : new Map<Field, string>();
  const unused = [...left].map(([{ name }, why]) => `${show(name)} (${why})`).join(', ');
  return {
    fields: numeric.filter((field) => !left.has(field)),
    notes: unused ? [`Not taken as parts: ${unused}. Option columns can name the parts.`] : [],
  };
}

function inRows(data: Data): { samples: Sheet; notes: string[] } {
  if (data instanceof Counts) return { samples: new SampleSheet(data, new Sheet([])), notes: [] };
  const sheet = toSheet(data);
  const table = sheet instanceof SampleSheet ? undefined : declaredAbundances(sheet);
  return table
    ? { samples: new SampleSheet(table.counts, table.metadata), notes: table.notes }
    : { samples: sheet, notes: [] };
}

/** The geometry that the options name or imply. Options of two geometries are refused. */
function askedGeometry({ geometry, power, zeros, kernel }: GeometryOptions): Geometry | undefined {
  const { type, power: own } = typeof kernel === 'string' ? ({ type: kernel } as Kernel) : (kernel ?? {});
  const isSpherical = type === 'geodesic' || type === 'von-mises-fisher';
  const radialFor = (power ?? own) ? 'a power' : isSpherical && `the ${type} kernel`;
  const asked =
    geometry ?? (radialFor ? 'radial' : zeros ? 'clr' : type === 'precomputed' ? 'none' : undefined);
  if (radialFor && asked !== 'radial') throw optionError('geometry', `radial for ${radialFor}`, asked);
  if (zeros && asked !== 'clr') throw optionError('geometry', 'clr for option zeros', asked);
  return asked;
}

function geometryOf(
  fields: Field[],
  { scale }: GeometryOptions,
  keepTotals: boolean,
): { geometry: Geometry; reason: string } {
  const kind = abundancesIn(fields);
  if (kind === 'taxa') return { geometry: 'radial', reason: DEFAULT };
  if (!kind || scale !== undefined) return { geometry: 'none', reason: DEFAULT };
  if (kind === 'doubtful' || (kind === 'counts' && keepTotals)) {
    const reason =
      "Most values are 0 and none is negative. If the rows are compositions, pass geometry: 'radial'.";
    return { geometry: 'none', reason };
  }
  const reason = `Took the rows for compositions, since they are ${kind === 'shares' ? kind : 'counts'} with many zeros. If they are not, pass geometry: 'none'.`;
  return { geometry: 'radial', reason };
}

/** Some rows' identifiers, or else their places. */
export function sampleNames(sheet: Sheet, rows: Iterable<number>): string[] {
  const key = sheet.fields.find(({ type }) => type === 'identifier');
  const ids = key && identifiersIn(key);
  return Array.from(rows, (row) => ids?.[row] || sheet.place(row));
}

function requireParts(sheet: Sheet, parts: string[]): void {
  if (parts.length === 0) {
    const message = `No column of ${sheet.source} holds parts of a composition. It has ${showAll(sheet.names)}.`;
    throw new KernelkitError('insufficient-data', message);
  }
  const columns = parts.map((name) => sheet.field(name).numbers());
  const row = rowSums(columns).findIndex((sum, i) => sum === 0 && columns.every((column) => column[i] === 0));
  if (row >= 0) throw emptySample(sampleNames(sheet, [row])[0]);
}
