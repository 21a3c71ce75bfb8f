import { KernelkitError, show, showAll } from '../../core/errors.ts';
import type { Field } from '../../schema/field.ts';
import { type Selection, type SelectOptions, select } from '../../schema/select.ts';
import type { Sheet } from '../../schema/sheet.ts';
import { type Geometry, readSamples } from '../input/samples.ts';
import type { SupervisedContext } from './flags.ts';
import { groupOf } from './leaks.ts';

const MOST_CODES = 20;

export interface TrainingRows {
  rows: Selection;
  geometry: Geometry;
  /** The predictors that are one-hot coded. */
  categories: string[];
  impute: boolean;
  /** The column whose rows stay together in the folds. */
  group: string | undefined;
}

/** Reads the command's files, and chooses the predictors and the rows that can be learnt from. */
export async function readTrainingRows(
  context: SupervisedContext,
  implied?: Geometry,
): Promise<TrainingRows> {
  const { target, coordinates = [], categories: codes = [] } = context.flags;
  const given = context.flags.group === 'none' ? undefined : context.flags.group;
  const { sheet, parts, geometry } = await readSamples(context, [given, ...codes, ...coordinates], {
    implied,
    keepTotals: true,
  });
  if (sheet.rowCount === 0)
    throw new KernelkitError('insufficient-data', `There are no rows in ${sheet.source}.`);
  const measured = new Set(parts);
  if (target === undefined) {
    const names = sheet.names.filter((name) => !measured.has(name));
    const hint =
      geometry !== 'none' && names.length < 2 ? ' Join one to the samples with option metadata.' : '';
    const message = `Name the column to predict with option target: one of ${showAll(names, 20)}.${hint}`;
    throw new KernelkitError('invalid-option', message);
  }
  const group = groupOf(context, sheet);
  const coded = new Set(codes.map((name) => sheet.field(name)));
  const offered = parts?.map((name) => sheet.field(name)) ?? offeredFields(context, sheet, group);
  const roles = [target, group].map((name) => name !== undefined && sheet.field(name));
  const chosen = new Set([...offered, ...coded].filter((field) => !roles.includes(field)));
  if (chosen.size === 0) {
    throw new KernelkitError('insufficient-data', `There is no column to predict ${show(target)} from.`);
  }
  const texts = [...chosen].filter(
    (field) => field.type === 'category' || coded.has(field) || holdsFewCodes(field),
  );
  const categories = texts.map(({ name }) => name);
  const choice = {
    columns: [...chosen].map(({ name }) => name),
    exclude: [],
    text: categories,
    target,
    roles: [group, ...coordinates.filter((name) => !chosen.has(sheet.field(name)))],
  };
  const impute = context.flags.impute ?? mostlyGappy(context, sheet, choice);
  const rows = context.select(sheet, { ...choice, complete: impute ? 'roles' : true });
  if (categories.length > 0) context.note(`One-hot coded ${showAll(categories)}.`);
  return { rows, geometry, categories, impute, group };
}

/** The columns of an ordinary table that can predict. */
function offeredFields(context: SupervisedContext, sheet: Sheet, group?: string): Field[] {
  const { columns, exclude = [], target, categories = [] } = context.flags;
  const roles = [target, group, ...categories, ...exclude].filter((name) => name !== undefined);
  const aside = new Set(roles.map((name) => sheet.field(name)));
  if (columns) return columns.map((name) => sheet.field(name)).filter((field) => !aside.has(field));
  const free = sheet.fields.filter((field) => !aside.has(field));
  const unused = new Set(free.filter((field) => field.type !== 'number' && !holdsCategories(field)));
  if (unused.size > 0) {
    context.note(
      `Not used, as identifiers, dates, empty, or text that seldom repeats: ${showAll([...unused].map(({ name }) => name))}. Option columns or categories can name them.`,
    );
  }
  return free.filter((field) => !unused.has(field));
}

/** Text that hardly ever repeats, such as a name, can tell nothing of another row. */
function holdsCategories(field: Field): boolean {
  if (field.type !== 'category') return holdsFewCodes(field);
  const present = field.texts().filter((text) => text !== null);
  const distinct = new Set(present).size;
  return distinct <= 10 || distinct <= 0.7 * present.length;
}

/** A column such as `status_code` measures nothing, but its few values are categories. */
function holdsFewCodes(field: Field): boolean {
  if (field.type !== 'identifier' || field.tally.texts > 0) return false;
  return new Set(field.numbers()).size <= Math.min(MOST_CODES, field.tally.numbers / 2);
}

/** Whether leaving out the rows with gaps would lose most of those that have a target. */
function mostlyGappy(context: SupervisedContext, sheet: Sheet, choice: SelectOptions): boolean {
  if (choice.columns?.every((name) => sheet.field(name).missingCount === 0)) return false;
  const [usable, whole] = (['roles', true] as const).map(
    (complete) => select(sheet, { ...choice, complete }).rows.length,
  );
  if (2 * whole >= usable) return false;
  context.note(
    `Only ${whole} of ${usable} rows are complete, so gaps are filled with medians. To leave those rows out instead, pass impute: false.`,
  );
  return true;
}
