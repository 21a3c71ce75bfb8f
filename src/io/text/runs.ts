// How cells are handed to the SIMD routines that write delimited text and JSON.
import { f64s, i32s, u8s } from '../../numeric/simd/workspace.ts';
import type { Spans } from '../../schema/cells.ts';
import { powersOfTen } from './powers.ts';

export const CELLS_AT_ONCE = 65_536;
/** The most bytes that a number and its delimiter take, and that writing one may spoil. */
export const NUMBER_BYTES = 26;
export const SPOILT_BYTES = 64;

/** Some of a column's cells, as the routine takes them. */
export type Run = Float64Array | Spans;

/** The slots that hold runs for a writing routine, how to fill them, and how many bytes their cells of text have. */
export function placeRuns(runs: readonly Run[], rows: number) {
  // Cells of one block share its bytes, of which only the stretch with these rows is copied.
  const stretches = new Map<Uint8Array, { start: number; end: number; offset: number }>();
  let [textBytes, size] = [0, 0];
  for (const run of runs) {
    if (!('bounds' in run)) continue;
    const stretch = stretches.get(run.bytes) ?? { start: run.bytes.length, end: 0, offset: 0 };
    stretches.set(run.bytes, stretch);
    textBytes += measureSpans(run.bounds, rows, stretch);
  }
  for (const stretch of stretches.values()) {
    stretch.offset = size - stretch.start;
    size += Math.max(0, stretch.end - stretch.start);
  }
  const sources = runs.map((run) =>
    'bounds' in run ? (stretches.get(run.bytes)?.offset as number) : NO_TEXT,
  );
  const slots = {
    cells: f64s(runs.length * rows, 'unfilled'),
    sources: i32s(runs.length, sources),
    texts: u8s(size, 'unfilled'),
    powers: powersOfTen(),
  };
  function fill({ cells, texts }: { cells: Float64Array; texts: Uint8Array }): void {
    const pairs = new Int32Array(cells.buffer, cells.byteOffset, 2 * cells.length);
    for (const [j, run] of runs.entries()) {
      if ('bounds' in run) pairs.set(run.bounds.subarray(0, 2 * rows), 2 * j * rows);
      else cells.set(run.length > rows ? run.subarray(0, rows) : run, j * rows);
    }
    for (const [bytes, { start, end, offset }] of stretches)
      if (start < end) texts.set(bytes.subarray(start, end), start + offset);
  }
  return { slots, textBytes, fill };
}

/** The source of a column of numbers. */
const NO_TEXT = -(2 ** 31);

/** The bytes in some cells. The stretch is widened to hold them. */
function measureSpans(bounds: Int32Array, rows: number, stretch: { start: number; end: number }): number {
  let { start, end } = stretch;
  let size = 0;
  for (let i = 0; i < 2 * rows; i += 2) {
    if (bounds[i] === bounds[i + 1]) continue;
    size += bounds[i + 1] - bounds[i];
    if (bounds[i] < start) start = bounds[i];
    if (bounds[i + 1] > end) end = bounds[i + 1];
  }
  Object.assign(stretch, { start, end });
  return size;
}
