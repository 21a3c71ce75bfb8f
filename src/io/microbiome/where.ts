// Conditions on the samples' metadata, such as `mom_child=C` and `month<=6`.
import { KernelkitError, show, showAll } from '../../core/errors.ts';
import { optionError } from '../../core/options.ts';
import { cellText } from '../../core/read-cells.ts';
import type { Sheet } from '../../schema/sheet.ts';

const ORDERS: Record<string, (value: number, bound: number) => boolean> = {
  '<': (value, bound) => value < bound,
  '<=': (value, bound) => value <= bound,
  '>': (value, bound) => value > bound,
  '>=': (value, bound) => value >= bound,
};

/** The zero-based rows that meet every condition. A missing value meets none. */
export function rowsWhere(sheet: Sheet, conditions: readonly string[]) {
  const tests = conditions.map((condition) => testOf(sheet, condition));
  const kept = [...Array(sheet.rowCount).keys()].filter((row) => tests.every((test) => test(row)));
  const all = conditions.join(' and ');
  if (kept.length === 0 && all) throw new KernelkitError('insufficient-data', `No sample has ${all}.`);
  return { kept, notes: all ? [`Kept the ${kept.length} of ${sheet.rowCount} samples with ${all}.`] : [] };
}

function testOf(sheet: Sheet, condition: string): (row: number) => boolean {
  const [, name, relation, wanted] = /^(.+?)\s*([<>!=]=|[<>=])\s*(.+)$/s.exec(condition) ?? [];
  if (!name)
    throw optionError(
      'where',
      'a condition such as "site=gut,tongue", "site!=skin" or "month<=6"',
      condition,
    );
  const field = sheet.field(name);
  if (relation in ORDERS) {
    const bound = field.type === 'date' ? Date.parse(wanted) : Number(wanted);
    if (Number.isNaN(bound))
      throw optionError('where', `a condition with a number or a date after ${relation}`, condition);
    const values = field.numbers();
    return (row) => ORDERS[relation](values[row], bound);
  }
  const labels = field.labels();
  const cells = labels.map((label, row) => (label === null ? null : cellText(field.cell(row)).trim()));
  // 18 and 18.0 are one value in a column of numbers.
  const keyOf = (text: string) => (field.type === 'number' ? Number(text) : text);
  const present = new Set(cells.flatMap((cell) => (cell === null ? [] : keyOf(cell))));
  const listed = present.has(wanted) ? [wanted] : wanted.split(',').map((item) => item.trim());
  const stranger = listed.find((item) => !present.has(keyOf(item)));
  if (stranger !== undefined) {
    const message = `No sample has ${show(stranger)} in ${show(field.name)}, whose values are ${showAll([...present])}.`;
    throw new KernelkitError('invalid-option', message);
  }
  const keys = new Set(listed.map(keyOf));
  return (row) => cells[row] !== null && keys.has(keyOf(cells[row])) === (relation !== '!=');
}
