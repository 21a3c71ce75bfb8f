import { describe, expect, it } from 'vitest';
import { toTable } from '../core/input.ts';
import { createRandom } from '../core/random.ts';
import { countsBehind, hypergeometric, thin } from './thin.ts';

const choose = (n, k) => (k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);

describe('thinning', () => {
  it.each([
    [7, 20, 12],
    [18, 20, 5],
    [3, 3, 2],
    [400, 1000, 40],
  ])('inverts the distribution of %i marked among %i in %i draws', (marked, total, draws) => {
    let below = 0;
    for (let k = 0; k <= Math.min(marked, draws); k++) {
      const chance =
        draws - k > total - marked
          ? 0
          : (choose(marked, k) * choose(total - marked, draws - k)) / choose(total, draws);
      if (chance > 1e-9)
        expect(hypergeometric({ uniform: () => below + chance / 2 }, marked, total, draws)).toBe(k);
      below += chance;
    }
  });

  it('leaves each row the depth, or all that it has', () => {
    const random = createRandom(1);
    const rows = [[5, 0, 2], ...Array.from({ length: 9 }, () => [1e7, random.index(1e6), 3])];
    const thinned = thin(toTable(rows), 5000, 0).toRows();
    expect(thinned.map((row) => row[0] + row[1] + row[2])).toEqual([7, ...Array(9).fill(5000)]);
    expect(thinned.every((row, i) => row.every((count, j) => count >= 0 && count <= rows[i][j]))).toBe(true);
  });

  it('recovers counts from shares, and none from measurements', () => {
    expect(countsBehind(toTable([[0.1, 0.15, 0.75, 0]])).toRows()).toEqual([[2, 3, 15, 0]]);
    expect(countsBehind(toTable([[1, Math.PI, Math.E, Math.SQRT2]]))).toBeUndefined();
    expect(countsBehind(toTable([[1e-8, Math.PI, Math.E, Math.SQRT2]]))).toBeUndefined();
  });
});
