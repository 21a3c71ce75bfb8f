import * as v from 'valibot';
import { type Data, toColumns } from '../core/columns.ts';
import type { Label } from '../core/labels.ts';
import { hasFewValues } from '../core/labels.ts';
import { described, parseOptions } from '../core/options.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import { ALPHAS, kdiChoices } from '../scaling/choices.ts';
import { fitKdi } from '../scaling/kdi.ts';
import type { KdiModel } from '../scaling/kdi-model.ts';
import { type KdiOptions, kdiOptions } from '../scaling/options.ts';
import { type FoldOptions, foldOptions } from './folds.ts';
import { hasGaps } from './pipeline/dataset.ts';
import { type Candidate, planSearch } from './pipeline/held-out.ts';
import { prepare } from './pipeline/recipe.ts';
import type { ScoreName } from './scoring.ts';
import { parseStep, type Step, type StepName, stepList } from './steps.ts';

/** Giving `spread` fixes it; by default both are tried. */
export interface KdiTuningOptions extends Omit<KdiOptions, 'alpha'>, FoldOptions {
  /** The alphas to try, beside 0 and `Infinity`. Default: 20 from 0.1 to 10. */
  alphas?: readonly number[];
  /**
   * The steps that follow the transform, ending in a model. Default: a linear discriminant if the target is
   * text, or at most 12 whole numbers that repeat, and otherwise least squares.
   */
  steps?: readonly Step[];
  /** What the choice goes by. Default `'rmse'` for a regression and `'logLoss'` for a classifier. */
  score?: ScoreName;
}

/** One transform, and its cross-validated score. */
export interface KdiCandidate extends Omit<Candidate, 'values'> {
  alpha: number;
  spread: 'sd' | 'robust';
}

export interface KdiTuning {
  /** The best alpha, which is 0 or `Infinity` if quantile or min-max scaling did best. */
  alpha: number;
  spread: 'sd' | 'robust';
  /** The best transform, fitted on every row. */
  model: KdiModel;
  /** The model that the transforms were judged by, and its score. */
  method: StepName;
  score: ScoreName;
  best: KdiCandidate;
  minMax: KdiCandidate;
  quantile: KdiCandidate;
  /** Every alpha between those two limits, with each spread. */
  candidates: KdiCandidate[];
}

const { alpha: _, ...shapeOptions } = kdiOptions;

const tuningOptions = {
  ...shapeOptions,
  spread: v.optional(kdiOptions.spread.wrapped),
  alphas: v.optional(described(v.array(v.pipe(v.number(), v.minValue(0))), 'an array of alphas'), ALPHAS),
  steps: v.optional(stepList),
  score: v.optional(v.unknown()),
  ...foldOptions,
};

/**
 * Chooses the KDI transform's `alpha` and `spread` by how well a model then predicts `target` on held-out
 * rows. Each fold's columns are summarised once, for all the alphas.
 *
 * @example const { alpha, spread, model } = tuneKdi(houses, price)
 */
export function tuneKdi(data: Data, target: ArrayLike<Label>, options?: KdiTuningOptions): KdiTuning {
  return runPlan(planKdiTuning(data, target, options));
}

export function* planKdiTuning(
  data: Data,
  target: ArrayLike<Label>,
  options?: KdiTuningOptions,
): Plan<KdiTuning> {
  const { alphas, spread, kernel, output, outside, steps, score, ...folding } = parseOptions(
    tuningOptions,
    options,
  );
  const after = (steps ?? [holdsClasses(target) ? 'discriminant' : 'least-squares']) as Step[];
  const { dataset, recipe } = prepare(data, target, {
    ...folding,
    steps: [
      // Held-out rows pass the fitted range as a matter of course, so that is no error here.
      { step: 'kdi', kernel, output, outside: outside === 'error' ? 'clamp' : outside },
      ...(hasGaps(data) ? (['impute'] as const) : []),
      ...(after.some((step) => parseStep(step).step === 'one-hot') ? [] : (['one-hot'] as const)),
      ...after,
    ],
    grid: { kdi: kdiChoices({ spread }, alphas) },
    score: score as ScoreName | undefined,
  });
  if (!score && recipe.score === 'accuracy') recipe.score = 'logLoss';
  yield { stage: 'Choosing alpha', fraction: 0 };
  const search = yield* planSearch(dataset, recipe);
  const [best, minMax, ...rest] = [search.best, ...search.candidates].map(
    ({ values, ...result }) => ({ ...(values.kdi as object), ...result }) as KdiCandidate,
  );
  const choice = { alpha: best.alpha, spread: best.spread };
  return {
    ...choice,
    model: fitKdi(dataset.numbers, { ...choice, kernel, output, outside }),
    method: recipe.steps[recipe.steps.length - 1].step,
    score: recipe.score,
    best,
    minMax,
    quantile: rest[rest.length - 1],
    candidates: rest.slice(0, -1),
  };
}

function holdsClasses(target: ArrayLike<Label>): boolean {
  const [cells = []] = toColumns(target).columns;
  const values = Array.from(cells);
  return (
    values.some((cell) => typeof cell === 'string' || typeof cell === 'boolean') ||
    (values.every(Number.isInteger) && hasFewValues(values))
  );
}
