// The columns that predict, the rows that can be learnt from, and the roles that the other columns have.
import { requireFinite } from '../../core/checks.ts';
import type { Data } from '../../core/columns.ts';
import { DEFAULT, type Decision } from '../../core/decisions.ts';
import { KernelkitError, show, showAll } from '../../core/errors.ts';
import { toTable } from '../../core/input.ts';
import { Table } from '../../core/table.ts';
import { momentsOf } from '../../numeric/moments.ts';
import { standardizationOf } from '../../numeric/standardize.ts';
import { type Role, type Selection, select } from '../../schema/select.ts';
import type { Sheet } from '../../schema/sheet.ts';
import { findUnits } from '../../schema/structure.ts';
import { withoutKeywords } from '../roles.ts';
import type { AssessmentSettings } from './options.ts';

export interface TrainingRows {
  selection: Selection;
  group: Role | undefined;
  /** The coordinates of the training rows. */
  places: Table | undefined;
  /** The names of the coordinates, if they are among the predictors. */
  coordinates: readonly string[] | undefined;
  decisions: Decision[];
  /** The last tells of any rows that were left out. */
  notes: readonly string[];
  warnings: string[];
}

interface Needs {
  /** The columns of a composition. */
  parts: readonly string[] | undefined;
  /** Whether the method needs the coordinates among its columns, or only gains by them. */
  krige: 'always' | 'if allowed' | 'never';
}

export function chooseTrainingRows(
  given: Sheet,
  target: Role | undefined,
  settings: AssessmentSettings,
  { parts, krige }: Needs,
): TrainingRows {
  if (given.rowCount === 0)
    throw new KernelkitError('insufficient-data', `There are no rows in ${given.source}.`);
  if (target === undefined) throw noTarget(given, parts);
  const {
    sheet,
    coordinates = [],
    placed,
  } = placeCoordinates(given, settings.coordinates, krige === 'always');
  const { categories = [], weights, impute, exclude = [] } = settings;
  const types = categories.length
    ? { ...Object.fromEntries(categories.map((name) => [name, 'category' as const])), ...settings.types }
    : settings.types;
  const columns = parts ?? (settings.columns && [...settings.columns, ...categories]);
  const time = withoutKeywords(settings.time);
  const { group, ...grouping } = chooseGroup(sheet, target, settings, parts);
  const options = { types, target, exclude, text: !parts, dates: !parts };
  const offered = select(sheet, { ...options, columns, roles: [group, weights] });
  const isExcluded = (name: string) => exclude.some((each) => sheet.field(each).name === name);
  const kriged = coordinates.filter(
    (name) => krige === 'always' || (krige === 'if allowed' && !isExcluded(name)),
  );
  const names = [...new Set([...offered.names, ...kriged])];
  requirePredictors(offered, names, columns !== undefined || kriged.length > 0);
  const isData = (role: unknown) => typeof role === 'string' && names.includes(sheet.field(role).name);
  const placing = [time, ...(placed?.columns ?? coordinates)];
  const nonzero = withoutZeros(offered, weights);
  const selection = select(offered.sheet, {
    target,
    text: !parts,
    columns: names,
    complete: impute ? 'roles' : true,
    roles: [group, weights, nonzero, ...placing.filter((role) => !isData(role))],
    required: placing.filter(isData) as string[],
  });
  requireScalable(selection);
  const places = coordinates.map((name) => selection.numbers(name));
  const [choice] = offered.decisions;
  const weightless = `Left out ${selection.leftOut} of ${sheet.rowCount} rows, for a weight of 0 or a missing value.`;
  return {
    selection,
    group,
    places: placed?.take(selection.rows) ?? (places.length ? new Table(places, coordinates) : undefined),
    coordinates: coordinates.length && coordinates.every(isData) ? coordinates : undefined,
    decisions: [
      { ...choice, value: names, reason: parts && !settings.columns ? DEFAULT : choice.reason },
      ...grouping.decisions,
    ],
    notes: nonzero ? selection.notes.with(-1, weightless) : selection.notes,
    warnings: grouping.warnings,
  };
}

/** The weights with 0 as missing, if any is 0: a fold of such rows could be neither fitted nor scored. */
function withoutZeros(selection: Selection, weights: Role | undefined): Float64Array | undefined {
  const values = weights === undefined ? undefined : selection.field(weights).numbers();
  return values?.includes(0) ? values.map((weight) => weight || Number.NaN) : undefined;
}

/** Coordinates as names of the sheet's columns, or else as a table of their own, which kriging adds to the sheet. */
function placeCoordinates(
  sheet: Sheet,
  given: Data | undefined,
  needed: boolean,
): { sheet: Sheet; coordinates?: readonly string[]; placed?: Table } {
  if (given === undefined) return { sheet };
  if (Array.isArray(given) && given.every((name) => typeof name === 'string')) {
    return { sheet, coordinates: given.map((name) => sheet.field(name).name) };
  }
  const placed = toTable(given);
  const isColumn = (name: string, j: number) => {
    const own =
      sheet.names.includes(name) && sheet.field(name).type !== 'category'
        ? sheet.field(name).numbers()
        : undefined;
    return own?.every((value, row) => Object.is(value, placed.columns[j][row]));
  };
  if (placed.named && placed.names.every(isColumn)) return { sheet, coordinates: placed.names };
  if (!needed) return { sheet, placed };
  const wider = sheet.append(placed);
  return { sheet: wider, coordinates: wider.names.slice(-placed.names.length) };
}

/** The rows of a subject or a site must stay in one fold, and its name is then no predictor. */
function chooseGroup(
  sheet: Sheet,
  target: Role,
  settings: AssessmentSettings,
  parts: readonly string[] = [],
) {
  const given = settings.group ?? settings.groups;
  const { coordinates, time, folds, weights, columns = [], categories = [], types = {} } = settings;
  const isPlanned =
    coordinates !== undefined || (time !== undefined && time !== 'none') || typeof folds === 'object';
  if (given !== undefined || isPlanned)
    return { group: given === 'none' ? undefined : given, decisions: [], warnings: [] };
  const units = findUnits(sheet, {
    target,
    exclude: [...parts, ...(typeof weights === 'string' ? [weights] : [])],
  });
  const predictors = Object.keys(types).filter((name) => types[name] !== 'identifier');
  const asked = new Set([...columns, ...categories, ...predictors].map((name) => sheet.field(name).name));
  const isAlone = sheet.fields.length <= (typeof target === 'string' ? 2 : 1);
  const unit = units.find(({ name }) => !asked.has(name) && !isAlone);
  const nested = unit ? undefined : units.find((each) => each.nested);
  const reason = `${unit?.reason} So each stays in one fold, and the column does not predict. If the rows are independent, pass group: 'none'.`;
  return {
    group: unit?.name,
    decisions: [{ option: 'group', value: unit?.name ?? 'none', reason: unit ? reason : DEFAULT }],
    warnings: nested
      ? [
          `${nested.reason} If that names a subject or a site, the scores are too good: pass group: ${show(nested.name)}.`,
        ]
      : [],
  };
}

function requirePredictors(offered: Selection, names: readonly string[], asked: boolean): void {
  const target = offered.target === undefined ? 'the target' : show(offered.target);
  if (names.length === 0)
    throw new KernelkitError('insufficient-data', `There is no column to predict ${target} from.`);
  const isCounter = (name: string) =>
    offered.sheet.field(name).type === 'identifier' && offered.data.names.includes(name);
  if (asked || !names.every(isCounter)) return;
  throw new KernelkitError(
    'insufficient-data',
    `The only column to predict ${target} from, ${showAll(names)}, counts the rows. To use it all the same, name it in option columns.`,
    { column: names[0] },
  );
}

/** Refuses a predictor that has an infinite value, or a range that no method could rescale. */
function requireScalable({ sheet, data }: Selection): void {
  const moments = data.columns.map(momentsOf);
  for (const [j, name] of data.names.entries()) {
    if (!Number.isFinite(moments[j].max - moments[j].min)) requireFinite(sheet.field(name).numbers(), name);
  }
  standardizationOf(moments, data.names);
}

function noTarget(sheet: Sheet, parts: readonly string[] | undefined): KernelkitError {
  const measured = new Set(parts);
  const names = sheet.names.filter((name) => !measured.has(name));
  const hint = parts && names.length < 2 ? ' Join one to the samples with option metadata.' : '';
  return new KernelkitError(
    'invalid-option',
    `Name the column to predict with option target: one of ${showAll(names, 20)}.${hint}`,
  );
}
