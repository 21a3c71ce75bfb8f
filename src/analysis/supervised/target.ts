import { requireFinite } from '../../core/checks.ts';
import { KernelkitError, show } from '../../core/errors.ts';
import { FEW_VALUES, type Label } from '../../core/labels.ts';
import { momentsOf } from '../../numeric/moments.ts';
import { standardizationOf } from '../../numeric/standardize.ts';
import type { Target } from '../../workflow/steps.ts';
import type { Task } from './options.ts';
import type { TrainingRows } from './training-rows.ts';

/** Two rows for each of the usual five folds. */
const FEWEST_VALUES = 10;

/** The target of the training rows. One that cannot be learnt is refused by its name and the cause. */
export function readTarget(task: Task, { selection, notes }: TrainingRows): Target {
  const field = selection.field();
  const subject = selection.target === undefined ? 'The target' : `The target ${show(field.name)}`;
  const refuse = (cause: string, code: 'invalid-data' | 'insufficient-data' = 'invalid-data') =>
    new KernelkitError(code, `${subject} ${cause}`, { column: field.name });
  const [rowCount, usable] = [selection.sheet.rowCount, selection.rows.length];
  const present = rowCount - field.missingCount;
  if (present < Math.min(FEWEST_VALUES, rowCount / 2)) {
    throw refuse(
      `has a value in only ${present} of ${rowCount} rows, too few to learn from.`,
      'insufficient-data',
    );
  }
  if (usable < Math.min(FEWEST_VALUES, rowCount / 2)) {
    throw new KernelkitError('insufficient-data', `${notes.at(-1)} That leaves too few to learn from.`);
  }
  const remedy = `If it is a measurement, ${selection.target === undefined ? 'name it as a column, and ' : ''}declare it a number in option types.`;
  if (field.type === 'identifier' && (task === 'regressor' || field.evidence.counts)) {
    throw refuse(
      `${field.evidence.counts ? 'only numbers the rows' : 'is an identifier'}, so there is nothing to predict. ${remedy}`,
    );
  }
  if (task === 'regressor' && field.type === 'category' && field.tally.texts + field.tally.codes > 0) {
    throw refuse('holds text. To predict a class, use classify.');
  }
  const target = task === 'regressor' ? selection.numbers() : selection.labels();
  if ((target as Label[]).every((value) => value === target[0])) {
    throw refuse(`is ${show(target[0])} in every row, so there is nothing to predict.`, 'insufficient-data');
  }
  if (target instanceof Float64Array) {
    requireFinite(field.numbers(), field.name);
    standardizationOf([momentsOf(target)], [field.name]);
    return target;
  }
  const { size } = new Set(target);
  if (size <= Math.max(FEW_VALUES, usable / 2) && size < usable) return target;
  const cause =
    field.type === 'number' ? 'To predict a number, use regress.' : 'It is an identifier, or free text.';
  throw refuse(`has ${size} distinct values in ${usable} rows, which is too many for classes. ${cause}`);
}
