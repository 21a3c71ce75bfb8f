import Papa from 'papaparse';
import type { Row } from '../bounds/row.ts';

/** The rows of some text. `broken` is the first row whose quotes do not pair up; none after it is given. */
export interface Split {
  rows: Row[];
  broken?: { line: number; unclosed: boolean };
}

/** Splits text into rows of cells. A delimiter of `' '` stands for any run of spaces and tabs. */
export function splitRows(text: string, delimiter: string, firstLine: number, most = 0): Split {
  if (delimiter === ' ') {
    const lines = text.split('\n', most || undefined);
    return { rows: lines.map((line, i) => ({ cells: splitWords(line), line: firstLine + i })) };
  }
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n', preview: most });
  const rows: Row[] = [];
  let line = firstLine;
  for (const cells of data.slice(0, errors[0]?.row)) {
    rows.push({ cells, line: line++ });
    for (let j = 0; j < cells.length; j++) {
      const cell = cells[j];
      if (cell.includes('\n')) line += cell.split('\n').length - 1;
      else if (cell[0] === ' ') cells[j] = cell.replace(/^ +"([^"]*)"\s*$/, '$1');
    }
    const last = cells.length - 1;
    if (cells[last].endsWith('\r')) cells[last] = cells[last].slice(0, -1);
  }
  return errors.length ? { rows, broken: { line, unclosed: errors[0].code === 'MissingQuotes' } } : { rows };
}

function splitWords(line: string): string[] {
  const words = Array.from(line.matchAll(/"([^"]*(?:""[^"]*)*)"(?![!-\uffff])|[!-\uffff]+/g));
  return words.length ? words.map(([word, quoted]) => quoted?.replaceAll('""', '"') ?? word) : [''];
}
