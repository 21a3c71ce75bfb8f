import * as v from 'valibot';
import { completeTable } from '../core/checks.ts';
import type { Data } from '../core/columns.ts';
import { KernelkitError, showAll } from '../core/errors.ts';
import { specOf, toTable } from '../core/input.ts';
import {
  type EncodedLabels,
  encodeLabels,
  type Label,
  orderByClass,
  requireTwoClasses,
} from '../core/labels.ts';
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
import { type Plan, runPlan } from '../core/plan.ts';
import { sumOf } from '../numeric/vectors.ts';
import { LEAST_CLASS_ROWS } from './bayes/likelihood.ts';
import { ProjectedBayesModel } from './bayes/model.ts';
import { choosePenalty } from './bayes/penalty.ts';
import { columnDensities, projectedDensities, startSearch } from './bayes/search.ts';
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
   * boundaries. `'auto'` chooses by cross-validation. By default 0.015 × columns / rows, which a quicker
   * validation raises on a small, noisy table.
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

export const projectedBayesOptions = {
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

type BayesSettings = Settings<typeof projectedBayesOptions>;

/** Time and memory grow with rows × classes, and so many classes are nearly always a mistake. */
const MOST_CLASSES = 1000;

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
  const order = orderByClass(encoded);
  const { columns, inputs, warnings } = standardiseTable(table.take(order));
  const sorted = (values: Int32Array) => order.map((row) => values[row]);
  const groups = settings.groups && sorted(encodeLabels(settings.groups, table.rowCount, 'groups').codes);
  const learnt = settings.project
    ? yield* learn(columns, sorted(encoded.codes), inputs.scales.filter(Boolean).length, {
        ...settings,
        groups,
      })
    : { penalty: 0, ...columnDensities(columns, counts) };
  const tiny = classes.filter((_, c) => counts[c] < LEAST_CLASS_ROWS);
  if (tiny.length > 0)
    warnings.push(`Classes of one or two rows will seldom be predicted: ${showAll(tiny)}.`);
  return new ProjectedBayesModel({
    columns: specOf(table),
    classes,
    priors,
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
  const total = sumOf(weights);
  if (!(total > 0) || (typeof given === 'object' && Object.keys(given).length !== classes.length)) {
    throw optionError('priors', `one weight for each of the classes ${showAll(classes)}`, given);
  }
  return weights.map((weight) => weight / total);
}

/** The penalty, and the directions and densities that it gives. `width` counts the columns that vary. */
function* learn(columns: Float64Array[], codes: Int32Array, width: number, settings: BayesSettings) {
  const setup = startSearch(columns, settings);
  const penalty =
    typeof settings.penalty === 'number'
      ? settings.penalty
      : yield* choosePenalty({ columns, codes, setup }, width, settings);
  return { penalty, ...(yield* projectedDensities(columns, codes, setup, penalty)) };
}
