import * as v from 'valibot';
import { completeTable } from '../core/checks.ts';
import type { Data } from '../core/columns.ts';
import { KernelkitError, showAll } from '../core/errors.ts';
import { type Fold, innerFolds } from '../core/folds.ts';
import { specOf, toTable } from '../core/input.ts';
import { type EncodedLabels, encodeLabels, type Label, requireTwoClasses } from '../core/labels.ts';
import {
  described,
  flag,
  list,
  nonNegative,
  optionError,
  parseOptions,
  positive,
  type Settings,
  seed,
  whole,
} from '../core/options.ts';
import { inPieces, type Plan, runPlan, type Task } from '../core/plan.ts';
import { gather, Table } from '../core/table.ts';
import { ProjectedBayesModel } from './bayes-model.ts';
import { columnDensities, projectedDensities } from './bayes-search.ts';
import { convergenceWarnings } from './search.ts';
import { standardiseTable } from './standardise.ts';

export interface ProjectedBayesOptions {
  /**
   * The number of projections, up to 100. 20 by default, even for fewer columns: more directions than
   * columns let a product of one-dimensional densities take shapes that it otherwise could not.
   */
  dimensions?: number;
  /**
   * Multiplies the squared lengths of the directions, against the mean log loss. More gives smoother
   * boundaries. `'auto'` chooses by cross-validation. By default 0.01 × columns / rows.
   */
  penalty?: number | 'auto';
  /**
   * The probabilities of the classes before a row is seen: `'observed'` (the default), `'equal'`, or
   * positive weights, by class name or in sorted class order.
   */
  priors?: 'observed' | 'equal' | readonly number[] | Readonly<Record<string, number>>;
  /** `false` gives the baseline: plain kernel naive Bayes on the columns themselves. `true` by default. */
  project?: boolean;
  /** A label for each row, such as its subject. Cross-validation never splits the rows that share one. */
  groups?: ArrayLike<Label>;
  /** The most steps in the search. 500 by default. */
  maxIterations?: number;
  /** Seeds the folds, and any starting directions beyond the principal components. 0 by default. */
  seed?: number;
}

const projectedBayesOptions = {
  dimensions: v.optional(whole(1, 100), 20),
  penalty: v.optional(v.union([nonNegative, v.literal('auto')])),
  priors: v.optional(
    described(
      v.union([v.picklist(['observed', 'equal']), v.array(positive), v.record(v.string(), positive)]),
      '"observed", "equal" or a positive weight for each class',
    ),
    'observed',
  ),
  project: v.optional(flag, true),
  groups: v.optional(list),
  maxIterations: v.optional(whole(1), 500),
  seed,
};

export type BayesSettings = Settings<typeof projectedBayesOptions>;

/** Time and memory grow with rows × classes, and so many classes are nearly always a mistake. */
const MOST_CLASSES = 1000;
/** The default penalty is a normal prior on the directions, under which a projection spans some bandwidths. */
const PRIOR_PRECISION = 0.01;
const PENALTY_FACTORS = [1 / 8, 1, 4, 16, 64];

/**
 * Optimally projected naive Bayes: learns the directions along which a product of one-dimensional kernel
 * densities best predicts the class of a left-out row. O(rows × dimensions × (columns + classes)) time for
 * each step.
 *
 * @example fitProjectedBayes(measurements, species).predict(newMeasurements)
 * @see Hofmeyr, Kamper and Melonas, 2024
 */
export function fitProjectedBayes<L extends Label>(
  data: Data,
  labels: ArrayLike<L>,
  options: ProjectedBayesOptions = {},
): ProjectedBayesModel<L> {
  return runPlan(planProjectedBayes(data, labels, options));
}

/** {@link fitProjectedBayes} as a plan, which reports its progress and shares out its folds. */
export function* planProjectedBayes<L extends Label>(
  data: Data,
  labels: ArrayLike<L>,
  options: ProjectedBayesOptions = {},
): Plan<ProjectedBayesModel<L>> {
  const settings = parseOptions(projectedBayesOptions, options);
  const table = completeTable(toTable(data));
  const encoded = encodeLabels(labels, table.rowCount);
  const { classes, counts } = encoded;
  requireTwoClasses(encoded);
  if (classes.length > MOST_CLASSES) {
    throw new KernelkitError(
      'limit-exceeded',
      `The labels have ${classes.length} classes, and the limit is ${MOST_CLASSES}. To predict a number, use regression.`,
    );
  }
  const priors = priorsOf(settings.priors, encoded);
  const { columns, inputs, warnings } = standardiseTable(table.take(orderByClass(encoded)));
  const usual = (PRIOR_PRECISION * inputs.scales.filter(Boolean).length) / table.rowCount;
  let penalty = settings.project ? (settings.penalty ?? usual) : 0;
  if (penalty === 'auto') penalty = yield* choosePenalty(table, encoded.codes, usual, settings);
  const learnt = settings.project
    ? yield* projectedDensities(columns, counts, penalty, settings)
    : columnDensities(columns, counts);
  const tiny = classes.filter((_, c) => counts[c] < 3);
  if (tiny.length > 0)
    warnings.push(`Classes of one or two rows will seldom be predicted: ${showAll(tiny)}.`);
  return new ProjectedBayesModel({
    columns: specOf(table),
    classes,
    priors,
    penalty,
    inputs,
    ...learnt,
    warnings: [...warnings, ...convergenceWarnings(learnt.converged)],
  });
}

function priorsOf(given: BayesSettings['priors'], { classes, counts }: EncodedLabels): Float64Array {
  const weights = Float64Array.from(classes, (label, c) => {
    if (typeof given === 'string') return given === 'equal' ? 1 : counts[c];
    return Array.isArray(given) ? given[c] : given[String(label)];
  });
  const total = weights.reduce((sum, weight) => sum + weight);
  if (!(total > 0) || (typeof given === 'object' && Object.keys(given).length !== classes.length)) {
    throw optionError('priors', `one weight for each of the classes ${showAll(classes)}`, given);
  }
  return weights.map((weight) => weight / total);
}

function orderByClass({ codes, counts }: EncodedLabels): Int32Array {
  let end = 0;
  const next = counts.map((count) => {
    end += count;
    return end - count;
  });
  const order = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) order[next[codes[row]]++] = row;
  return order;
}

function* choosePenalty(
  table: Table,
  codes: Int32Array,
  usual: number,
  settings: BayesSettings,
): Plan<number> {
  const folds = innerFolds(table.rowCount, table.rowCount < 2000 ? 5 : 3, settings, codes);
  const penalties = PENALTY_FACTORS.map((factor) => factor * usual);
  const pieces = penalties.flatMap((penalty) => folds.map((fold) => ({ ...fold, penalty })));
  const scores = yield* inPieces(bayesFoldTask, { columns: table.columns, codes, settings }, pieces);
  const totals = penalties.map((penalty) =>
    scores.reduce((sum, score, i) => (pieces[i].penalty === penalty ? sum + score : sum), 0),
  );
  return penalties[totals.indexOf(Math.min(...totals))];
}

/** The Brier score of one penalty on one fold. Unlike the log loss, no single row can decide it. */
export const bayesFoldTask: Task<
  { columns: readonly Float64Array[]; codes: Int32Array; settings: BayesSettings },
  Fold & { penalty: number },
  number
> = {
  name: 'projected-bayes-fold',
  isLong: ({ codes }) => codes.length >= 500,
  prepare({ columns, codes, settings }) {
    const table = new Table(columns);
    return ({ train, test, penalty }) =>
      orElse(0, () => {
        const model = fitProjectedBayes(table.take(train), gather(codes, train), {
          ...settings,
          penalty,
          priors: 'observed',
        });
        let squares = 0;
        for (const [c, column] of model.predictProba(table.take(test)).columns.entries()) {
          for (const [i, row] of test.entries())
            squares += (column[i] - +(codes[row] === model.classes[c])) ** 2;
        }
        return squares;
      });
  },
};

/** A fold of very few rows may be left with one class, or with nothing that varies. It then has no say. */
function orElse(fallback: number, score: () => number): number {
  try {
    return score();
  } catch (error) {
    if (error instanceof KernelkitError && error.code === 'insufficient-data') return fallback;
    throw error;
  }
}
