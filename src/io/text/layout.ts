import { looksNumeric } from '../../core/numerals.ts';
import { detectDecimal, type Spelling } from '../../schema/spelling.ts';
import { findHeader, type Header, SAMPLE_ROWS } from '../bounds/header.ts';
import { isBlank, isComment, type Row, usualWidth } from '../bounds/row.ts';
import { badFile } from '../limits.ts';
import { type ReadSettings, spellingOf } from '../options.ts';
import { splitRows } from './rows.ts';

/** How a text file sets out its table. */
export interface Layout extends Header {
  /** One character. A space stands for any run of spaces and tabs. */
  delimiter: string;
  /** Whether every delimiter is followed by spaces, which then are no part of a cell. */
  padded: boolean;
  spelling: Spelling;
  /** That of one of the columns that are kept. */
  spellingAt(column: number): Spelling;
  /** What messages call the file. */
  source: string;
}

/** In order of preference, since a comma or a space is the likelier to stand inside a cell. */
const DELIMITERS = ['\t', ';', '|', ',', ' '];
/** A delimiter that no text holds, for a file of one column. */
const NONE = '\0';
const SAMPLE_LENGTH = 100_000;
const LEAST_SAMPLE_ROWS = 16;

/** Works out the delimiter, header and decimal mark from the start of a file. */
export function detectLayout(head: string, settings: ReadSettings): Layout {
  const declared = /^"?sep=(.)"?\r?\n/.exec(head)?.[1];
  const skip = Math.max(settings.skip ?? 0, declared ? 1 : 0);
  const typed = head.slice(offsetOfLine(head, skip + 1));
  const given = settings.delimiter?.replace('tab', '\t').replace('space', ' ') ?? declared;
  const sample = typed.slice(0, sampleLength(typed));
  const delimiter = given ?? detectDelimiter(sample);
  const padded = isPadded(sample, delimiter);
  const text = padded ? unpad(typed, delimiter) : typed;
  const { rows, broken } = splitRows(text, delimiter, skip + 1, sample.split('\n').length);
  if (broken && rows.every(({ cells }) => isBlank(cells))) throw quoteError(broken, settings.name);
  const header = findHeader(rows, settings);
  if (given === undefined && !settings.decimal) refuseQuotedRows(rows, header, settings.name);
  const decimalOf = (sample: Row[]) => detectDecimal(bodyCells(sample, header), delimiter);
  // The first rows seldom leave the mark in doubt. If they might, all the rows at hand are asked.
  const early = rows.some(
    ({ cells, line }) => line >= header.bodyLine && cells.some((cell) => /^[^a-z]*\d[.,]\d/.test(cell)),
  );
  const plain = delimiter === ',' && !text.includes('"');
  const first = plain ? 'point' : early ? decimalOf(rows) : undefined;
  const likely = first && first !== 'either' ? first : decimalOf(splitRows(text, delimiter, skip + 1).rows);
  const spelling = spellingOf(settings, likely);
  // In QIIME's metadata only an empty cell is missing.
  const literal = { ...spelling, notMissing: ['NA', 'N/A', 'n/a', 'NaN', 'nan', 'NULL', 'null'] };
  const spellingAt = (j: number) => (header.declared[j] === 'category' ? literal : spelling);
  return { ...header, delimiter, padded, spelling, spellingAt, source: settings.name };
}

/** A spreadsheet that opened a file as one column saves each row in quotes, and "1,2" is then no decimal. */
function refuseQuotedRows(rows: Row[], { width, headings, bodyLine }: Header, source: string): void {
  const mark = /\S([,;\t])\S/.exec(headings[0])?.[1];
  if (width > 1 || !mark) return;
  const body = rows.filter(({ cells, line }) => line >= bodyLine && !isBlank(cells));
  if (
    body.length > 0 &&
    body.every(({ cells }) => cells[0].split(mark).length === headings[0].split(mark).length)
  ) {
    throw badFile(
      `Each row of ${source} is one quoted cell. Split it into columns and save it again or, if it is one column, pass option decimal.`,
    );
  }
}

/** How much of the text is enough to show its layout: fewer lines if they are long. */
function sampleLength(text: string): number {
  const enough = Math.max(offsetOfLine(text, LEAST_SAMPLE_ROWS), text.lastIndexOf('\n', SAMPLE_LENGTH) + 1);
  return text.length <= SAMPLE_LENGTH
    ? offsetOfLine(text, SAMPLE_ROWS)
    : Math.min(offsetOfLine(text, SAMPLE_ROWS), enough);
}

function isPadded(text: string, delimiter: string): boolean {
  const [, ...cells] = text.replace(/"[^"]*"/g, '_').split(delimiter);
  return ',;|'.includes(delimiter) && cells.length > 0 && cells.every((cell) => /^(?:\s|$)/.test(cell));
}

/** Takes away the spaces that start each cell, but none inside quotes. */
export function unpad(text: string, delimiter: string): string {
  return text.replace(new RegExp(`(^|[\n${delimiter}]) *("[^"]*(?:""[^"]*)*"?)?`, 'g'), '$1$2');
}

export function quoteError({ line, unclosed }: { line: number; unclosed: boolean }, source: string) {
  const cause = unclosed
    ? 'opens a quote that never closes. Is the file cut short?'
    : 'has a stray quote. Inside a quoted cell, double it.';
  return badFile(`Line ${line} of ${source} ${cause}`);
}

function offsetOfLine(text: string, line: number): number {
  let offset = 0;
  for (let passed = 1; passed < line && offset < text.length; passed++)
    offset = text.indexOf('\n', offset) + 1 || text.length;
  return offset;
}

function* bodyCells(rows: Row[], { bodyLine }: Header): Generator<string> {
  for (const { cells, line } of rows) {
    if (line >= bodyLine) for (const cell of cells) yield cell.trim();
  }
}

/** The delimiter that gives the most rows of one width. */
function detectDelimiter(text: string): string {
  let best = { delimiter: NONE, count: 0, commasInNumbers: false };
  for (const delimiter of DELIMITERS.filter((each) => text.includes(each))) {
    const rows = splitRows(text, delimiter, 1).rows.filter(
      ({ cells }) => !isBlank(cells) && !isComment(cells),
    );
    const usual = usualWidth(rows);
    const cells =
      rows.findLast((row) => row.cells.length === usual.width)?.cells.map((cell) => cell.trim()) ?? [];
    // A header with a delimiter above a row or two without one is a damaged table, not a title.
    const damaged = delimiter !== ' ' && usual.count <= 2 && rows[0]?.cells.length > 1;
    const count = usual.width > 1 ? usual.count : damaged ? 0.5 : 0;
    // Words, and decimal commas, can agree in number by chance, so they must do far better than a rival.
    const doubtful = delimiter === ' ' || (delimiter === ',' && best.commasInNumbers);
    if (count <= (doubtful ? 2 : 1) * best.count || (delimiter === ' ' && !cells.some(looksNumeric)))
      continue;
    best = {
      delimiter,
      count,
      commasInNumbers: cells.every((cell) => !cell.includes(',') || looksNumeric(cell)),
    };
  }
  if (best.delimiter !== ',' && best.delimiter !== ' ') return best.delimiter;
  // One heading above cells such as 1,5 or 1 250 is one column.
  const [first, ...rest] = text
    .split('\n')
    .map((line) => line.trim().replace(/^"[^"]*"$/, '_'))
    .filter((line) => line !== '' && !isComment([line]));
  const single =
    first !== undefined &&
    rest.length > 0 &&
    !first.includes(best.delimiter) &&
    rest.every((cell) => looksNumeric(cell) || !cell.includes(best.delimiter));
  return single ? NONE : best.delimiter;
}
