import { KernelkitError } from '../../core/errors.ts';
import type { Fold } from '../../core/folds.ts';
import { inPieces, type Plan, type Task } from '../../core/plan.ts';
import { deviationOf, meanOf, momentsOf } from '../../numeric/moments.ts';
import { foregoneOutcome, isLoss, needsProbabilities, outcomeOf, scoreOf } from '../scoring.ts';
import type { Stage } from '../steps/stage.ts';
import { areSlow, type StepSpec, type Target, variantFitter } from '../steps.ts';
import { transformTarget } from './chain.ts';
import { classesOf, type Dataset, foldsOf, onRows, takeRows } from './dataset.ts';
import { advance, type Frame } from './frame.ts';
import { type Axis, combinationCount, type Recipe } from './recipe.ts';

/** One combination of a grid's values, and how it did. */
export interface Candidate {
  /** The value of each key of the grid. */
  values: Record<string, unknown>;
  /** The mean of `foldScores`, leaving out folds where the score is not defined. */
  score: number;
  standardError: number;
  foldScores: Float64Array;
}

export interface Search {
  /** Every combination, with the last step's options changing fastest. */
  candidates: Candidate[];
  /** The first of those with the best score. */
  best: Candidate;
}

/** Scores every combination of a recipe's axes on the same folds. */
export function* planSearch(dataset: Dataset, recipe: Recipe): Plan<Search> {
  const folds = foldsOf(dataset, recipe);
  const count = combinationCount(recipe.axes);
  const pieces = Array.from({ length: folds.length * count }, (_, piece) => piece);
  const scores = yield* inPieces(searchTask, { dataset, recipe, folds, count }, pieces);
  const candidates = Array.from({ length: count }, (_, index) => {
    const foldScores = Float64Array.from(folds, (_, fold) => scores[fold * count + index]);
    return { values: valuesAt(recipe.axes, index), ...meanAndError(foldScores), foldScores };
  });
  return { candidates, best: bestOf(candidates, recipe) };
}

function bestOf<Scored extends { score: number }>(all: Scored[], { score }: Pick<Recipe, 'score'>) {
  const sign = isLoss(score) ? -1 : 1;
  const best = all.reduce((a, b) => (sign * b.score > sign * a.score ? b : a));
  if (!Number.isNaN(best.score)) return best;
  throw new KernelkitError('insufficient-data', `No fold has the rows to define ${score}. Use fewer folds.`);
}

/** The mean of the scores that are defined, and its standard error if they were independent. */
export function meanAndError(scores: Float64Array): { score: number; standardError: number } {
  const moments = momentsOf(scores);
  const standardError = moments.count > 1 ? deviationOf(moments) / Math.sqrt(moments.count) : Number.NaN;
  return { score: moments.count ? meanOf(moments) : Number.NaN, standardError };
}

/** A recipe's steps with one value for each axis. */
export function settle({ steps, axes }: Recipe, values: Record<string, unknown>): StepSpec[] {
  const settled = steps.map((step) => ({ ...step }));
  for (const { key, position, option } of axes) {
    Object.assign(settled[position], option ? { [option]: values[key] } : values[key]);
  }
  return settled;
}

function valuesAt(axes: readonly Axis[], index: number): Record<string, unknown> {
  let stride = combinationCount(axes);
  const entries = axes.map(({ key, values }) => {
    stride /= values.length;
    return [key, values[Math.floor(index / stride) % values.length]];
  });
  return Object.fromEntries(entries);
}

interface Shared {
  dataset: Dataset;
  recipe: Recipe;
  folds: Fold[];
  count: number;
}

/** A piece is one candidate on one fold. Pieces come fold by fold, so a thread keeps just one fold. */
export const searchTask: Task<Shared, number, number> = {
  name: 'tuning',
  isLong: ({ dataset, recipe }) => areSlow(recipe.steps, dataset),
  prepare({ dataset, recipe, folds, count }) {
    let current: { fold: Fold; score: ReturnType<typeof foldScorer> } | undefined;
    return (piece) => {
      const fold = folds[Math.floor(piece / count)];
      if (current?.fold !== fold) current = { fold, score: foldScorer(dataset, recipe, fold) };
      return current.score(piece % count);
    };
  },
};

/** A fold's rows as they reach one step. */
interface Level {
  train: Frame;
  test: Frame;
  fit?: ReturnType<typeof variantFitter>;
  /** The variant of the step that made the next level. */
  variant?: number;
}

/** For each step, every set of options that it is tried with, and the one that a given candidate has. */
function variantsOf(recipe: Recipe) {
  return recipe.steps.map((_, position) => {
    const axes = recipe.axes.filter((axis) => axis.position === position);
    const stride = combinationCount(recipe.axes.filter((axis) => axis.position > position));
    const variants = Array.from(
      { length: combinationCount(axes) },
      (_, index) => settle({ ...recipe, axes }, valuesAt(axes, index))[position],
    );
    return { variants, indexFor: (candidate: number) => Math.floor(candidate / stride) % variants.length };
  });
}

/** Scores candidates on one fold. Leading steps that one shares with the last are not fitted again. */
function foldScorer(dataset: Dataset, recipe: Recipe, fold: Fold): (candidate: number) => number {
  const [train, test] = [fold.train, fold.test].map((rows) => takeRows(dataset, rows));
  const { target, transform } = transformTarget(train.target, recipe.targetTransform);
  const classes = needsProbabilities(recipe.score) ? classesOf(dataset) : [];
  const foregone = foregoneOutcome(train.target as Target, test.rowCount, classes);
  const steps = variantsOf(recipe);
  const levels: Level[] = [{ train, test }];
  const fit = (depth: number, variant: number) =>
    onRows(fold.train, () => {
      const level = levels[depth];
      level.fit ??= variantFitter(steps[depth].variants, level.train, { target, groups: train.groups });
      return level.fit(variant);
    });

  function outcomeFor(candidate: number) {
    const chosen = steps.map(({ indexFor }) => indexFor(candidate));
    const last = steps.length - 1;
    for (let depth = 0; depth < last; depth++) {
      const level = levels[depth];
      if (level.variant === chosen[depth]) continue;
      levels.length = depth + 1;
      const stage = fit(depth, chosen[depth]);
      const [train, test] = (['train', 'test'] as const).map((part) =>
        onRows(fold[part], () => (stage ? advance(level[part], stage) : level[part])),
      );
      levels.push({ train, test });
      level.variant = chosen[depth];
    }
    const model = fit(last, chosen[last]) as Stage;
    return onRows(fold.test, () => outcomeOf(model, levels[last].test.numbers, classes, transform));
  }

  return (candidate) =>
    scoreOf(recipe.score, test.target as Target, foregone ?? outcomeFor(candidate), classes);
}
