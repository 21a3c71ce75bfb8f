import type { Sheet } from '../../schema/sheet.ts';
import { FOOTER_ROWS, findRemarks, skippedEnd } from '../bounds/footer.ts';
import { sheetUnder } from '../bounds/header.ts';
import { isBlank } from '../bounds/row.ts';
import { Totals } from '../bounds/totals.ts';
import { emptyFile, LIMITS } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { recycle } from '../recycle.ts';
import { concatBytes, type Source } from '../source.ts';
import { withResults } from '../workers.ts';
import { type Block, parseBlock } from './block.ts';
import { detectLayout, type Layout, quoteError, unpad } from './layout.ts';
import { decodeText, LINE_FEED, lineBlocks, offsetAfterLines, offsetOfLastLines } from './lines.ts';
import { linesOf, parseRegularBlock, toBlock } from './regular-block.ts';
import { splitRows } from './rows.ts';
import { splitTask } from './split-lines.ts';

/** Reads CSV, TSV or whitespace-separated text in batches. There is always at least one. */
export async function* readDelimited(source: Source, settings: ReadSettings): AsyncGenerator<Sheet> {
  const { name, skipLast = 0 } = settings;
  let table: { layout: Layout; totals: Totals } | undefined;
  let line = 1;
  let rest: Uint8Array = new Uint8Array();
  // Workers split a block as it stands. That is of no use for the first, or if a quoted cell runs on into it.
  const blocks = withResults(
    lineBlocks(source.chunks(), name, FOOTER_ROWS + skipLast),
    splitTask,
    ({ bytes, last }) => (table && !table.layout.padded && !last ? linesOf(bytes, table.layout) : undefined),
    source.workers,
  );
  for await (const [lines, split] of blocks) {
    let bytes = rest.length ? concatBytes([rest, lines.bytes]) : lines.bytes;
    if (lines.last && skipLast > 0)
      bytes = bytes.subarray(0, offsetOfLastLines(bytes, skipLast + blankLinesAtEnd(bytes)));
    if (!table) {
      const layout = detectLayout(decodeText(bytes, name), settings);
      table = { layout, totals: new Totals(layout, settings) };
      line = layout.bodyLine;
      bytes = bytes.subarray(offsetAfterLines(bytes, line - 1));
    }
    const { layout, totals } = table;
    if (layout.padded) bytes = new TextEncoder().encode(unpad(decodeText(bytes, name), layout.delimiter));
    if (lines.last) return yield lastBatch(bytes, line, layout, totals);
    const block =
      split && bytes === lines.bytes
        ? (toBlock(await split.result(), line, layout) ?? parseBlock(bytes, line, layout))
        : parse(bytes, line, layout);
    totals.add(block);
    line += block.lineCount;
    rest = new Uint8Array(bytes.subarray(block.byteCount));
    recycle(lines.buffer);
    if (rest.length > LIMITS.rowBytes) throw quoteError({ line, unclosed: true }, name);
    yield toBatch(block, layout, []);
  }
  throw emptyFile(name);
}

const parse = (bytes: Uint8Array, line: number, layout: Layout) =>
  parseRegularBlock(bytes, line, layout) ?? parseBlock(bytes, line, layout);

function blankLinesAtEnd(bytes: Uint8Array): number {
  return (
    bytes.subarray(bytes.findLastIndex((byte) => byte > 32) + 1).filter((byte) => byte === LINE_FEED).length -
    1
  );
}

/** The last lines of a file, less any totals and remarks. */
function lastBatch(bytes: Uint8Array, firstLine: number, layout: Layout, totals: Totals): Sheet {
  function blockAbove(line?: number): Block {
    const part = line === undefined ? bytes : bytes.subarray(0, offsetAfterLines(bytes, line - firstLine));
    const block = parse(part, firstLine, layout);
    if (block.byteCount < part.length)
      throw quoteError({ line: firstLine + block.lineCount, unclosed: true }, layout.source);
    return block;
  }
  const remarks = remarksOf(bytes, firstLine, layout);
  const above = blockAbove(remarks.first?.line);
  const footer = totals.find(above) ?? remarks.setOff;
  const block = footer?.line === remarks.first?.line ? above : blockAbove(footer?.line);
  return toBatch(block, layout, footer ? [skippedEnd(footer, layout.source)] : []);
}

function remarksOf(bytes: Uint8Array, firstLine: number, { delimiter, width, source }: Layout) {
  const rowsFrom = (start: number, line: number) => {
    const text = decodeText(bytes.subarray(start), source);
    // A line with an odd number of quotes is part of a longer row.
    if (text.split('\n').some((each) => each.split('"').length % 2 === 0)) return [];
    return splitRows(text, delimiter, line).rows.filter(({ cells }) => !isBlank(cells));
  };
  // Most files end with a row of data, and their lines need not be counted.
  if (rowsFrom(offsetOfLastLines(bytes, 1), 0)[0]?.cells.filter((cell) => cell.trim() !== '').length > 1)
    return {};
  const start = offsetOfLastLines(bytes, FOOTER_ROWS);
  return findRemarks(
    rowsFrom(start, firstLine + bytes.subarray(0, start).filter((byte) => byte === LINE_FEED).length),
    width,
  );
}

function toBatch({ columns, lineOf, skipped }: Block, layout: Layout, notes: string[]): Sheet {
  const { source } = layout;
  const blanks = skipped ? [`Skipped the rows of ${source} in which every cell is empty.`] : [];
  return sheetUnder(layout, columns, (row) => `line ${lineOf(row)} of ${source}`, source, [
    ...blanks,
    ...notes,
  ]);
}
