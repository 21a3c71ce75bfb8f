// The cells of a text file's column, end to end as they were typed.
import { unquoteCells } from '../../numeric/simd/generated/copy-spans.ts';
import { i32s, u8s, withWorkspace } from '../../numeric/simd/workspace.ts';
import { type Cells, createCells, type Known, type Spans } from '../../schema/cells.ts';
import type { Spelling } from '../../schema/spelling.ts';
import { joinTexts, type Texts } from '../typed/texts.ts';
import type { BlockColumns } from './columns.ts';
import { textSlicer } from './lines.ts';

/** Spans, with the text between any two offsets. */
export type SpannedText = Spans & { text(start: number, end: number): string };

export const withText = (spans: Spans, ascii: boolean, source: string): SpannedText => ({
  ...spans,
  text: textSlicer(spans.bytes, ascii, source),
});

/** For each of a block's columns: its spans, and the index in them of its first cell. */
export function spansByColumn({ rows, spans }: BlockColumns, ascii: boolean, source: string) {
  const texts = spans.map((each) => withText(each, ascii, source));
  return (j: number): [SpannedText, number] => (texts.length > 1 ? [texts[j], 0] : [texts[0], j * rows]);
}

/** So many cells of delimited text, from the `first` of some spans on. */
export function spanCells(
  block: SpannedText,
  first: number,
  length: number,
  spelling: Spelling,
  known?: Known,
): Cells {
  const cells = createCells(length, cellAt, spelling, known) as Placed;
  cells.spans = spans;
  cells.block = block;
  cells.first = first;
  return cells;
}

/** A column's place in its block. Columns share the functions that read it, since a table may have very many. */
interface Placed extends Cells {
  block: SpannedText;
  first: number;
}

function cellAt(this: Placed, row: number): string {
  const { offsets, text } = this.block;
  const cell = text(offsets[this.first + row], offsets[this.first + row + 1]);
  return cell[0] === '"' ? cell.slice(1, -1).replaceAll('""', '"') : cell;
}

function spans(this: Placed, row: number): Spans {
  const { bytes, offsets } = this.block;
  return { bytes, offsets: offsets.subarray(this.first + row, this.first + this.length + 1) };
}

/** The same spans in arrays that hold nothing else. */
export function ownSpans(spans: Spans): Spans {
  const { bytes, offsets } = spans;
  if (offsets.byteLength === offsets.buffer.byteLength && bytes.length === bytes.buffer.byteLength)
    return spans;
  const [start, end] = [offsets[0], offsets[offsets.length - 1]];
  return { bytes: bytes.slice(start, end), offsets: offsets.map((offset) => offset - start) };
}

/** The cells' text without its quotes, or `undefined` if not all of them have spans. */
export function unquotedTexts(cells: Cells): Texts | undefined {
  const parts: Texts[] = [];
  for (let row = 0; row < cells.length; row += parts[parts.length - 1].length) {
    const run = cells.spans?.(row);
    if (!run) return undefined;
    const length = run.offsets.length - 1;
    const bytes = run.bytes.subarray(run.offsets[0], run.offsets[length]);
    const slots = {
      input: u8s(bytes.length, bytes),
      offsets: i32s(length + 1, run.offsets),
      output: u8s(bytes.length, 'unfilled'),
    };
    withWorkspace(slots, ({ input, offsets, output }) => {
      const size = unquoteCells(input, offsets, length, output);
      parts.push({ length, bytes: output.slice(0, size), offsets: offsets.slice() });
    });
  }
  return joinTexts(parts);
}
