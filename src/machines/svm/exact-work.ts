// How long the exact solver would take, known before it starts.
import { runPlan } from '../../core/plan.ts';
import { sampleRows } from '../../core/sample-rows.ts';
import { gather, type Table } from '../../core/table.ts';
import { nonZerosPerRow, toSample } from '../gram/matrix.ts';
import { fitSpace } from '../gram/space.ts';
import type { Kernel } from '../kernels.ts';
import { powersOf } from '../selection.ts';
import { type DualProblem, distinctRows } from './dual.ts';
import { planSmo } from './smo.ts';

// Work is counted in multiplications, and these figures were measured on regressions of 10,000 to 50,000 rows.
/** About half a minute. */
const MOST_WORK = 1e11;
/** Beside its products, a kernel value costs this much: its exponential, and the steps that read it. */
const VALUE_WORK = 40;
/** Choosing the cost multiplies those steps by this, since high costs converge slowly. */
const CHOICE_FACTOR = 40;

/** The rows of a pilot fit, which takes under a second. Tables up to twice its size are always solved exactly. */
const PILOT_ROWS = 5000;
const PILOT_CACHE_BYTES = 8 * PILOT_ROWS ** 2;
const PILOT_EFFORT = { tolerance: 0.2, stepShare: 1 / 25 };

/**
 * The solver computes a row of kernel values for each support vector, so its work is rows² times their share.
 * That share comes from a pilot fit on a sample, and more rows seldom raise it.
 */
export function isExactAffordable(
  table: Table,
  problems: readonly DualProblem[],
  { kernel: given, cost, seed }: { kernel: Kernel; cost: number | 'auto'; seed: number },
): boolean {
  if (table.rowCount <= 2 * PILOT_ROWS || given.type === 'precomputed') return true;
  const kernels = powersOf(given);
  const space = fitSpace(table, kernels[0]);
  const rows = sampleRows(table.rowCount, PILOT_ROWS, seed);
  const pilot = table.take(rows);
  const valueWork =
    nonZerosPerRow(toSample(pilot, space)) + VALUE_WORK * (cost === 'auto' ? CHOICE_FACTOR : 1);
  const workAt = (shares: number[]) =>
    kernels.length *
    valueWork *
    problems.reduce((sum, problem, p) => sum + shares[p] * distinctRows(problem.rows).rows.length ** 2, 0);
  if (workAt(problems.map(() => 1)) <= MOST_WORK) return true;

  const sampled = onRows(problems, rows, table.rowCount);
  const shares = runPlan(planSmo(pilot, space, sampled, PILOT_CACHE_BYTES))((solver) =>
    sampled.map((problem) => {
      const { values } = solver.solve(problem, cost === 'auto' ? 1 / solver.unit : cost, PILOT_EFFORT);
      solver.release?.();
      return values.filter(Boolean).length / (distinctRows(problem.rows).rows.length || 1);
    }),
  );
  return workAt(shares) <= MOST_WORK;
}

/** The problems of a table that has only these rows. */
function onRows(problems: readonly DualProblem[], rows: Int32Array, rowCount: number): DualProblem[] {
  const places = new Int32Array(rowCount).fill(-1);
  for (const [place, row] of rows.entries()) places[row] = place;
  return problems.map((problem) => {
    const kept = problem.rows.map((_, k) => k).filter((k) => places[problem.rows[k]] >= 0);
    return {
      rows: kept.map((k) => places[problem.rows[k]]),
      targets: gather(problem.targets, kept),
      bounds: gather(problem.bounds, kept),
    };
  });
}
