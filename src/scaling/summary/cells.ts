import { concatenate } from '../../core/arrays.ts';
import { argsort } from '../../numeric/sort.ts';
import type { Cells } from '../../smoothing/sums/cells.ts';
import { TERMS } from '../curves/polynomials.ts';

/** The same values in cells of a power-of-two width that is no smaller. Nothing is lost but rounding. */
export function coarsen(cells: Cells, width: number): Cells {
  if (width === cells.width) return cells;
  const ratio = cells.width / width;
  const keys = cells.keys.map((key) => Math.floor(key * ratio));
  const moments = cells.moments.slice();
  for (let cell = 0; cell < keys.length; cell++) {
    // An offset a becomes ratio × a + shift, and its powers follow by Pascal's rule.
    const shift = cells.keys[cell] * ratio - keys[cell] + (ratio - 1) / 2;
    const at = cell * TERMS;
    for (let done = 0; done < TERMS - 1; done++) {
      for (let k = at + TERMS - 1; k > at + done; k--)
        moments[k] = ratio * moments[k] + shift * moments[k - 1];
    }
  }
  return addEqualKeys({ width, keys, moments });
}

/** The cells of several grids of one width, added together. Their keys may come in any order. */
export function addCells(grids: readonly Cells[]): Cells {
  const { values: keys, order } = argsort(concatenate(grids.map((grid) => grid.keys)));
  const unordered = concatenate(grids.map((grid) => grid.moments));
  const moments = new Float64Array(unordered.length);
  for (let cell = 0; cell < keys.length; cell++) {
    for (let k = 0; k < TERMS; k++) moments[cell * TERMS + k] = unordered[order[cell] * TERMS + k];
  }
  return addEqualKeys({ width: grids[0].width, keys, moments });
}

/** Merges neighbours that have one key, reusing the arrays. */
function addEqualKeys({ width, keys, moments }: Cells): Cells {
  let last = Math.min(0, keys.length - 1);
  for (let cell = 1; cell < keys.length; cell++) {
    const kept = keys[cell] === keys[last] ? 1 : 0;
    last += 1 - kept;
    keys[last] = keys[cell];
    for (let k = 0; k < TERMS; k++) {
      moments[last * TERMS + k] = kept * moments[last * TERMS + k] + moments[cell * TERMS + k];
    }
  }
  return { width, keys: keys.subarray(0, last + 1), moments: moments.subarray(0, (last + 1) * TERMS) };
}

/** Cells at every power-of-two width from the finest up, each made once from the one before. */
export class CellPyramid {
  readonly finest: Cells;
  readonly #levels: Cells[];

  constructor(finest: Cells) {
    this.finest = finest;
    this.#levels = [finest];
  }

  at(width: number): Cells {
    const level = Math.round(Math.log2(width / this.finest.width));
    for (let last = this.#levels.length - 1; last < level; last++) {
      this.#levels.push(coarsen(this.#levels[last], 2 * this.#levels[last].width));
    }
    return this.#levels[level];
  }
}
