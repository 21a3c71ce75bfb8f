import { copySpans } from '../../numeric/simd/generated/copy-spans.ts';
import { i32s, u8s, withWorkspace } from '../../numeric/simd/workspace.ts';
import type { Cells, Spans } from '../../schema/cells.ts';
import { concatBytes } from '../source.ts';
import type { Texts } from '../typed/texts.ts';

/** The cells' own bytes, by default without their quotes, or `undefined` if not all of them have spans. */
export function copyTexts(cells: Pick<Cells, 'length' | 'spans'>, unquote = true): Texts | undefined {
  const offsets = new Int32Array(cells.length + 1);
  const parts: Uint8Array[] = [];
  for (let row = 0; row < cells.length; ) {
    const run = cells.spans?.(row);
    if (!run) return undefined;
    const count = run.bounds.length / 2;
    // In a wide table the block is far longer than one column's cells, which are then copied one at a time.
    const { bytes, bounds } = run.bytes.length > SPARSE * count ? gathered(run) : run;
    const slots = {
      input: u8s(bytes.length, bytes),
      places: i32s(2 * count, bounds),
      output: u8s(bytes.length, 'unfilled'),
      ends: i32s(count, 'unfilled'),
    };
    withWorkspace(slots, ({ input, places, output, ends }) => {
      parts.push(
        output.slice(0, copySpans(input, places, count, output, ends, offsets[row], Number(unquote))),
      );
      offsets.set(ends, row + 1);
    });
    row += count;
  }
  return { length: cells.length, bytes: concatBytes(parts), offsets };
}

/** Copying this many bytes takes about as long as making a view of one cell. */
const SPARSE = 1000;

function gathered({ bytes, bounds }: Spans): Spans {
  const cells = Array.from({ length: bounds.length / 2 }, (_, row) =>
    bytes.subarray(bounds[2 * row], bounds[2 * row + 1]),
  );
  const placed = new Int32Array(bounds.length);
  for (let i = 1; i < placed.length; i++) placed[i] = placed[i - 1] + (i % 2 && cells[i >> 1].length);
  return { bytes: concatBytes(cells), bounds: placed };
}
