import type { Plan } from '../../core/plan.ts';
import { f64s, type Slot, type Workspace, withWorkspace } from '../../numeric/simd/workspace.ts';
import { Evaluator, evaluatorSlots } from '../gram/evaluator.ts';
import { depthOf, planGramWriter, type Sample } from '../gram/matrix.ts';
import { countPanels, countRows, LANES, type SparseRows } from '../gram/panels.ts';

/** Rows of a Gram matrix. */
export interface KernelCache {
  values: Float64Array;
  diagonal: Float64Array;
  /** Where a row starts in `values`. It stays there at least until the next call. */
  find(row: number): number;
}

/** With this many non-zero values in a row, the whole matrix in blocks costs less than a part row by row. */
const BLOCKED_DEPTH = 48;

/** Lends a cache of at most `bytes` to a job, along with arrays of the job's own in the same workspace. */
export function* planCache<Layout extends Record<string, Slot>>(
  sample: Sample,
  bytes: number,
  layout: Layout,
): Plan<<Result>(job: (cache: KernelCache, arrays: Workspace<Layout>) => Result) => Result> {
  const { size, rows, centres } = sample;
  const stride = countPanels(size) * LANES;
  const capacity = Math.max(2, Math.min(size, Math.floor(bytes / 8 / stride)));
  if (rows && (capacity < size || depthOf(sample) < BLOCKED_DEPTH)) {
    const slots = {
      ...evaluatorSlots(rows, centres.length, size, true),
      cached: f64s(capacity * stride, 'unfilled'),
    };
    return (job) =>
      withWorkspace({ ...slots, ...layout } as typeof slots, (arrays) =>
        job(recentRows(rows, new Evaluator(sample.kernel, arrays), arrays.cached), arrays as never),
      );
  }
  const write = yield* planGramWriter(sample);
  const slots = { cached: f64s(size * stride, 'unfilled') };
  return (job) =>
    withWorkspace({ ...slots, ...layout } as typeof slots, (arrays) => {
      const values = arrays.cached;
      write(values, 'whole', stride);
      const diagonal = Float64Array.from({ length: size }, (_, i) => values[i * stride + i]);
      return job({ values, diagonal, find: (row) => row * stride }, arrays as never);
    });
}

/** Computes a row when it is first asked for, in place of the one that has gone unused for longest. */
function recentRows(rows: SparseRows, evaluator: Evaluator, values: Float64Array): KernelCache {
  const size = countRows(rows);
  const stride = countPanels(size) * LANES;
  evaluator.load(rows, 0);
  const slots = new Int32Array(size).fill(-1);
  const tenants = new Int32Array(values.length / stride);
  const lastUse = new Float64Array(tenants.length);
  let [clock, filled] = [0, 0];

  function vacate(): number {
    if (filled < tenants.length) return filled++;
    let oldest = 0;
    for (let slot = 1; slot < filled; slot++) if (lastUse[slot] < lastUse[oldest]) oldest = slot;
    slots[tenants[oldest]] = -1;
    return oldest;
  }

  function find(row: number): number {
    if (slots[row] < 0) {
      const slot = vacate();
      slots[row] = slot;
      tenants[slot] = row;
      evaluator.evaluate(1, values.subarray(slot * stride), row);
    }
    lastUse[slots[row]] = ++clock;
    return slots[row] * stride;
  }
  return { values, diagonal: evaluator.diagonal(), find };
}
