// Whether rows follow time with errors that are alike, so that shuffled folds would leak.
import { DEFAULT, type Decision } from '../../core/decisions.ts';
import { firstEqualRows } from '../../core/equal-rows.ts';
import { show } from '../../core/errors.ts';
import { encodeLabels } from '../../core/labels.ts';
import { runPlan } from '../../core/plan.ts';
import { gather } from '../../core/table.ts';
import { deviationOf, meanOf, momentsOf } from '../../numeric/moments.ts';
import { argsort } from '../../numeric/sort.ts';
import { standardize } from '../../numeric/standardize.ts';
import { descendingOrder, differencesOf, dot } from '../../numeric/vectors.ts';
import type { Selection } from '../../schema/select.ts';
import { planChain } from '../../workflow/pipeline/chain.ts';
import type { Dataset } from '../../workflow/pipeline/dataset.ts';
import type { StepSpec } from '../../workflow/steps.ts';
import { datesIn } from '../roles.ts';

/** At this correlation, knowing its two neighbours' errors takes about 8% off a row's own. */
const ALIKE = 0.3;
/** A column drifts if each value is this well correlated with the last, as a random walk of 50 steps is. */
const DRIFTING = 0.9;
/** Several series may share the dates. Each of so many columns of categories is tried as their name. */
const MOST_KEYS = 5;

/**
 * Tests the errors of a linear fit for lag-1 autocorrelation: along each column of dates, and along the rows.
 * A sorted table's errors are alike too, so the rows count as time only if the predictors drift with them.
 */
export function chooseTime(selection: Selection, dataset: Dataset, linear: readonly StepSpec[]): Decision {
  const y = signalOf(dataset);
  let errors: Float64Array | undefined;
  // Three standard errors of an autocorrelation among independent values (Bartlett).
  const bar = Math.max(ALIKE, 3 / Math.sqrt(y.length));
  const correlationIn = (order?: Int32Array) => {
    const along = (values: Float64Array) => autocorrelation(order ? gather(values, order) : values);
    // A weekly pattern can hide a target's autocorrelation, so dates always get the fit.
    if (!order && !(along(y) > bar)) return 0;
    errors ??= errorsOf(dataset, y, linear);
    return along(errors);
  };
  const decision = (value: string, order: string, correlation: number) => ({
    option: 'time',
    value,
    reason: `Errors are alike from one row to the next ${order} (correlation ${correlation.toFixed(2)}), so each fold is one stretch of time. To shuffle the rows, pass time: 'none'.`,
  });
  const keys = [...dataset.text.values()].slice(0, MOST_KEYS).map((cells) => firstEqualRows([cells]));
  for (const { name, times } of datesIn(selection)) {
    const { order } = argsort(times);
    if (times[order[0]] === times[order[order.length - 1]]) continue;
    const bySeries = keys.map((key) => argsort(gather(key, order)).order.map((i) => order[i]));
    const correlation = Math.max(
      ...[order, ...bySeries].map(correlationIn),
      drifts(times) ? correlationIn() : 0,
    );
    if (correlation > bar) return decision(name, `in the order of ${show(name)}`, correlation);
  }
  const correlation = isSortedByTarget(dataset, y) ? 0 : correlationIn();
  if (errors && correlation > bar && followTime(dataset.numbers.columns, errors)) {
    return decision('rows', 'as the predictors drift', correlation);
  }
  return { option: 'time', value: 'none', reason: DEFAULT };
}

/**
 * Whether most of the continuous columns drift. In a table that is sorted by place, only a few do. One that is
 * sorted by a predictor leaves alike errors wherever the curve bends, but unlike a series' they change smoothly.
 */
function followTime(columns: readonly Float64Array[], errors: Float64Array): boolean {
  const continuous = columns.filter(changesMostly);
  const drifting = continuous.filter(drifts);
  if (!drifting.some(isSorted)) return 2 * drifting.length > continuous.length;
  const others = drifting.filter((column) => !isSorted(column) && isWalk(column));
  return (isWalk(errors) && drifting.some(isEven)) || 2 * others.length >= continuous.length;
}

/** The target, or the indicator of its commonest class. */
function signalOf({ target, labels }: Dataset): Float64Array {
  if (!labels) return target as Float64Array;
  const [commonest] = descendingOrder(encodeLabels(labels.codes, labels.codes.length).counts);
  return Float64Array.from(labels.codes, (code) => +(code === commonest));
}

function errorsOf(dataset: Dataset, y: Float64Array, linear: readonly StepSpec[]): Float64Array {
  const model = runPlan(planChain({ ...dataset, target: y, weights: undefined }, linear, undefined));
  const [fitted] = model.answer(model.prepare(dataset), []);
  const errors = y.map((value, row) => value - fitted[row]);
  // What an exact fit leaves is rounding and the penalty's bias.
  return dot(errors, errors) > 1e-6 * dot(differencesOf(y), differencesOf(y)) ? errors : errors.fill(0);
}

/** `NaN` for a constant. Gaps count as the mean. */
function autocorrelation(values: Float64Array): number {
  const z = standardize([values])[0].map((value) => value || 0);
  return dot(z.subarray(1), z) / dot(z, z);
}

/** Whether each step is about independent of the last. */
const isWalk = (values: Float64Array) => Math.abs(autocorrelation(differencesOf(values))) < ALIKE;

const changesMostly = (column: Float64Array) =>
  2 * differencesOf(column).filter(Boolean).length > column.length;

const drifts = (column: Float64Array) => autocorrelation(column) > DRIFTING;

/** Whether the steps are about equal, as a clock's are. */
function isEven(column: Float64Array): boolean {
  const moments = momentsOf(differencesOf(column));
  return 2 * deviationOf(moments) < Math.abs(meanOf(moments));
}

function isSorted(values: Float64Array): boolean {
  const steps = differencesOf(values);
  return !(steps.some((step) => step > 0) && steps.some((step) => step < 0));
}

/** A few sorted files, one after another, count as sorted. */
function isSortedByTarget({ labels }: Dataset, y: Float64Array): boolean {
  const files = 4;
  if (labels)
    return (
      labels.codes.filter((code, row) => code !== labels.codes[row - 1]).length <=
      files * labels.classes.length
    );
  const steps = differencesOf(y);
  return Math.min(steps.filter((step) => step > 0).length, steps.filter((step) => step < 0).length) < files;
}
