import type { Extent } from '../numeric/moments.ts';
import { loadBlock } from '../numeric/simd/blocks.ts';
import { addToCells } from '../numeric/simd/generated/cells.ts';
import { filter } from '../numeric/simd/generated/convolution.ts';
import { copyOf, f64s, i32s, withWorkspace } from '../numeric/simd/workspace.ts';
import type { Cells } from '../smoothing/sums/cells.ts';
import { LONG_BLOCK } from './curves/curve.ts';
import { TERMS } from './curves/polynomials.ts';

/** In so many parts of a cell, four moments each leave an error of (1/256)⁴ max|φ‴| / 4!, or 5e-12, in the curve. */
const PARTS = 64;
const PART_TERMS = 4;
/** From this many values a cell on, the moments that are saved outweigh the joining of the parts (measured). */
const LEAST_PARTED = 512;

let joining: number[] | undefined;

/** As `gatherCells`, but sooner, for unweighted values whose range is known to span few cells. */
export function gatherNearCells(values: Float64Array, width: number, { min, max }: Extent): Cells {
  const first = Math.floor(min / width);
  const count = Math.floor(max / width) - first + 1;
  const parted = values.length >= LEAST_PARTED * count;
  const [parts, terms] = parted ? [PARTS, PART_TERMS] : [1, TERMS];
  joining ??= joiningMatrix();
  const layout = {
    block: f64s(LONG_BLOCK, 'unfilled'),
    places: i32s(2 * LONG_BLOCK, 'unfilled'),
    grid: copyOf([parts / width, parts * first, 0, 0, 0, 0]),
    store: f64s(TERMS + count * parts * terms),
    rows: copyOf(parted ? joining : []),
  };
  return withWorkspace(layout, ({ block, places, grid, store, rows }) => {
    const moments = store.subarray(TERMS);
    for (let start = 0; start < values.length; start += LONG_BLOCK)
      addToCells(block, places, loadBlock(block, values, start), grid, moments, terms);
    if (parted) filter(rows, moments, parts * terms, parts * terms, count, moments, TERMS);
    return occupied(moments, width, first, count);
  });
}

function occupied(dense: Float64Array, width: number, first: number, count: number): Cells {
  let size = 0;
  for (let cell = 0; cell < count; cell++) size += Number(dense[cell * TERMS] !== 0);
  // One allocation serves both, since each costs as much as gathering some hundred values.
  const buffer = new ArrayBuffer(8 * size * (TERMS + 1));
  const [keys, moments] = [new Float64Array(buffer, 0, size), new Float64Array(buffer, 8 * size)];
  for (let cell = 0, kept = 0; kept < size; cell++) {
    if (dense[cell * TERMS] === 0) continue;
    for (let k = 0; k < TERMS; k++) moments[kept * TERMS + k] = dense[cell * TERMS + k];
    keys[kept++] = first + cell;
  }
  return { width, keys, moments };
}

/** What moment n of each part adds to moment k of its cell: the coefficient of aⁿ in (centre + a / PARTS)ᵏ. */
function joiningMatrix(): number[] {
  const matrix: number[] = [];
  for (let row = 0; row < PARTS * PART_TERMS; row++) {
    const n = row % PART_TERMS;
    const centre = (Math.floor(row / PART_TERMS) + 0.5) / PARTS - 0.5;
    matrix.push(n ? 0 : 1);
    for (let at = row * TERMS + 1; at % TERMS; at++)
      matrix.push(centre * matrix[at - 1] + (n && matrix[at - 1 - TERMS] / PARTS));
  }
  return matrix;
}
