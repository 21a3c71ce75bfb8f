import type { Task } from '../core/plan.ts';
import { foldTask } from '../workflow/cross-validate.ts';
import { searchTask } from '../workflow/search.ts';

/** Every task that a worker can do. A batch of any other task is done in the calling thread. */
export const tasks: readonly Task[] = [foldTask, searchTask];
