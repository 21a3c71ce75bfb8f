// npx tsx bench/floors.ts
// What this machine can do at best in WebAssembly, and the least time that leaves for the dense jobs of jobs/machines.ts.
import { addCross } from '../src/numeric/simd/generated/dense.ts';
import { addProduct } from '../src/numeric/simd/generated/product.ts';
import { createWorkspace, f64s } from '../src/numeric/simd/workspace.ts';

function bestMs(work: () => unknown, runs: number): number {
  let best = Infinity;
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    work();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

const PAIRS = 3000 ** 2 / 2;
const { a, b, c, triangle } = createWorkspace({
  a: f64s(3000),
  b: f64s(3000),
  c: f64s(3000),
  triangle: f64s(PAIRS),
});
for (const array of [a, b, triangle]) array.fill(1);

// All three matrices fit in the first-level cache, so only the two-lane multiplications and additions count.
const productsPerMs =
  (200 * 16 * 128 * 16) /
  bestMs(() => {
    for (let k = 0; k < 200; k++) addProduct(c, 16, a, 16, b, 128, 16, 128, 16);
  }, 300);
const readMs = bestMs(() => addCross(c, 1500, triangle, 3000, a, 3000, 3000, 1500, 1, 1), 50);
const touchMs = bestMs(() => new Float64Array(2 * PAIRS).fill(1), 5);

const row = (what: string, figure: string) => console.log(`| ${what} | ${figure} |`);
const time = (products: number, more = 0) => `${(products / productsPerMs + more).toFixed(0)} ms`;
row('Floor', 'Measured');
row('---', '--:');
row('Multiply-adds in the cache', `${(productsPerMs / 1e6).toFixed(1)} billion a second`);
row('Reading half a matrix of 3,000 rows', `${readMs.toFixed(1)} ms`);
row('Filling a new matrix of 3,000 rows', time(0, touchMs));
row('Gram matrix, 3,000 × 100: the products and the filling', time(100 * PAIRS, touchMs));
row('Kernel PCA, 3,000 × 1,000 fractions: only the products of non-zero values', time(250 * PAIRS));
