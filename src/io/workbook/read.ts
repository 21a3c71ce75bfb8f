import { show, showAll } from '../../core/errors.ts';
import { cellText } from '../../core/read-cells.ts';
import { type Cell, cellsOf } from '../../schema/cells.ts';
import type { Sheet } from '../../schema/sheet.ts';
import { detectDecimal } from '../../schema/spelling.ts';
import { FOOTER_ROWS, findRemarks, skippedEnd } from '../bounds/footer.ts';
import { findHeader, SAMPLE_ROWS, sheetUnder } from '../bounds/header.ts';
import { isBlank } from '../bounds/row.ts';
import { Totals } from '../bounds/totals.ts';
import { badFile, damaged, emptyFile, LIMITS, overLimit } from '../limits.ts';
import { type ReadSettings, spellingOf } from '../options.ts';
import { type Source, wholeBytes } from '../source.ts';
import { isData } from '../text/block.ts';
import { openWorkbook } from './parts.ts';
import { type Worksheet, worksheetReader } from './worksheet.ts';

/** The names of a workbook's sheets, less those that are only a chart. */
export function sheetNames(bytes: Uint8Array, source: string): string[] {
  try {
    return openWorkbook(bytes, source).sheets.map(({ name }) => name);
  } catch (error) {
    throw damaged(error, source, 'xlsx');
  }
}

/** Reads one sheet of a workbook, whole. Its table is found as a text file's is. */
export async function* readXlsx(source: Source, settings: ReadSettings): AsyncGenerator<Sheet> {
  const { name, skip = 0, skipLast = 0 } = settings;
  const { worksheet, note } = chooseSheet(await wholeBytes(source, name), settings);
  const { rows: grid, unsaved } = worksheet;
  const width = grid.reduce((most, cells) => Math.max(most, cells.length), 0);
  const end = grid.length - skipLast;
  // A cell with nothing in it takes about the room of its tag in the XML.
  if (Object.keys(grid).length * width > LIMITS.wholeBytes / 10)
    throw overLimit(`${name} has too many cells`, LIMITS.wholeBytes / 10, 'Save it as CSV.');
  const rowsFrom = (start: number, most = Infinity) =>
    Object.keys(grid)
      .map(Number)
      .filter((i) => i >= start && i < end)
      .slice(0, most)
      .map((i) => ({
        cells: Array.from({ length: width }, (_, j) => cellText(grid[i][j] ?? null)),
        line: i + 1,
      }));
  fillMerged(worksheet, Infinity);
  const header = findHeader(rowsFrom(skip, SAMPLE_ROWS), settings);
  fillMerged(worksheet, header.bodyLine - 1);
  const blank = unsaved.find(([row]) => row >= header.bodyLine - 1 && row < end);
  if (blank)
    throw badFile(
      `Row ${blank[0] + 1} of ${name} has a formula without a value, in column ${blank[1] + 1}. Open it in a spreadsheet and save it.`,
    );

  const body = rowsFrom(header.bodyLine - 1).filter(({ cells }) => !isBlank(cells));
  const remarks = findRemarks(body.slice(-FOOTER_ROWS), header.positions.length);
  const blockAbove = (limit = Infinity) => {
    const lines = body
      .filter((row) => row.line < limit && isData(row, { ...header, source: name }))
      .map(({ line }) => line);
    const values = header.positions.map((j) => lines.map((line): Cell => grid[line - 1][j] ?? null));
    const spelling = spellingOf(
      settings,
      detectDecimal(values.flatMap((cells) => cells.filter((cell) => typeof cell === 'string'))),
    );
    return { columns: values.map((cells) => cellsOf(cells, spelling)), lineOf: (row: number) => lines[row] };
  };
  const above = blockAbove(remarks.first?.line);
  const footer = new Totals(header, settings).find(above) ?? remarks.setOff;
  const { columns, lineOf } = footer?.line === remarks.first?.line ? above : blockAbove(footer?.line);
  const notes = [...(footer ? [skippedEnd(footer, name)] : []), ...(note ? [note] : [])];
  yield sheetUnder(header, columns, (row) => `row ${lineOf(row)} of ${name}`, name, notes);
}

/** Gives a merged range's value to each of its rows and, from row `across` on, to each of its columns. */
function fillMerged({ rows, merges }: Worksheet, across: number): void {
  for (const [[top, left], [bottom, right]] of merges) {
    const value = rows[top]?.[left];
    // Text that is alone on its row is a title or a remark.
    if (value === undefined || Object.keys(rows[top]).length === 1) continue;
    for (let i = top; i <= Math.min(bottom, rows.length - 1); i++) {
      for (let j = left; rows[i] && j <= (top >= across ? right : left); j++) rows[i][j] = value;
    }
  }
}

function chooseSheet(
  bytes: Uint8Array,
  { name: source, sheet: wanted }: ReadSettings,
): { worksheet: Worksheet; note?: string } {
  try {
    const workbook = openWorkbook(bytes, source);
    const { sheets } = workbook;
    const fold = (name = '') => name.normalize().trim().toLowerCase();
    const exact = sheets.filter(({ name }) => name === wanted);
    const named =
      exact.length > 0
        ? exact
        : sheets.filter(({ name, hidden }) => (wanted === undefined ? !hidden : fold(name) === fold(wanted)));
    const read = worksheetReader(workbook);
    const filled = named
      .map(({ name, path }) => ({ name, worksheet: read(path) }))
      .filter(({ worksheet }) => worksheet.rows.length > 0);
    if (filled.length === 1) return filled[0];
    const numeric = filled.filter(({ worksheet }) =>
      worksheet.rows.some((row) => row.some((cell) => typeof cell === 'number')),
    );
    if (numeric.length === 1)
      return {
        ...numeric[0],
        note: `Read sheet ${show(numeric[0].name)} of ${source}, the only one with numbers.`,
      };
    if (filled.length === 0 && (named.length > 0 || wanted === undefined)) throw emptyFile(source);
    const complaint = wanted === undefined ? 'several sheets' : `no sheet ${show(wanted)}`;
    throw badFile(
      `${source} has ${complaint}. Choose among ${showAll(
        sheets.map(({ name }) => name),
        20,
      )} with option sheet.`,
    );
  } catch (error) {
    throw damaged(error, source, 'xlsx');
  }
}
