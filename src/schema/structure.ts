// Columns that name the subject, site or other unit that several rows share.
import type { Data } from '../core/columns.ts';
import { show } from '../core/errors.ts';
import { FEW_VALUES } from '../core/labels.ts';
import type { Field } from './field.ts';
import { LEAST_UNITS, namesIdentifier, repeatsOf } from './infer.ts';
import { type Sheet, toSheet } from './sheet.ts';

/** What several rows may be taken from. Some words need a suffix: a bare `litter` or `household` is as often a depth or a size. */
const UNIT_NAME =
  /^(?:host[ ._-]?)?(?:subject|patient|participant|individual|donor|cage|(?:host|mouse|animal|litter|household)(?=.))[ ._-]?(?:id|no|number|code)?$/i;

/** What else a study sorts its rows by, often under a number. */
const GROUP_NAME =
  /^(?:class|label|group|cluster|category|site|station|plot|batch|replicate)[ ._-]?(?:id|no|number|code)?$/i;

/** Whether a heading suggests that its column's numbers are only labels. */
export const namesLabels = (name: string) => UNIT_NAME.test(name) || GROUP_NAME.test(name);

/** A column that names the subject, site or other unit from which several rows were taken. */
export interface Units {
  name: string;
  /** The number of units. */
  count: number;
  /** Whether the target has one value in each unit, so that it varies only between them. */
  nested: boolean;
  /** A sentence that gives the evidence. */
  reason: string;
}

export interface UnitOptions {
  /** The target: a column's name, or its values. */
  target?: string | ArrayLike<unknown>;
  /** Columns that are no candidates. */
  exclude?: readonly string[];
}

/**
 * The columns whose repeats show that rows are not independent, from the best supported on. A candidate has no gaps
 * or fractions. It must be laid out as a design's units are, or be text, and something else must point to it: a
 * target that it fixes, another column that it fixes, or its name.
 *
 * @example findUnits(sheet, { target: 'diagnosis' })[0]?.name
 */
export function findUnits(data: Data, { target, exclude = [] }: UnitOptions = {}): Units[] {
  const sheet = toSheet(data);
  const targetField = typeof target === 'string' ? sheet.field(target) : undefined;
  const answers = targetField ? keysOf(targetField) : (target as ArrayLike<unknown> | undefined);
  const skipped = new Set([targetField, ...exclude.map((name) => sheet.find(name))]);
  const answerCount = answers ? repeatsOf(answers).distinct : 0;
  const found = sheet.fields.filter(hasKeys).flatMap((field) => {
    const { name, type, tally } = field;
    if (skipped.has(field) || type === 'date' || (type === 'number' && tally.fractional)) return [];
    const keys = keysOf(field);
    const { present, distinct: count, regular } = repeatsOf(keys);
    if (present < keys.length || count === present || count < LEAST_UNITS) return [];
    const labelled = type !== 'number' || regular;
    const nested = answerCount > 1 && fixes(keys, answers as ArrayLike<unknown>);
    const repeated = 2 * count <= present;
    // With as many values as the target has, a column may only be another name for it.
    const fixesTarget = nested && repeated && count >= 2 * answerCount;
    const named = UNIT_NAME.test(name);
    const asked = repeated && (named || (count > FEW_VALUES && (regular || namesIdentifier(name))));
    const trait = asked ? traitOf(sheet, field, count, targetField) : undefined;
    const evidence = [
      named && (labelled || fixesTarget || trait) && 'it is named as subjects are',
      fixesTarget && labelled && 'the target never varies within one',
      trait && (named || labelled) && `${show(trait.name)} never varies within one`,
    ].filter((clause) => typeof clause === 'string');
    if (evidence.length === 0) return [];
    const reason = `The rows share ${count} values of ${show(name)}, and ${evidence.join(' and ')}.`;
    return [{ units: { name, count, nested, reason }, support: evidence.length + Number(named) }];
  });
  return found
    .sort((a, b) => b.support - a.support || a.units.count - b.units.count)
    .map(({ units }) => units);
}

const hasKeys = ({ type }: Field) => type !== 'other' && type !== 'empty';

/** A column's cells in a form in which equal ones are equal. */
const keysOf = (field: Field) => (field.type === 'number' ? field.cells.survey().numbers : field.texts());

/** Whether rows with the same key have the same value, missing values aside. */
function fixes(keys: ArrayLike<unknown>, values: ArrayLike<unknown>): boolean {
  const seen = new Map<unknown, unknown>();
  for (let row = 0; row < keys.length; row++) {
    const value = values[row];
    if (value === null || Number.isNaN(value)) continue;
    if ((seen.get(keys[row]) ?? value) !== value) return false;
    seen.set(keys[row], value);
  }
  return true;
}

/** The columns that vary, but never within one of these units, each with its number of values. */
function* fixedBy(sheet: Sheet, units: Field): Generator<{ field: Field; distinct: number }> {
  const keys = keysOf(units);
  for (const field of sheet.fields) {
    if (field === units || !hasKeys(field) || !fixes(keys, keysOf(field))) continue;
    const { present, distinct } = repeatsOf(keysOf(field));
    if (2 * present > keys.length && distinct > 1) yield { field, distinct };
  }
}

/** A column that describes the `count` units, as a subject's sex or age does, and is not just another name for them. */
function traitOf(sheet: Sheet, units: Field, count: number, target?: Field): Field | undefined {
  for (const { field, distinct } of fixedBy(sheet, units))
    if (field !== target && (distinct < count || field.tally.fractional)) return field;
  return undefined;
}

/** Whether a column of whole numbers is named as labels are, and either is laid out as they are or fixes another. */
export function holdsLabels(sheet: Sheet, field: Field): boolean {
  if (!namesLabels(field.name) || field.tally.fractional) return false;
  const { present, distinct, regular } = repeatsOf(keysOf(field));
  return regular || (2 * distinct <= present && !fixedBy(sheet, field).next().done);
}
