import { unzipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';
import { show, showAll } from '../../core/errors.ts';
import { type Cell, cellsOf } from '../../schema/cells.ts';
import { cellText, Field } from '../../schema/field.ts';
import { Sheet } from '../../schema/sheet.ts';
import { detectDecimal } from '../../schema/spelling.ts';
import { FOOTER_ROWS, findFooter } from '../bounds/footer.ts';
import { findHeader, SAMPLE_ROWS } from '../bounds/header.ts';
import { badFile, emptyFile, LIMITS, overLimit } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { type Source, wholeBytes } from '../source.ts';
import { isData } from '../text/block.ts';
import { damaged } from './typed-input.ts';

interface Worksheet {
  sheet: string;
  data: Cell[][];
}

/** Reads one sheet of a workbook, whole. Its header is found as a text file's is. */
export async function* readXlsx(source: Source, settings: ReadSettings): AsyncGenerator<Sheet> {
  const { name, missing, dateOrder, skip = 0 } = settings;
  const { data, note } = chooseSheet(await readSheets(await wholeBytes(source, name), name), settings);
  const rows = data.map((cells, i) => ({ cells: cells.map(cellText), line: i + 1 })).slice(skip);
  const header = findHeader(rows.slice(0, SAMPLE_ROWS), settings);
  const body = rows.filter(({ line }) => line >= header.bodyLine);
  const footer = findFooter(body.slice(-FOOTER_ROWS), header.positions.length, name, () => body);
  const lines = body
    .filter((row) => row.line < (footer?.line ?? Infinity) && isData(row, { ...header, source: name }))
    .map(({ line }) => line);
  const columns = header.positions.map((j) => lines.map((line) => data[line - 1][j]));
  const typed = columns.flatMap((cells) => cells.filter((cell) => typeof cell === 'string'));
  const spelling = { decimal: settings.decimal, likely: detectDecimal(typed), missing, dateOrder };
  const place = (row: number) => `row ${lines[row]} of ${name}`;
  const fields = columns.map(
    (cells, j) =>
      new Field({
        name: header.names[j],
        heading: header.headings[j],
        cells: cellsOf(cells, spelling),
        place,
      }),
  );
  yield new Sheet(fields, {
    ...header,
    source: name,
    notes: header.notes.concat(footer?.note ?? [], note ?? []),
  });
}

async function readSheets(bytes: Uint8Array, name: string): Promise<Worksheet[]> {
  try {
    let [size, isWorkbook] = [0, false];
    unzipSync(bytes, {
      filter(entry) {
        size += entry.originalSize;
        isWorkbook ||= entry.name === 'xl/workbook.xml';
        return false;
      },
    });
    if (!isWorkbook)
      throw badFile(`${name} is a zip archive, but no xlsx workbook. Unpack it, or save it as CSV.`);
    if (size > LIMITS.wholeBytes)
      throw overLimit(`${name} decompresses to too many bytes`, LIMITS.wholeBytes, 'Save it as CSV.');
    return (await readWorkbook(new Uint8Array(bytes).buffer, { trim: false })) as Worksheet[];
  } catch (error) {
    throw damaged(error, name, 'xlsx');
  }
}

function chooseSheet(
  sheets: Worksheet[],
  { name, sheet: wanted }: ReadSettings,
): Worksheet & { note?: string } {
  const fitting = sheets.filter(({ sheet, data }) =>
    wanted === undefined ? data.length > 0 : sheet.toLowerCase() === wanted.toLowerCase(),
  );
  if (fitting.length === 1) return fitting[0];
  const numeric = fitting.filter(({ data }) =>
    data.some((row) => row.some((cell) => typeof cell === 'number')),
  );
  if (numeric.length === 1)
    return {
      ...numeric[0],
      note: `Read sheet ${show(numeric[0].sheet)} of ${name}, the only one with numbers.`,
    };
  if (wanted === undefined && fitting.length === 0) throw emptyFile(name);
  const complaint = wanted === undefined ? 'several sheets' : `no sheet ${show(wanted)}`;
  throw badFile(
    `${name} has ${complaint}. Choose among ${showAll(
      sheets.map(({ sheet }) => sheet),
      20,
    )} with option sheet.`,
  );
}
