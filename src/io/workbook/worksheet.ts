import { DAY } from '../../core/dates.ts';
import type { Cell } from '../../schema/cells.ts';
import { clockText } from '../typed/show.ts';
import { unescaped, type Visitors, type Workbook } from './parts.ts';

/** A zero-based row and column. */
export type Place = [row: number, column: number];

export interface Worksheet {
  /** Rows and cells with nothing in them are holes. */
  rows: Cell[][];
  /** The first and last cell of each merged range. */
  merges: [Place, Place][];
  /** Formulas that no spreadsheet has worked out yet. */
  unsaved: Place[];
}

/** Gives a reader of the workbook's sheets. An error, a date, a time or a duration is the text that CSV would have. */
export function worksheetReader(workbook: Workbook): (path: string) => Worksheet {
  const strings: string[] = [];
  let text = '';
  // Phonetic guides stand beside the text that they explain.
  const t: Visitors[string] = (_, run, parent) => {
    if (parent !== 'rPh') text += unescaped(run);
  };
  workbook.visit(workbook.pathOf('sharedStrings'), {
    t,
    si() {
      strings.push(text);
      text = '';
    },
  });
  const styles = numberStyles(workbook);
  return (path) => {
    const sheet: Worksheet = { rows: [], merges: [], unsaved: [] };
    let [cells, column, row, formulas]: [Cell[], number, number, number[]] = [[], 0, 0, []];
    let [value, isFormula] = ['', false];
    workbook.visit(path, {
      t,
      v(_, content) {
        value = content;
      },
      f(_, __, parent) {
        isFormula = parent === 'c';
      },
      c({ r, t: type = 'n', s = '0' }) {
        if (r) column = placeOf(r)[1];
        if (value === '' && text === '') {
          if (isFormula && type !== 'str') formulas.push(column);
        } else if (type === 'n') cells[column] = styles[Number(s)]?.(Number(value)) ?? Number(value);
        else if (type === 'b') cells[column] = value === '1' || value === 'true';
        else cells[column] = type === 's' ? strings[Number(value)] : text || unescaped(value);
        [value, text, isFormula, column] = ['', '', false, column + 1];
      },
      row({ r }) {
        row = r ? placeOf(`A${r}`)[0] : row;
        if (cells.length > 0) sheet.rows[row] = cells;
        for (const j of formulas) sheet.unsaved.push([row, j]);
        [cells, column, row, formulas] = [[], 0, row + 1, []];
      },
      mergeCell({ ref = '' }) {
        const [first, last = first] = ref.split(':').map(placeOf);
        sheet.merges.push([first, last]);
      },
    });
    return sheet;
  };
}

/** The place of a cell such as `AB12`. */
function placeOf(reference: string): Place {
  const [, letters, digits] = /^([A-Z]{1,3})(\d{1,7})$/.exec(reference) ?? [];
  if (!letters) throw new Error(`it has a cell called ${reference}`);
  let column = 0;
  for (let i = 0; i < letters.length; i++) column = 26 * column + letters.charCodeAt(i) - 64;
  return [Number(digits) - 1, column - 1];
}

/** The first and last ids of the built-in formats for times and for dates, those of East Asia included. */
const BUILT_IN: [number, number, string][] = [
  [18, 21, 'h'],
  [32, 33, 'h'],
  [45, 47, 'h'],
  [14, 22, 'd'],
  [27, 36, 'd'],
  [50, 58, 'd'],
];

/** For each style, what its number format makes of a number, if that is anything else. */
function numberStyles(workbook: Workbook): (((value: number) => Cell) | undefined)[] {
  const codes = new Map<number, string>();
  const ids: number[] = [];
  workbook.visit(workbook.pathOf('styles'), {
    numFmt: ({ numFmtId, formatCode = '' }, _, parent) =>
      parent === 'numFmts' && codes.set(Number(numFmtId), formatCode),
    xf: ({ numFmtId }, _, parent) => parent === 'cellXfs' && ids.push(Number(numFmtId)),
  });
  function toDate(days: number): Cell {
    // Excel counts 29 February 1900, which never was. Its times have no zone.
    const since1970 = days - (workbook.from1904 ? 24_107 : days < 60 ? 25_568 : 25_569);
    return new Date(Math.round(DAY * since1970)).toJSON()?.replace(/(?:(?:T00:00:00)?\.000)?Z$/, '') ?? days;
  }
  return ids.map((id) => {
    const code = codes.get(id) ?? BUILT_IN.find(([first, last]) => id >= first && id <= last)?.[2] ?? '';
    if (/^0{2,}$/.test(code))
      return (value) =>
        Number.isInteger(value) && value >= 0 ? String(value).padStart(code.length, '0') : value;
    // Quoted and escaped text, colours and locales are no part of a date. `[h]` is.
    const letters = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general/gi, '');
    if (/[yd]|mmm/i.test(letters)) return toDate;
    if (!/[hms]/i.test(letters)) return undefined;
    // A time of day that has a date behind it keeps the date.
    return (days) => (days >= 366 && !letters.includes('[') && id !== 46 ? toDate(days) : durationText(days));
  });
}

function durationText(days: number): string {
  const milliseconds = Math.round(Math.abs(days) * DAY);
  return (days < 0 ? '-' : '') + clockText(Math.floor(milliseconds / 1000), BigInt(milliseconds % 1000), 1);
}
