import { KernelkitError, show, showAll } from '../../core/errors.ts';
import { chooseFields } from '../../io/choose.ts';
import type { Field } from '../../io/field.ts';
import { type Selection, type SelectOptions, select } from '../../io/select.ts';
import type { Sheet } from '../../io/sheet.ts';
import type { SupervisedContext } from './flags.ts';

export interface TrainingRows {
  rows: Selection;
  /** The predictors that are one-hot coded. */
  categories: string[];
  impute: boolean;
}

/** Chooses the predictors of an ordinary table, and the rows that can be learnt from. */
export function chooseTrainingRows(context: SupervisedContext, sheet: Sheet): TrainingRows {
  const { columns, exclude, target, group, coordinates = [] } = context.flags;
  if (target === undefined) {
    const message = `Name the column to predict with option target: one of ${showAll(sheet.names, 20)}.`;
    throw new KernelkitError('invalid-option', message);
  }
  const coded = (context.flags.categories ?? []).map((name) => sheet.field(name));
  const named = (field: Field) => columns !== undefined || coded.includes(field);
  const offered = chooseFields(sheet, { columns, exclude, target, roles: [group], text: true });
  const roles = [target, group, ...(exclude ?? [])].map((name) => name !== undefined && sheet.field(name));
  const fields = sheet.fields.filter(
    (field) =>
      !roles.includes(field) &&
      (coded.includes(field) || (offered.includes(field) && (named(field) || !namesRows(field)))),
  );
  const unused = sheet.fields.filter(
    (field) => !columns && !fields.includes(field) && !roles.includes(field),
  );
  if (unused.length > 0) {
    context.note(`Not used, as identifiers, dates or empty: ${showAll(unused.map(({ name }) => name))}.`);
  }
  if (fields.length === 0) {
    throw new KernelkitError('insufficient-data', `There is no column to predict ${show(target)} from.`);
  }
  const categories = fields.filter((field) => field.type === 'text' || coded.includes(field));
  for (const field of [...categories, sheet.field(target)]) warnOfSpellings(context, field);
  const choice = {
    columns: fields.map(({ name }) => name),
    text: categories.map(({ name }) => name),
    target,
    roles: [group, ...coordinates.filter((name) => !fields.includes(sheet.field(name)))],
  };
  const impute = context.flags.impute ?? mostlyGappy(context, sheet, choice);
  const rows = context.select(sheet, { ...choice, complete: impute ? 'roles' : true });
  if (categories.length > 0) context.note(`One-hot coded ${showAll(choice.text)}.`);
  return { rows, categories: choice.text, impute };
}

/** Text that hardly ever repeats, such as a name, can tell nothing of another row. */
function namesRows(field: Field): boolean {
  if (field.type !== 'text') return false;
  const present = field.texts().filter((text) => text !== null);
  const distinct = new Set(present).size;
  return distinct > 10 && distinct > 0.7 * present.length;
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

/** "Aa" and "aa" may be a slip or two genotypes, so they are kept apart and pointed out. */
function warnOfSpellings(context: SupervisedContext, field: Field): void {
  if (field.type !== 'text') return;
  const first = new Map<string, string>();
  for (const text of new Set(field.texts())) {
    const other = text === null ? undefined : first.get(text.toLowerCase());
    if (other !== undefined) {
      context.warn(
        `Column ${show(field.name)} has both ${show(other)} and ${show(text)}, which differ only in letter case. They are kept apart.`,
      );
      return;
    }
    if (text !== null) first.set(text.toLowerCase(), text);
  }
}
