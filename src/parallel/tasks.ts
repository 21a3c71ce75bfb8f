import type { Task } from '../core/plan.ts';
import { gramTask } from '../machines/gram/matrix.ts';
import { permutationTask } from '../machines/inference/permutation-test.ts';
import { estimators } from '../workflow/estimators.ts';
import { foldTask } from '../workflow/pipeline/held-out.ts';

/** Every task that a worker can do. A batch of any other task is done in the calling thread. */
export const tasks: readonly Task[] = [
  ...estimators.flatMap((each) => each.tasks ?? []),
  foldTask,
  gramTask,
  permutationTask,
];
