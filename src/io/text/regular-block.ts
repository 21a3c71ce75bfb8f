import { fastMark } from '../../schema/spelling.ts';
import type { Block } from './block.ts';
import { knownOf, lineFinder } from './columns.ts';
import type { Layout } from './layout.ts';
import { spanCells, spansByColumn } from './spans.ts';
import { type Lines, type SplitLines, splitLines } from './split-lines.ts';

const DELIMITERS = ',;\t| \0';
const MARKS = { point: 46, comma: 44, undecided: -1 };

/**
 * The fast reader, which finds numbers in the bytes without making a string of each cell. It gives what
 * `parseBlock` would, or `undefined` if any row is not simply a row of the table or blank.
 */
export function parseRegularBlock(bytes: Uint8Array, firstLine: number, layout: Layout): Block | undefined {
  const lines = linesOf(bytes, layout);
  return toBlock(lines && splitLines(lines), firstLine, layout);
}

/** A block as `splitLines` takes it, if it knows the delimiter. */
export function linesOf(
  bytes: Uint8Array,
  { delimiter, spelling, width, source }: Layout,
): Lines | undefined {
  if (!DELIMITERS.includes(delimiter)) return undefined;
  return {
    bytes,
    delimiter: delimiter.charCodeAt(0),
    mark: MARKS[fastMark(spelling) ?? 'undecided'],
    width,
    source,
  };
}

/** The second half of {@link parseRegularBlock}, for lines that have been split. */
export function toBlock(split: SplitLines | undefined, firstLine: number, layout: Layout): Block | undefined {
  if (!split) return undefined;
  const { width, positions, source } = layout;
  const { rows, lineCount, byteCount, counts } = split;
  const kept = new Set(positions.length < width ? positions : []);
  for (let j = 0; j < width && kept.size > 0; j++)
    if (!kept.has(j) && counts[3 * j + 2] < rows) return undefined;
  const spansAt = spansByColumn(split, split.ascii, source);
  const columns = positions.map((j, k) =>
    spanCells(...spansAt(j), rows, layout.spellingAt(k), knownOf(split, j)),
  );
  return {
    columns,
    lineOf: lineFinder(firstLine, split.above),
    lineCount,
    byteCount,
    skipped: split.blankRows > 0,
  };
}
