// The one loop over a pipeline's folds, which both scores it and tunes it.
import { KernelkitError } from '../../core/errors.ts';
import type { Fold } from '../../core/folds.ts';
import type { Label } from '../../core/labels.ts';
import { inPieces, type Plan, runPlan, type Task } from '../../core/plan.ts';
import { choose } from '../../numeric/selection.ts';
import { isLoss, meanAndError, scoresOf } from '../scoring.ts';
import { type Stage, stateOf } from '../steps/stage.ts';
import { areSlow, type Target, variantFitter, withoutRepeats } from '../steps.ts';
import type { HeldOut } from '../validated.ts';
import { planChain, transformTarget } from './chain.ts';
import { classesOf, type Dataset, foldsOf, takeRows, truthOf } from './dataset.ts';
import { advance, type Frame, rowCountOf } from './frame.ts';
import { combinationCount, settle, valuesAt, variantsOf } from './grid.ts';
import { PipelineModel } from './model.ts';
import type { Recipe } from './recipe.ts';
import { onRows } from './row-errors.ts';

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

/** Chooses any options that are to be tuned, on these rows alone, and fits the result. */
export function* planRecipe(dataset: Dataset, recipe: Recipe): Plan<PipelineModel> {
  return yield* planChain(dataset, (yield* planSettled(dataset, recipe)).steps, recipe.targetTransform);
}

/** The recipe with its axes chosen. */
export function* planSettled(dataset: Dataset, recipe: Recipe): Plan<Recipe> {
  if (recipe.axes.length === 0) return recipe;
  return { ...recipe, steps: settle(recipe, (yield* planSearch(dataset, recipe)).best.values), axes: [] };
}

/** Scores every combination of a recipe's axes on the same folds. */
export function* planSearch(dataset: Dataset, recipe: Recipe): Plan<Search> {
  const folds = foldsOf(dataset, recipe);
  const count = combinationCount(recipe.axes);
  const results = yield* planFolds({ dataset, recipe, folds, gives: 'scores' });
  const candidates = Array.from({ length: count }, (_, index) => {
    const foldScores = Float64Array.from(folds, (_, fold) => results[fold * count + index].score as number);
    return { values: valuesAt(recipe.axes, index), ...meanAndError(foldScores), foldScores };
  });
  const sign = isLoss(recipe.score) ? 1 : -1;
  // A grid has no order from simple to complex, so every combination is tried and needs no margin.
  const { value: best } = choose(candidates, ({ score }) => ({ loss: sign * score }), {
    margin: 0,
    patience: Infinity,
  });
  if (!Number.isNaN(best.score)) return { candidates, best };
  throw new KernelkitError(
    'insufficient-data',
    `No fold has the rows to define ${recipe.score}. Use fewer folds.`,
  );
}

interface FoldJob {
  dataset: Dataset;
  recipe: Recipe;
  /** A fold without test rows only fits. */
  folds: readonly Fold[];
  /** The score of each combination of the axes; or else, with these tuned inside the fold, its predictions, and its model too. */
  gives: 'scores' | 'predictions' | 'models';
}

export interface FoldResult {
  score?: number;
  heldOut?: HeldOut;
  warnings?: readonly string[];
  /** The pipeline's state. */
  saved?: object;
}

export function planFolds(job: FoldJob): Plan<FoldResult[]> {
  const pieces = Array.from({ length: job.folds.length * piecesPerFold(job) }, (_, piece) => piece);
  return inPieces(foldTask, job, pieces);
}

const piecesPerFold = ({ recipe, gives }: FoldJob) =>
  gives === 'scores' ? combinationCount(recipe.axes) : 1;

/** A piece is one candidate on one fold. Pieces come fold by fold, so a thread keeps just one fold. */
export const foldTask: Task<FoldJob, number, FoldResult> = {
  name: 'cross-validation',
  isLong: ({ dataset, recipe }) => areSlow(recipe.steps, dataset),
  prepare(job) {
    const buffers = job.dataset.numbers.columns.map(({ length }) => new Float64Array(length));
    const [classes, count] = [classesOf(job.dataset), piecesPerFold(job)];
    let current: { fold: Fold; run: ReturnType<typeof foldRunner> } | undefined;
    return (piece) => {
      const fold = job.folds[Math.floor(piece / count)];
      if (current?.fold !== fold) current = { fold, run: foldRunner(job, fold, classes, buffers) };
      return current.run(piece % count);
    };
  },
};

function foldRunner(
  { dataset, recipe, gives }: FoldJob,
  fold: Fold,
  classes: Label[],
  buffers: Float64Array[],
) {
  const train = takeRows(dataset, fold.train, buffers);
  if (fold.test.length === 0) return () => ({ saved: stateOf(runPlan(planRecipe(train, recipe))) });
  const test = takeRows(
    dataset,
    fold.test,
    buffers.map((buffer) => buffer.subarray(train.rowCount)),
  );
  const report = (heldOut: HeldOut, pipeline?: PipelineModel): FoldResult =>
    gives === 'scores'
      ? { score: scoresOf([recipe.score], truthOf(test), heldOut)[recipe.score] }
      : {
          heldOut,
          warnings: pipeline?.warnings,
          saved: gives === 'models' ? pipeline && stateOf(pipeline) : undefined,
        };
  const known = oneClassOutcome(train.target as Target, test, classes);
  if (known) return () => report(known);
  const own = gives === 'scores' ? recipe : onRows(fold.train, () => runPlan(planSettled(train, recipe)));
  const fit = candidateFitter(
    own.axes.length ? own : { ...own, steps: withoutRepeats(own.steps) },
    fold,
    train,
    test,
  );
  return (candidate: number) => {
    const { pipeline, rows } = fit(candidate);
    return report(
      onRows(fold.test, () => pipeline.answer(rows, classes)),
      pipeline,
    );
  };
}

/** If the training rows hold just one class, that class is all that any classifier could answer. */
export function oneClassOutcome(train: Target, test: Frame, classes: readonly Label[]): HeldOut | undefined {
  if (!Array.isArray(train) || train.some((label) => label !== train[0])) return undefined;
  return classes.map((label) => new Float64Array(rowCountOf(test)).fill(label === train[0] ? 1 : 0));
}

/** A fold's rows as they reach one step. */
interface Level {
  train: Frame;
  test: Frame;
  fit?: ReturnType<typeof variantFitter>;
  /** The variant of the step that was fitted last, and its fit. */
  variant?: number;
  stage?: Stage;
}

/**
 * Fits candidates on one fold, and gives the test rows as the model takes them. Leading steps that a candidate
 * shares with the last are not fitted again.
 */
function candidateFitter(recipe: Recipe, fold: Fold, train: Dataset, test: Dataset) {
  const { target, transform } = transformTarget(train.target, recipe.targetTransform);
  const steps = variantsOf(recipe);
  const levels: Level[] = [{ train, test }];
  return (candidate: number) => {
    for (const [depth, { variants, indexFor }] of steps.entries()) {
      const [level, variant] = [levels[depth], indexFor(candidate)];
      if (level.variant === variant) continue;
      levels.length = depth + 1;
      const stage = onRows(fold.train, () => {
        level.fit ??= variantFitter(variants, level.train, { ...train, target });
        return level.fit(variant);
      });
      Object.assign(level, { variant, stage });
      if (depth === steps.length - 1) break;
      const next = (part: 'train' | 'test') =>
        onRows(fold[part], () => (stage ? advance(level[part], stage) : level[part]));
      levels.push({ train: next('train'), test: next('test') });
    }
    const stages = levels.flatMap(({ stage }) => stage ?? []);
    return {
      pipeline: new PipelineModel(train.columns, stages, undefined, { targetTransform: transform }),
      rows: levels[steps.length - 1].test.numbers,
    };
  };
}
