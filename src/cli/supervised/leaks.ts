// Columns that let a held-out row be recognised rather than predicted.
import { show, showAll } from '../../core/errors.ts';
import type { Selection } from '../../schema/select.ts';
import type { Sheet } from '../../schema/sheet.ts';
import { sharedUnits } from '../input/units.ts';
import type { SupervisedContext } from './flags.ts';

/** With fewer values, a column is more likely a factor than a list of subjects. */
const LEAST_UNITS = 8;

/** The column whose rows stay together in the folds: the one given, or one named like a subject. */
export function groupOf(context: SupervisedContext, sheet: Sheet): string | undefined {
  const { group, coordinates, target, columns = [], categories = [] } = context.flags;
  if (group !== undefined || coordinates) return group === 'none' ? undefined : group;
  const taken = new Set([target ?? [], columns, categories].flat().map((name) => sheet.find(name)));
  const [unit] = sharedUnits(sheet.names, (name) => sheet.field(name).labels(), LEAST_UNITS).filter(
    (name) => !taken.has(sheet.field(name)) && sheet.field(name).missingCount === 0,
  );
  if (unit !== undefined) {
    context.note(
      `Some rows share a ${show(unit)}, so it is the group. If they are independent, pass group: 'none'.`,
    );
  }
  return unit;
}

/** Warns of columns whose many, repeated values each have one target, as a subject's or a station's do. */
export function warnOfNesting(context: SupervisedContext, rows: Selection, target: ArrayLike<unknown>): void {
  const nested = rows.sheet.fields.filter(({ name, type, tally }) => {
    if (name === rows.target || tally.fractional || type === 'date' || type === 'empty') return false;
    const cells = rows.labels(name);
    const targets = new Map<unknown, unknown>();
    for (const [row, cell] of cells.entries()) {
      if (cell === null || (targets.get(cell) ?? target[row]) !== target[row]) return false;
      if (2 * targets.set(cell, target[row]).size > cells.length) return false;
    }
    // A count that is 0 in one class only is a good predictor, and no list of subjects.
    if (4 * cells.filter((cell) => cell === 0).length > cells.length) return false;
    return targets.size >= Math.max(LEAST_UNITS, 2 * new Set(targets.values()).size);
  });
  if (nested.length === 0) return;
  context.warn(
    `The target never varies within ${showAll(nested.map(({ name }) => name))}. If that names a subject or a site, the scores are too good: pass group: ${show(nested[0].name)}.`,
  );
}
