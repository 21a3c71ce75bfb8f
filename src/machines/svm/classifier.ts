import * as v from 'valibot';
import { requireRows } from '../../core/checks.ts';
import type { ColumnSpec, Data } from '../../core/columns.ts';
import { KernelkitError, showAll } from '../../core/errors.ts';
import { type Fold, innerFolds } from '../../core/folds.ts';
import { specOf, toTable } from '../../core/input.ts';
import {
  type EncodedLabels,
  encodeLabels,
  type Label,
  requireTwoClasses,
  rowsByClass,
} from '../../core/labels.ts';
import type { Model } from '../../core/model.ts';
import { described, optionError, parseOptions, positive } from '../../core/options.ts';
import { type Plan, runPlan } from '../../core/plan.ts';
import { readOnly } from '../../core/read-only.ts';
import { gather, Table } from '../../core/table.ts';
import { mostProbable, toProbabilities } from '../../numeric/class-scores.ts';
import { relativeWeights } from '../../numeric/vectors.ts';
import { matchRows, visitPanels } from '../gram/expansion.ts';
import { LANES } from '../gram/panels.ts';
import type { Kernel } from '../kernels.ts';
import { ENOUGH_HELD_OUT } from '../selection.ts';
import type { DualProblem } from './dual.ts';
import { calibrate, classPairs, lowerToMargin } from './probabilities.ts';
import {
  planTraining,
  type SolverOptions,
  solverOptions,
  type Trained,
  trainingWarnings,
} from './training.ts';

export interface SvmOptions extends SolverOptions {
  /** The price of a row inside the margin, or `'auto'`. Default 1. */
  cost?: number | 'auto';
  /** Multiplies the cost, by label; `'balanced'` makes every class weigh the same in all. Default: 1 each. */
  classWeight?: 'balanced' | Readonly<Record<string, number>>;
}

export interface SvmState<L extends Label = Label> extends Trained {
  classes: readonly L[];
  /** Turns scores into probabilities. */
  slope: number;
}

/** A machine is fitted for each pair of classes. */
const MAX_CLASSES = 300;
/** Held-out rows that are enough to fit the one slope. */
const CALIBRATION_ROWS = 300;

/** A support vector classifier. */
export class SvmModel<L extends Label = Label> implements Model {
  readonly kind = 'svm';
  readonly warnings: readonly string[];
  readonly columns: ColumnSpec;
  /** The kernel, with its defaults and any chosen power filled in. */
  readonly kernel: Kernel;
  readonly cost: number;
  readonly classes: readonly L[];
  /** The zero-based training rows that are support vectors. */
  readonly support: Int32Array;
  readonly converged: boolean;
  readonly #state: SvmState<L>;

  /** @internal */
  constructor(state: SvmState<L>) {
    const { expansion, cost, classes, support, converged, slope, defaultRank } = state;
    this.#state = {
      expansion,
      cost,
      classes,
      support,
      converged,
      slope,
      ...(defaultRank && { defaultRank }),
    };
    this.warnings = trainingWarnings(state);
    this.columns = specOf(expansion.columns);
    this.kernel = Object.freeze(expansion.kernel);
    this.cost = cost;
    this.classes = readOnly(classes);
    this.support = readOnly(support);
    this.converged = converged;
    Object.freeze(this);
  }

  /**
   * A column for each class: its least margin over another class, which is positive where it beats them all.
   * With two classes, each column is the usual decision value with that class as the positive one.
   */
  decision(data: Data): Table {
    const { expansion } = this.#state;
    const table = matchRows(data, expansion);
    const scores = this.classes.map(() => new Float64Array(table.rowCount).fill(Infinity));
    const { offsets } = expansion;
    const pairs = classPairs(scores.length).map((pair) => pair.map((k) => scores[k]));
    visitPanels(table, expansion, (sums, first, lanes) => {
      for (let p = 0; p < pairs.length; p++) {
        for (let lane = 0; lane < lanes; lane++) {
          lowerToMargin(pairs[p][0], pairs[p][1], first + lane, sums[p * LANES + lane] + offsets[p]);
        }
      }
    });
    return new Table(scores, this.classes.map(String));
  }

  /** The class with the highest decision value, which is also the most probable. */
  predict(data: Data): L[] {
    return mostProbable(this.decision(data).columns, this.classes);
  }

  /** A column of probabilities for each class. */
  predictProba(data: Data): Table {
    const scores = this.decision(data);
    return scores.withColumns(toProbabilities(scores.columns, this.#state.slope));
  }

  /** @internal */
  toState(): SvmState<L> {
    return this.#state;
  }
}

/**
 * Fits a support vector machine for each pair of classes, and calibrates probabilities on held-out rows.
 *
 * @example fitSvm(counts, diagnosis, { kernel: onSphere(rbf(), { power: 'auto' }), cost: 'auto' })
 */
export function fitSvm<L extends Label>(data: Data, labels: ArrayLike<L>, options?: SvmOptions): SvmModel<L> {
  return runPlan(planSvm(data, labels, options));
}

const classWeight = v.optional(
  described(
    v.union([v.literal('balanced'), v.record(v.string(), positive)]),
    '"balanced" or a positive number by label',
  ),
);

export const svmOptions = { ...solverOptions, classWeight };

export function* planSvm<L extends Label>(
  data: Data,
  labels: ArrayLike<L>,
  options?: SvmOptions,
): Plan<SvmModel<L>> {
  const settings = parseOptions(svmOptions, options);
  const table = toTable(data);
  requireRows(table);
  const encoded = encodeLabels(labels, table.rowCount);
  requireClasses(encoded);
  const byClass = classWeights(encoded, settings.classWeight);
  const byRow = settings.weights && relativeWeights(settings.weights, table.rowCount);
  const weights = gather(byClass, encoded.codes).map((weight, row) => weight * (byRow?.[row] ?? 1));
  const choosing = settings.cost === 'auto' || settings.kernel.power === 'auto';
  const enough = choosing ? ENOUGH_HELD_OUT : CALIBRATION_ROWS;
  const folds = innerFolds(table.rowCount, { ...settings, enough }, encoded.codes);
  const job = {
    problems: pairProblems(encoded, weights),
    folds,
    score: (margins: Float64Array[][]) => scoreFolds(margins, folds, encoded, weights),
  };
  return new SvmModel({ ...(yield* planTraining(table, job, settings)), classes: encoded.classes });
}

function requireClasses(labels: EncodedLabels): void {
  requireTwoClasses(labels);
  if (labels.classes.length <= MAX_CLASSES) return;
  throw new KernelkitError(
    'limit-exceeded',
    `A support vector classifier takes at most ${MAX_CLASSES} classes, but got ${labels.classes.length}. For a numeric target, use a regression.`,
  );
}

function classWeights({ classes, codes, counts }: EncodedLabels, given: SvmOptions['classWeight'] = {}) {
  if (given === 'balanced') return Float64Array.from(counts, (count) => codes.length / counts.length / count);
  const names = classes.map(String);
  const stranger = Object.keys(given).find((name) => !names.includes(name));
  if (stranger !== undefined) throw optionError('classWeight', `keyed by ${showAll(classes)}`, stranger);
  return Float64Array.from(names, (name) => (Object.hasOwn(given, name) ? given[name] : 1));
}

function pairProblems(labels: EncodedLabels, weights: Float64Array) {
  const members = rowsByClass(labels);
  return classPairs(members.length).map(([first, second]): DualProblem => {
    const rows = new Int32Array(members[first].length + members[second].length);
    rows.set(members[first]);
    rows.set(members[second], members[first].length);
    const targets = new Float64Array(rows.length).fill(-1).fill(1, members[first].length);
    return { rows, targets, bounds: targets.map((side, k) => side * weights[rows[k]]) };
  });
}

function scoreFolds(margins: Float64Array[][], folds: Fold[], labels: EncodedLabels, weights: Float64Array) {
  const rows = Int32Array.from(folds.flatMap(({ test }) => [...test]));
  const codes = rows.map((row) => labels.codes[row]);
  const scores = labels.classes.map(() => new Float64Array(codes.length).fill(Infinity));
  const pairs = classPairs(scores.length);
  let start = 0;
  for (const [f, { test }] of folds.entries()) {
    for (const [p, [first, second]] of pairs.entries()) {
      const own = margins[f][p];
      for (let i = 0; i < test.length; i++) lowerToMargin(scores[first], scores[second], start + i, own[i]);
    }
    start += test.length;
  }
  return calibrate(scores, codes, gather(weights, rows));
}
