// The exact solver: sequential minimal optimisation (SMO) over a cache of kernel values.
import type { Plan } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import type { Table } from '../../core/table.ts';
import { addGathered } from '../../numeric/simd/generated/duals.ts';
import { intoColumns, type KernelFunction, toExpansion, visitPanels } from '../gram/expansion.ts';
import { toSample, unitOf } from '../gram/matrix.ts';
import type { Space } from '../gram/space.ts';
import { type KernelCache, planCache } from './cache.ts';
import type { DualProblem, DualSolution, WithSolver } from './dual.ts';
import { type SmoArrays, SmoRun, smoSlots } from './smo-run.ts';

/** The exact solver, for `problems` and for any that differ from them only in their bounds. */
export function* planSmo(
  table: Table,
  space: Space,
  problems: readonly DualProblem[],
  cacheBytes: number,
): Plan<WithSolver> {
  const sample = toSample(table, space);
  const withCache = yield* planCache(sample, problems, cacheBytes, smoSlots(sample.size));
  return (job) =>
    withCache((cache, arrays) => {
      const unit = unitOf(cache.diagonal);
      return job({
        basis: sample,
        unit,
        solve: (problem, cost, effort, start) =>
          new SmoRun(cache, arrays, problem, cost, 1e-12 * unit).solve(effort, start),
        predict(some, solutions, rows) {
          const functions = some.map((problem, k) => toFunction(problem, solutions[k]));
          if (cache.whole) return predictFromMatrix(cache, arrays, functions, rows);
          const expansion = toExpansion(table, sample, functions);
          const columns = functions.map(() => new Float64Array(rows.length));
          visitPanels(table.take(rows), expansion, intoColumns(columns, expansion.offsets));
          return columns;
        },
        release: cache.release,
        toFunction,
      });
    });
}

function toFunction({ rows }: DualProblem, { values, offset }: DualSolution) {
  const support: number[] = [];
  for (let k = 0; k < values.length; k++) if (values[k] !== 0) support.push(k);
  return { indices: support.map((k) => rows[k]), values: support.map((k) => values[k]), offset };
}

/** Adds the terms in the order that a model does, so that the result does not depend on the cache. */
function predictFromMatrix(
  cache: KernelCache,
  { sums, allRows }: SmoArrays,
  functions: Required<KernelFunction>[],
  rows: Int32Array,
): Float64Array[] {
  const { columns, find } = cache.among(sequence(cache.diagonal.length));
  allRows.set(rows.map((row) => columns[row]));
  return functions.map(({ indices, values, offset }) => {
    sums.fill(0, 0, rows.length + 1);
    for (let k = 0; k < values.length; k++) {
      addGathered(sums, allRows, rows.length, cache.values, find(indices[k]), values[k]);
    }
    return sums.slice(0, rows.length).map((sum) => sum + offset);
  });
}
