// What `ordinate` and `testEffect` share: the samples' columns, and the space in which they are compared.
import * as v from 'valibot';
import { checkParts } from '../composition/parts.ts';
import { countsBehind } from '../composition/thin.ts';
import { DEFAULT_ZEROS, type ZeroMethod, zeroMethod } from '../composition/zeros.ts';
import type { Data } from '../core/columns.ts';
import { type Decision, GIVEN } from '../core/decisions.ts';
import { KernelkitError } from '../core/errors.ts';
import { optionError, parseOptions, type Settings } from '../core/options.ts';
import type { Table } from '../core/table.ts';
import { DISSIMILARITIES, type Dissimilarity } from '../machines/dissimilarity.ts';
import { checkRows } from '../machines/gram/space.ts';
import { type Kernel, type KernelName, kernelOption } from '../machines/kernels.ts';
import { type ColumnOptions, type Role, type Selection, select, selectOptions } from '../schema/select.ts';
import type { Sheet } from '../schema/sheet.ts';
import type { Step } from '../workflow/steps.ts';
import { decisionsOf } from './decisions.ts';
import { distanceColumns } from './geometry/distances.ts';
import { chooseGeometry, GEOMETRIES, type Geometry, sampleNames } from './geometry.ts';

export const SAMPLE_GEOMETRIES = [...GEOMETRIES, ...DISSIMILARITIES] as const;

export type SampleGeometry = Geometry | Dissimilarity;

export const DEFAULT_KERNEL = 'rbf';
export const DEFAULT_SCALE = 'standardize';

export interface SpaceOptions extends ColumnOptions {
  /** Default: `'radial'` for counts or shares with many zeros, `'distances'` for a distance matrix, and else `'none'`. */
  geometry?: SampleGeometry;
  /** How `'clr'` replaces zeros. Default `'half-minimum'`. */
  zeros?: ZeroMethod;
  /** How an ordinary table is scaled. Default `'standardize'`. */
  scale?: 'standardize' | 'kdi' | 'none';
  /** Default `rbf()`. A dissimilarity takes none. */
  kernel?: Kernel | KernelName;
}

export const spaceOptions = {
  ...selectOptions,
  geometry: v.optional(v.picklist(SAMPLE_GEOMETRIES)),
  zeros: v.optional(zeroMethod),
  scale: v.optional(v.picklist(['standardize', 'kdi', 'none'])),
  // It is checked once the geometry, which may put it on the sphere, is known.
  kernel: v.optional(v.custom<Kernel | KernelName>(() => true)),
};

type SpaceSettings = Settings<typeof spaceOptions> & { power?: number };

export interface Samples {
  sheet: Sheet;
  geometry: SampleGeometry;
  /** The columns of the data, if the geometry settles them: parts, or a distance matrix's in the order of its rows. */
  parts: string[] | undefined;
  taxa: string[] | undefined;
  decisions: Decision[];
}

export const isDissimilarity = (geometry: unknown): geometry is Dissimilarity =>
  DISSIMILARITIES.includes(geometry as never);

/** The data with a row for each sample, and their geometry. */
export function samplesOf(
  data: Data,
  settings: SpaceSettings,
  roles: readonly (Role | undefined)[],
): Samples {
  const { geometry, kernel, power, zeros } = settings;
  const type = typeof kernel === 'string' ? kernel : kernel?.type;
  if (isDissimilarity(geometry)) {
    const unsuited = { power, zeros, kernel: type === 'precomputed' ? undefined : kernel };
    for (const [name, value] of Object.entries(unsuited))
      if (value) throw optionError(name, `left out with the geometry ${geometry}`, value);
  }
  const basic = isDissimilarity(geometry)
    ? ({ geometry: geometry === 'distances' ? 'none' : 'radial' } as const)
    : { geometry };
  const chosen = chooseGeometry(data, { ...settings, ...basic }, { roles });
  const mayBeDistances =
    geometry === 'distances' || (!geometry && !power && !zeros && (!type || type === 'precomputed'));
  const aside = [...roles, ...(settings.exclude ?? [])];
  const square = mayBeDistances && distanceColumns(chosen.sheet, aside, geometry === 'distances');
  if (!square) {
    const [decision] = chosen.decisions;
    return {
      ...chosen,
      geometry: geometry ?? chosen.geometry,
      decisions: [{ ...decision, value: geometry ?? chosen.geometry }],
    };
  }
  const reason = geometry
    ? GIVEN
    : 'Took the table for a distance matrix, since it is symmetric with zeros on its diagonal.';
  const decisions = [{ option: 'geometry', value: 'distances', reason }];
  return { sheet: chosen.sheet, geometry: 'distances', parts: square, taxa: undefined, decisions };
}

export interface Space extends Samples {
  selection: Selection;
  /** The steps before the kernel. */
  steps: Step[];
  scale: NonNullable<SpaceOptions['scale']>;
  /** A short name for each column of the selection. */
  taxa: string[];
  /** Whether its columns are features, and not distances or kernel values to other samples. */
  hasFeatures: boolean;
  /** The kernel, on the sphere with this power if the geometry is radial. */
  kernelAt(power: number): Kernel;
}

/** Chooses the rows that have every value and every one of the `roles`. Columns that are `aside` are kept out of the data. */
export function spaceOf(
  samples: Samples,
  settings: SpaceSettings,
  roles: (Role | undefined)[],
  aside: string[] = [],
): Space {
  const { sheet, geometry, parts } = samples;
  const { types, exclude = [], zeros } = settings;
  const { kernel = DEFAULT_KERNEL } = settings;
  const given = typeof kernel === 'string' ? { type: kernel } : kernel;
  const isPlain = geometry === 'none' && given.type !== 'precomputed';
  const isSquare = geometry === 'distances' || (!isDissimilarity(geometry) && given.type === 'precomputed');
  const { scale = isPlain ? DEFAULT_SCALE : 'none' } = settings;
  if (scale !== 'none' && !isPlain)
    throw optionError('scale', 'none for compositions, distances or a precomputed kernel', scale);
  const choice = { roles, types, exclude: [...exclude, ...aside], measurements: isPlain, complete: true };
  let selection = select(sheet, { ...choice, columns: parts ?? settings.columns });
  if (selection.rows.length === 0) {
    const cause = selection.leftOut
      ? `${selection.notes.at(-1)} Fill them in, or use other columns.`
      : 'There are no rows.';
    throw new KernelkitError('insufficient-data', cause);
  }
  const { decisions } = selection;
  // A sample that is left out of a square matrix takes its column with it.
  if (selection.leftOut && isSquare && selection.names.length === sheet.rowCount) {
    selection = select(sheet, {
      ...choice,
      columns: Array.from(selection.rows, (row) => selection.names[row]),
    });
  }
  if (parts && geometry !== 'distances') checkParts(selection.data, sampleNames(sheet, selection.rows));
  else requireSquarable(selection, scale);

  const kernelAt = (power: number) => {
    if (isDissimilarity(geometry)) return { type: 'precomputed' } as const;
    return parseOptions(
      { kernel: kernelOption },
      { kernel: geometry === 'radial' ? { ...given, power } : settings.kernel },
    ).kernel;
  };
  const chosen = {
    ...(isPlain && { scale }),
    ...(geometry === 'clr' && { zeros: zeros ?? DEFAULT_ZEROS }),
    ...(!isDissimilarity(geometry) && { kernel: settings.kernel ?? DEFAULT_KERNEL }),
  };
  return {
    ...samples,
    selection,
    scale,
    kernelAt,
    hasFeatures: !isSquare,
    steps: stepsOf(geometry, scale, zeros),
    taxa: samples.taxa ?? [...selection.names],
    decisions: [...samples.decisions, ...decisions, ...decisionsOf(chosen, settings)],
  };
}

/** The counts of a composition, if it has any or they can be recovered. Only counts can be thinned to a `depth`. */
export function countsIn(
  { selection, parts, geometry }: Space,
  depth: number | 'none' | undefined,
): Table | undefined {
  const counts = parts && geometry !== 'distances' ? countsBehind(selection.data) : undefined;
  if (counts || typeof depth !== 'number') return counts;
  throw optionError('depth', 'given only for counts of the parts of compositions', depth);
}

function stepsOf(geometry: SampleGeometry, scale: Space['scale'], zeros?: ZeroMethod): Step[] {
  if (isDissimilarity(geometry)) return [{ step: 'dissimilarity', metric: geometry }];
  if (geometry === 'clr') return [{ step: 'clr', zeros }];
  return scale === 'none' ? [] : [scale];
}

/** Refuses a value that would overflow by its own place in the data, before any step has spread it over its column. */
function requireSquarable({ sheet, data, leftOut }: Selection, scale: Space['scale']): void {
  if (scale === 'kdi') return;
  const whole = (name: string) =>
    sheet
      .field(name)
      .numbers()
      .map((value) => value || 0);
  checkRows(leftOut ? data.withColumns(data.names.map(whole)) : data, { type: 'linear' });
}

/** The power that an option or a kernel gives, if either does. */
export function givenPower<Power>({ power, kernel }: { power?: Power; kernel?: Kernel | KernelName }) {
  const own = (kernel as Kernel | undefined)?.power;
  if (own === 'auto') throw optionError('power', 'a number here', own);
  return power ?? own;
}
