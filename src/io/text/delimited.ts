import { Field } from '../../schema/field.ts';
import { Sheet } from '../../schema/sheet.ts';
import { FOOTER_ROWS, findFooter } from '../bounds/footer.ts';
import { emptyFile, LIMITS } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { concatBytes, type Source } from '../source.ts';
import { type Block, parseBlock } from './block.ts';
import { detectLayout, type Layout, quoteError, unpad } from './layout.ts';
import { decodeText, LINE_FEED, lineBlocks, offsetAfterLines } from './lines.ts';
import { parseRegularBlock } from './regular-block.ts';
import { splitRows } from './rows.ts';

/** Reads CSV, TSV or whitespace-separated text in batches. There is always at least one. */
export async function* readDelimited(source: Source, settings: ReadSettings): AsyncGenerator<Sheet> {
  let layout: Layout | undefined;
  let line = 1;
  let rest: Uint8Array = new Uint8Array();
  for await (const lines of lineBlocks(source.chunks(), settings.name)) {
    let bytes = rest.length ? concatBytes([rest, lines.bytes]) : lines.bytes;
    if (!layout) {
      layout = detectLayout(decodeText(bytes, settings.name), settings);
      line = layout.bodyLine;
      bytes = bytes.subarray(offsetAfterLines(bytes, line - 1));
    }
    if (layout.padded)
      bytes = new TextEncoder().encode(unpad(decodeText(bytes, settings.name), layout.delimiter));
    const footer = lines.last ? footerOf(bytes, layout) : undefined;
    bytes = bytes.subarray(0, footer?.offset);
    const block = parseRegularBlock(bytes, line, layout) ?? parseBlock(bytes, line, layout);
    line += block.lineCount;
    rest = bytes.subarray(block.byteCount);
    if (rest.length > (lines.last ? 0 : LIMITS.rowBytes))
      throw quoteError({ line, unclosed: true }, settings.name);
    yield toBatch(block, layout, footer?.note);
  }
  if (!layout) throw emptyFile(settings.name);
}

function footerOf(bytes: Uint8Array, { delimiter, width, source }: Layout) {
  let start = bytes.length;
  for (let count = 0; count < FOOTER_ROWS && start > 0; count++) {
    start = bytes.subarray(0, start - 1).lastIndexOf(LINE_FEED) + 1;
  }
  const lines = decodeText(bytes.subarray(start), source).split('\n').slice(0, -1);
  // A line with an odd number of quotes is part of a longer row.
  if (lines.some((text) => text.split('"').length % 2 === 0)) return undefined;
  const { rows } = splitRows(lines.join('\n'), delimiter, 0);
  const earlier = () => splitRows(decodeText(bytes.subarray(0, start), source), delimiter, -start).rows;
  const footer = findFooter(rows, width, source, () => earlier().concat(rows));
  return (
    footer && { offset: start + offsetAfterLines(bytes.subarray(start), footer.line), note: footer.note }
  );
}

function toBatch({ columns, lineOf, skipped }: Block, layout: Layout, footerNote?: string): Sheet {
  const place = (row: number) => `line ${lineOf(row)} of ${layout.source}`;
  const fields = columns.map(
    (cells, j) => new Field({ name: layout.names[j], heading: layout.headings[j], cells, place }),
  );
  const notes = [...layout.notes];
  if (skipped) notes.push(`Skipped the rows of ${layout.source} in which every cell is empty.`);
  if (footerNote) notes.push(footerNote);
  return new Sheet(fields, { ...layout, notes });
}
