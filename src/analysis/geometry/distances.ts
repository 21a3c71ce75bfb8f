// A table that is a matrix of distances between its rows, such as UniFrac from QIIME 2.
import { identifiersIn } from '../../composition/identifiers.ts';
import { KernelkitError, show } from '../../core/errors.ts';
import type { Field } from '../../schema/field.ts';
import type { Sheet } from '../../schema/sheet.ts';

/** Mirror images may differ by this share, as they do in a file of single precision. */
const ASYMMETRY = 1e-6;

/** The column of each row, if some columns make a square: by the rows' identifiers, or else in order. */
function squareOf(sheet: Sheet, aside: ReadonlySet<unknown>): Field[] | undefined {
  if (sheet.fields.length < sheet.rowCount || sheet.rowCount < 3) return undefined;
  const [first] = sheet.fields;
  const named = new Set(identifiersIn(first).map((id) => sheet.find(id)));
  if (named.size === sheet.rowCount && !named.has(undefined) && !named.has(first))
    return [...named] as Field[];
  const numeric = sheet.fields.filter(
    (field) => !field.aside && !aside.has(field) && field.type === 'number',
  );
  return numeric.length === sheet.rowCount ? numeric : undefined;
}

function firstFault(fields: Field[]): string | undefined {
  const columns = fields.map((field) => field.cells.survey().numbers);
  for (const [j, column] of columns.entries()) {
    const row = column.findIndex((value, i) =>
      i === j ? value !== 0 : !(Math.abs(value - columns[i][j]) <= ASYMMETRY * value),
    );
    if (row < 0) continue;
    const complaint = row === j ? 'on the diagonal' : `and its mirror image is ${columns[row][j]}`;
    return `column ${show(fields[j].name)} is ${column[row]} on ${fields[j].place(row)}, ${complaint}`;
  }
  return undefined;
}

/**
 * Each row's column, if the sheet is a distance matrix: square, symmetric, never negative and 0 on its diagonal.
 * One that is `required` to be, and is not, is refused.
 */
export function distanceColumns(
  sheet: Sheet,
  roles: readonly unknown[] = [],
  required = false,
): string[] | undefined {
  const fields = squareOf(sheet, new Set(roles.map((name) => typeof name === 'string' && sheet.find(name))));
  const fault = fields
    ? firstFault(fields)
    : `${sheet.source} does not have a column for each of its ${sheet.rowCount} rows`;
  if (!fault) return fields?.map(({ name }) => name);
  if (!required) return undefined;
  const rule = 'A distance matrix is square, symmetric, never negative, and 0 on its diagonal';
  throw new KernelkitError('invalid-data', `${rule}, but ${fault}.`);
}
