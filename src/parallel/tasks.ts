import { climbTask } from '../clustering/mean-shift/modes.ts';
import type { Task } from '../core/plan.ts';
import { gramTask } from '../machines/gram/matrix.ts';
import { permutationTask } from '../machines/inference/permutation-test.ts';
import { bayesFoldTask } from '../pursuit/bayes/penalty.ts';
import { regressionFoldTask } from '../pursuit/regression/terms.ts';
import { foldTask } from '../workflow/cross-validate.ts';
import { searchTask } from '../workflow/pipeline/search.ts';
import { columnTask } from './columns.ts';

/** Every task that a worker can do. A batch of any other task is done in the calling thread. */
export const tasks: readonly Task[] = [
  columnTask,
  foldTask,
  searchTask,
  bayesFoldTask,
  regressionFoldTask,
  climbTask,
  gramTask,
  permutationTask,
];
