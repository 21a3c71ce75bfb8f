// Totals that stand above or among the rows of a table. The first group is enough to tell that it has them.
import { concatenate } from '../../core/arrays.ts';
import { certaintyOf, labelOf, type Rows, textAt } from './certainty.ts';
import { addTo, type Column, comparable, isSum, type Sum } from './sums.ts';

/** The first group is looked for in this many rows. Each is one more chance of a false match. */
const GROUP_ROWS = 1000;

/** The row that sums up the first group of rows, from below or else from above. Only rows before `end` can be below. */
export function findSubtotal(rows: Rows, numbers: readonly Float64Array[], end: number): number | undefined {
  const last = Math.min(rows.columns[0].length, GROUP_ROWS);
  const sums = new Float64Array(numbers.length);
  const upTo = (row: number) => numbers.map((values) => values.subarray(0, row + 1));
  for (let row = 0, closed = false; row < last; row++) {
    // Only a row that is near the sums in most columns is tested in full.
    let closing = 0;
    let leading = 0;
    const near = 1 + Math.sqrt(row);
    for (let j = 0; j < numbers.length; j++) {
      const value = numbers[j][row] || 0;
      closing += Math.abs(sums[j] - value) <= near ? 1 : -1;
      sums[j] += value;
      leading += Math.abs(sums[j] - 2 * numbers[j][0]) <= near ? 1 : -1;
    }
    // Where each row is the sum of those above, the numbers just double.
    const closes = closing > 0 && !(closed && row > 2);
    closed = closing > 0;
    if (row < 2) continue;
    if (
      closes &&
      row < end &&
      isTotal(
        rows,
        row,
        upTo(row).map((values) => columnOf(values)),
      )
    )
      return row;
    if (leading > 0 && leadsWithTotal(rows, numbers, [], upTo(row))) return 0;
  }
  return undefined;
}

/** Whether the first row sums up all the others: those of the `earlier` blocks, and those of the `last`. */
export function leadsWithTotal(
  rows: Rows,
  numbers: readonly Float64Array[],
  earlier: readonly Sum[],
  last: readonly Float64Array[],
): boolean {
  if (rows.columns[0].length < 3) return false;
  const columns = last.map((values, j) => {
    const first = numbers[j][0];
    const others = values.subarray(earlier[j]?.count ? 0 : 1);
    const { sum, count } = earlier[j]?.count ? earlier[j] : { sum: first, count: 1 };
    return columnOf(concatenate([others, [first]]), { sum: sum - first, count: count - 1 });
  });
  return isTotal(rows, 0, columns) && !headsHierarchy(rows);
}

/** In a hierarchy such as a taxonomy, each label starts with its parent's. Its reader chooses one level. */
function headsHierarchy(rows: Rows): boolean {
  const { label, cells } = labelOf(rows, 0);
  for (let row = 1; cells && row < cells.length; row++) if (textAt(cells, row).startsWith(label)) return true;
  return false;
}

/** A column whose last value is to be compared with the sum of its others, and of any `earlier` ones. */
function columnOf(values: Float64Array, earlier: Sum = { sum: 0, count: 0 }): Column {
  const column = { ...earlier, values, end: values.length - 1 };
  addTo(column, values.subarray(0, -1));
  return column;
}

function isTotal(rows: Rows, row: number, columns: readonly Column[]): boolean {
  const compared = comparable(columns, columns[0]?.end);
  if (2 * compared.filter(isSum).length <= compared.length) return false;
  const certainty = certaintyOf(rows, compared, row);
  return certainty === 'certain' || (certainty === 'likely' && !labelOf(rows, row).cells);
}
