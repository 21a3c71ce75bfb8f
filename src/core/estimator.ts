import type * as v from 'valibot';
import type { ColumnSpec } from './columns.ts';
import type { Tensor } from './graph/tensor.ts';
import type { Loader, Model } from './model.ts';
import type { Plan, Task } from './plan.ts';
import type { Table } from './table.ts';

export type Role = 'transformer' | 'classifier' | 'regressor' | 'clusterer' | 'density';

/** Columns of results, by name. */
export type Results = Table | Readonly<Record<string, ArrayLike<string | number | boolean | null>>>;

/** One way to run a saved model on new rows. */
export interface Application<Rows = Table> {
  /** Whether the results go after the other columns, over those of the same names, or in place of those read. */
  placement: 'append' | 'replace' | 'substitute';
  /** The columns that it reads, if they are not the model's own. */
  columns?: ColumnSpec;
  /** Whether it takes rows that miss a value. If not, they get no result. */
  takesGaps?: boolean;
  /** A warning is shown once, however many batches give it. */
  run(rows: Rows, warn: (sentence: string) => void): Results;
}

/** What `apply` does with a model, plainly and under each of its options. `undefined` refuses the option. */
export interface Applications<M> {
  /** Default: by the estimator's role, its `transform` or its `predict`. */
  plain?(model: M): Application | undefined;
  inverse?(model: M): Application | undefined;
  level?(model: M, level: number): Application | undefined;
  remove?(model: M, sources: readonly string[]): Application | undefined;
}

/**
 * All that the rest of the project knows of a method. Pipeline steps, loaders, a pool's methods, flags, help
 * and `apply` are derived from the list of these in `workflow/estimators.ts`.
 */
export interface Estimator<Options = never, Fitted extends Model = Model, Saved extends Model = Fitted> {
  /** What a pipeline's `steps` and an analysis's `method` call it. */
  name: string;
  /** The `kind` of its model. Default: its name. */
  kind?: string;
  role: Role;
  /** The type and default of each option. One named `groups` is given each row's group by a pipeline. */
  options: v.ObjectEntries;
  /** The options that a command offers as flags, each with its help. The default is appended to that. */
  help?: Readonly<Record<string, string>>;
  /** Fits it as a step of a pipeline. A method that cannot be a step has none. */
  fit?(data: Table, target: never, options: Options): Fitted | Plan<Fitted>;
  /** Rebuilds a saved model. */
  load?: Loader<Saved>;
  /** Rebuilds a model that exists only as a step, given the number of columns that reach it. */
  loadStep?(width: number): Loader;
  apply?: Applications<Saved>;
  /**
   * Its scoring, for export as ONNX or SQL: a transformer's columns, a regression's one or a classifier's
   * probabilities. Rows with a gap are dealt with elsewhere, unless it is `columnwise`.
   */
  graph?(model: Fitted, x: Tensor): Tensor;
  /** The same for its `inverseTransform`, if it can transform a regression's target. */
  inverseGraph?(model: Fitted, x: Tensor): Tensor;
  /** The methods that it adds to a worker pool. */
  pooled?: Readonly<Record<string, (...args: never[]) => Plan<unknown>>>;
  /** The tasks of its plans that workers may do. */
  tasks?: readonly Task[];
  /** Whether it transforms each column apart, keeping names and gaps. */
  columnwise?: boolean;
  /** Whether a fit costs far more than reading its rows. */
  iterative?: boolean;
  /** Whether it standardises its columns for itself. */
  standardises?: boolean;
  /** The sets of options that a pipeline must choose among, if some option is `'auto'`. */
  choices?(options: Options): readonly object[] | undefined;
  /** Fits several sets of options at once, for far less than one by one. */
  fitEach?(table: Table, choices: Options[]): Fitted[];
}

export interface Definition<Name, Kind, Options, Fitted extends Model, Saved extends Model, Pooled>
  extends Omit<Estimator<Options, Fitted, Saved>, 'name' | 'role' | 'pooled'> {
  name: Name;
  role: Kind;
  pooled?: Pooled;
}

/** Keeps the literal types of a definition, from which those of steps, saved models and pools are derived. */
/* @__NO_SIDE_EFFECTS__ */
export function defineEstimator<
  const Name extends string,
  const Kind extends Role,
  Options = never,
  Fitted extends Model = never,
  Saved extends Model = never,
  Pooled extends Estimator['pooled'] = Record<never, never>,
>(
  estimator: Definition<Name, Kind, Options, Fitted, Saved, Pooled>,
): Definition<Name, Kind, Options, Fitted, Saved, Pooled> {
  return estimator;
}
