import { Field } from '../field.ts';
import { emptyFile, LIMITS } from '../limits.ts';
import type { ReadSettings } from '../options.ts';
import { Sheet } from '../sheet.ts';
import { concatBytes, type Source } from '../source.ts';
import { type Block, parseBlock } from './block.ts';
import { detectLayout, type Layout, quoteError } from './layout.ts';
import { decodeText, lineBlocks, offsetAfterLines } from './lines.ts';
import { parseRegularBlock } from './regular-block.ts';

/** Reads CSV, TSV or whitespace-separated text in batches. There is always at least one. */
export async function* readDelimited(source: Source, settings: ReadSettings): AsyncGenerator<Sheet> {
  let layout: Layout | undefined;
  let line = 1;
  let rest: Uint8Array = new Uint8Array();
  for await (const lines of lineBlocks(source.chunks(), settings.name)) {
    let bytes = rest.length ? concatBytes([rest, lines]) : lines;
    if (!layout) {
      layout = detectLayout(decodeText(bytes, settings.name), settings);
      line = layout.bodyLine;
      bytes = bytes.subarray(offsetAfterLines(bytes, line - 1));
    }
    const block = parseRegularBlock(bytes, line, layout) ?? parseBlock(bytes, line, layout);
    line += block.lineCount;
    rest = bytes.subarray(block.byteCount);
    if (rest.length > LIMITS.rowBytes) break;
    yield toBatch(block, layout);
  }
  if (rest.length > 0) throw quoteError({ line, unclosed: true }, settings.name);
  if (!layout) throw emptyFile(settings.name);
}

function toBatch({ columns, lineOf, skipped }: Block, layout: Layout): Sheet {
  const place = (row: number) => `line ${lineOf(row)} of ${layout.source}`;
  const fields = columns.map(
    (cells, j) => new Field({ name: layout.names[j], heading: layout.headings[j], cells, place }),
  );
  const notes = skipped
    ? [...layout.notes, `Skipped the rows of ${layout.source} in which every cell is empty.`]
    : layout.notes;
  return new Sheet(fields, { ...layout, notes });
}
