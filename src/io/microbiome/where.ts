// Conditions on the samples' metadata, such as `mom_child=C` and `month<=6`.

import { readingsOfDate } from '../../core/dates.ts';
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
    const readings = field.type === 'date' ? readingsOfDate(wanted, field.reading) : [Number(wanted)];
    const [bound] = readings;
    if (readings.length !== 1 || Number.isNaN(bound))
      throw optionError(
        'where',
        `a condition with a number, or a date such as 2024-01-31, after ${relation}`,
        condition,
      );
    const values = field.numbers();
    return (row) => ORDERS[relation](values[row], bound);
  }
  // 18 and 18.0 are one value in a column of numbers.
  const isNumeric = field.type === 'number';
  const keyOf = (text: string) => (isNumeric ? Number(text) : text);
  const numbers = isNumeric ? field.numbers() : undefined;
  const cells = field
    .labels()
    .map((label, row) => (label === null ? null : (numbers?.[row] ?? cellText(field.cell(row)).trim())));
  const present = new Set(cells.filter((cell) => cell !== null));
  const listed = present.has(wanted) ? [wanted] : wanted.split(',').map((item) => item.trim());
  const absent = listed.find((item) => !present.has(keyOf(item)));
  if (absent !== undefined) {
    const message = `No sample has ${show(absent)} in ${show(field.name)}, whose values are ${showAll([...present])}.`;
    throw new KernelkitError('invalid-option', message);
  }
  const keys = new Set(listed.map(keyOf));
  return (row) => cells[row] !== null && keys.has(cells[row]) === (relation !== '!=');
}
