// The kernel values that the exact solver reads: a whole Gram matrix, or rows computed as they are needed.
import type { Plan } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import { f64s, type Slot, type Workspace, withWorkspace } from '../../numeric/simd/workspace.ts';
import { Evaluator, evaluatorSlots } from '../gram/evaluator.ts';
import { nonZerosPerRow, planGramStrips, type Sample, writeGram } from '../gram/matrix.ts';
import { countPanels, LANES, takeSparseRows } from '../gram/panels.ts';
import { type DualProblem, distinctRows } from './dual.ts';

/** The kernel values between the variables of one problem. */
export interface KernelRows {
  /** Where each variable stands in a row. */
  columns: Int32Array;
  /** Where a variable's row starts in the cache's `values`. It stays there at least until the next call. */
  find(variable: number): number;
}

export interface KernelCache {
  values: Float64Array;
  /** K(x, x) for each training row. */
  diagonal: Float64Array;
  /** Whether every value is at hand. If so, all the {@link KernelRows} share their rows and columns. */
  whole: boolean;
  /** The values between these training rows, of which equal ones stand together. */
  among(rows: Int32Array): KernelRows;
  /** Frees the rows so far, so that the next are written to memory that the processor has cached. */
  release(): void;
}

/** The whole matrix costs less than a part row by row past this many non-zero values in a row, or for few rows. */
const MANY_NON_ZEROS = 48;
const FEW_ROWS = 1200;

/** Runs a job with a cache of at most `bytes`, and with arrays of the job's own in the same workspace. */
export function* planCache<Layout extends Record<string, Slot>>(
  sample: Sample,
  problems: readonly DualProblem[],
  bytes: number,
  layout: Layout,
): Plan<<Result>(job: (cache: KernelCache, arrays: Workspace<Layout>) => Result) => Result> {
  const { size, rows, centres } = sample;
  const lengths = problems.map((problem) => Math.min(size, problem.rows.length));
  const longest = lengths.reduce((a, b) => Math.max(a, b));
  const isWholeFaster = nonZerosPerRow(sample) >= MANY_NON_ZEROS || size <= FEW_ROWS;
  if (rows && (8 * size * size > bytes || !isWholeFaster)) {
    const stride = countPanels(longest) * LANES;
    const wanted = lengths.reduce((a, b) => a + b);
    const slots = {
      ...evaluatorSlots(rows, centres.length, longest, true),
      cached: f64s(Math.max(2, Math.min(wanted, Math.floor(bytes / 8 / stride))) * stride, 'unfilled'),
    };
    return (job) =>
      withWorkspace({ ...slots, ...layout } as typeof slots, (arrays) =>
        job(recentRows(new Evaluator(sample.kernel, arrays), arrays.cached, stride), arrays as never),
      );
  }
  // With the rows of a class side by side, a problem reads two runs of each row of the matrix.
  const order = rows ? Int32Array.from(inOrderOfUse(problems, size)) : sequence(size);
  const places = new Int32Array(size);
  for (const [place, row] of order.entries()) places[row] = place;
  const strips = yield* planGramStrips(
    rows && problems.length > 1 ? { ...sample, rows: takeSparseRows(rows, order) } : sample,
  );
  const slots = { cached: f64s(size * size, 'unfilled') };
  return (job) =>
    withWorkspace({ ...slots, ...layout } as typeof slots, (arrays) => {
      const values = writeGram(arrays.cached, size, strips);
      const diagonal = Float64Array.from(places, (place) => values[place * size + place]);
      function among(some: Int32Array): KernelRows {
        const columns = some.map((row) => places[row]);
        return { columns, find: (variable) => columns[variable] * size };
      }
      return job({ values, diagonal, whole: true, among, release() {} }, arrays as never);
    });
}

function inOrderOfUse(problems: readonly DualProblem[], size: number): Iterable<number> {
  if (problems.length === 1) return sequence(size);
  const order = new Set<number>();
  for (const { rows } of problems)
    if (!order.has(rows[rows.length - 1])) for (const row of rows) order.add(row);
  return order;
}

/**
 * Computes a row, against the problem's own rows only, when it is first asked for. In a full cache it replaces
 * the next one that has gone unused for a whole round of the slots (the clock algorithm).
 */
function recentRows(evaluator: Evaluator, values: Float64Array, stride: number): KernelCache {
  const capacity = values.length / stride;
  const known = new Map<Int32Array, KernelRows>();
  /** For each slot, the list that points to it, and where. */
  const [owners, ownerColumns] = [[] as Int32Array[], new Int32Array(capacity)];
  const used = new Uint8Array(capacity);
  let hand = 0;
  let loaded: Int32Array | undefined;

  function freeSlot(): number {
    if (owners.length < capacity) return owners.length;
    for (hand = (hand + 1) % capacity; used[hand]; hand = (hand + 1) % capacity) used[hand] = 0;
    owners[hand][ownerColumns[hand]] = -1;
    return hand;
  }

  function open(some: Int32Array): KernelRows {
    const { rows: chosen, places: columns } = distinctRows(some);
    const slots = new Int32Array(chosen.length).fill(-1);
    function find(variable: number): number {
      const column = columns[variable];
      if (slots[column] < 0) {
        if (loaded !== some) evaluator.loadOwn(chosen);
        loaded = some;
        const slot = freeSlot();
        slots[column] = slot;
        owners[slot] = slots;
        ownerColumns[slot] = column;
        evaluator.evaluate(1, values.subarray(slot * stride), some[variable]);
      }
      used[slots[column]] = 1;
      return slots[column] * stride;
    }
    known.set(some, { columns, find });
    return { columns, find };
  }

  return {
    values,
    diagonal: evaluator.diagonal(),
    whole: false,
    among: (some) => known.get(some) ?? open(some),
    release() {
      known.clear();
      owners.length = 0;
    },
  };
}
