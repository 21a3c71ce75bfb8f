// The table of scores: the method, its members, and what it is compared with, all on the same folds.
import type { Fold } from '../../core/folds.ts';
import type { Plan } from '../../core/plan.ts';
import { type CrossValidation, scoreFolds } from '../../workflow/cross-validate.ts';
import { classesOf, type Dataset, truthOf } from '../../workflow/pipeline/dataset.ts';
import { toAxes } from '../../workflow/pipeline/grid.ts';
import { planFolds } from '../../workflow/pipeline/held-out.ts';
import type { Recipe } from '../../workflow/pipeline/recipe.ts';
import { meanAndError, SCORE_LABELS, type Scores } from '../../workflow/scoring.ts';
import type { StepSpec } from '../../workflow/steps.ts';
import { type HeldOut, splitFolds, type Validated } from '../../workflow/validated.ts';
import { type Preparation, SUPERVISED_POWER, scaleSteps, stepsFor } from './methods.ts';

/** One line of the table of scores. */
export interface ScoreRow {
  name: string;
  /** The model that is returned, one that it blends or was chosen among, itself in another geometry, or a plainer method. */
  role: 'method' | 'member' | 'comparison' | 'baseline';
  /** A member's share of the blend. One of weight 0 is not saved. */
  weight?: number;
  scores: Scores;
  standardErrors: Scores;
}

/** A baseline's power: Hellinger's, since a plain method should need no tuning. */
const PLAIN_POWER = 0.5;

const PERSISTENCE = 'last value';

const GEOMETRIES = [
  { geometry: 'radial', power: 1 },
  { geometry: 'radial', power: 'auto' },
  { geometry: 'clr' },
] as const;

type Heading = Pick<ScoreRow, 'name' | 'role' | 'weight'>;
type Scored = Pick<CrossValidation, 'scores' | 'standardErrors' | 'foldScores'>;

export interface Comparison {
  first: { name: string; scored: Scored };
  members: Validated['members'];
  /** The method's step, before any geometry. */
  model: StepSpec;
  preparation: Preparation;
  compare: boolean;
  times: ArrayLike<number> | undefined;
}

export function* planScoreRows(
  dataset: Dataset,
  recipe: Recipe,
  folds: readonly Fold[],
  { first, members, model, preparation, compare, times }: Comparison,
): Plan<{ rows: ScoreRow[]; warnings: string[] }> {
  const rows: (ScoreRow & Scored)[] = [];
  const isListed = (name: string) => rows.some((row) => row.name === name);
  const addScored = (row: Heading, { scores, standardErrors, foldScores }: Scored) =>
    rows.push({ ...row, scores, standardErrors, foldScores });
  const add = (row: Heading, outcomes: HeldOut[]) =>
    addScored(row, scoreFolds(dataset, folds, outcomes, recipe));
  addScored({ name: first.name, role: 'method' }, first.scored);
  for (const { name, weight, heldOut } of members) {
    if (!isListed(name)) add({ name, role: 'member', weight }, splitFolds(heldOut, folds));
  }
  const plain = forBaseline(preparation);
  const baselines = dataset.labels
    ? [...(model.step === 'projected-bayes' ? ['kernel-bayes'] : []), 'discriminant']
    : ['least-squares'];
  const others = [
    ...(compare ? GEOMETRIES : []).map((each) => ({
      role: 'comparison' as const,
      step: model,
      own: { ...preparation, ...each },
    })),
    // A blend's linear member is its baseline.
    ...(isListed('linear') ? [] : baselines).map((step) => ({
      role: 'baseline' as const,
      step: { step } as StepSpec,
      own: plain,
    })),
  ];
  for (const { role, step, own } of others) {
    const name = nameOf(step.step, own);
    if (isListed(name)) continue;
    yield { stage: `Scoring ${name}`, fraction: 0 };
    const steps = stepsFor(step, own);
    const variant = { ...recipe, steps, axes: toAxes(steps, {}), targetTransform: undefined };
    const results = yield* planFolds({ dataset, recipe: variant, folds, gives: 'predictions' });
    add(
      { name, role },
      results.map(({ heldOut }) => heldOut as HeldOut),
    );
  }
  if (times && !dataset.labels) {
    add(
      { name: PERSISTENCE, role: 'baseline' },
      folds.map((fold) => persistence(dataset, fold, times)),
    );
  }
  add(
    { name: dataset.labels ? 'commonest class' : 'mean', role: 'baseline' },
    folds.map((fold) => constantOutcome(dataset, fold)),
  );
  return {
    rows: rows.map(({ foldScores, ...row }) => row),
    // A robust or quantile fit does not aim at the mean.
    warnings: model.loss || recipe.quantile ? [] : baselineWarnings(rows),
  };
}

/** The preparation of a baseline, which tunes nothing. */
export function forBaseline(preparation: Preparation): Preparation {
  const power = typeof preparation.power === 'number' ? preparation.power : PLAIN_POWER;
  return { ...preparation, power, scale: 'none', alpha: undefined, spread: undefined };
}

/** The best answer that ignores the columns: the training rows' mean, or their classes' shares. */
function constantOutcome(dataset: Dataset, { train, test }: Fold): HeldOut {
  const { values, weights } = truthOf(dataset);
  const sums = new Float64Array(classesOf(dataset).length || 1);
  const total = weights ? train.reduce((sum, row) => sum + weights[row], 0) : train.length;
  for (const row of train) {
    const share = total ? (weights ? weights[row] : 1) / total : 1 / train.length;
    if (dataset.labels) sums[values[row]] += share;
    else sums[0] += share * values[row];
  }
  return Array.from(sums, (sum) => new Float64Array(test.length).fill(sum));
}

/** The mean target at the training time that is nearest to a stretch: the forecast to beat in a series. */
function persistence(dataset: Dataset, { train, test }: Fold, times: ArrayLike<number>): HeldOut {
  const distance = (row: number) => Math.abs(times[row] - times[test[0]]);
  const least = train.reduce((nearest, row) => Math.min(nearest, distance(row)), Infinity);
  return constantOutcome(dataset, { train: train.filter((row) => distance(row) === least), test });
}

/** A method's name in the table of scores, with its geometry and scaling. */
export function nameOf(method: string, preparation: Preparation): string {
  const { geometry, power = SUPERVISED_POWER } = preparation;
  const map = geometry === 'radial' && power !== 1 ? `radial, power ${power}` : geometry;
  const details = [map, scaleSteps(preparation)[0]?.step === 'kdi' ? 'kdi' : 'none'].filter(
    (each) => each !== 'none',
  );
  return details.length ? `${method} (${details.join(', ')})` : method;
}

/** Near 0, log losses differ by many standard errors and still predict alike. This is 2% of a probability. */
const NEGLIGIBLE_LOG_LOSS = 0.02;

/** Names a baseline that beats the method by two standard errors, or one that ignores the columns and is as good. */
function baselineWarnings([own, ...others]: readonly (ScoreRow & Scored)[]): string[] {
  const name = own.scores.logLoss === undefined ? 'rmse' : 'logLoss';
  const [loss, error] = [Number(own.scores[name]), Number(own.standardErrors[name])];
  const baselines = others.filter(({ role }) => role === 'baseline');
  const bar = loss - Math.max(2 * error, name === 'logLoss' ? NEGLIGIBLE_LOG_LOSS : 0);
  const winner = baselines.find(({ scores }) => Number(scores[name]) < bar);
  if (winner) return [`A baseline, ${winner.name}, has a lower ${SCORE_LABELS[name]} than ${own.name}.`];
  const naive = baselines.filter((row) => row.name === PERSISTENCE || row === others.at(-1));
  for (const { name: baseline, scores, foldScores } of naive) {
    const gains = Float64Array.from(
      foldScores,
      (each, k) => Number(each[name]) - Number(own.foldScores[k][name]),
    );
    // Unrelated series often predict each other by chance (Granger and Newbold, 1974), so they need more evidence.
    const [errors, margin] = baseline === PERSISTENCE ? [2, 'two standard errors'] : [1, 'a standard error'];
    if (Number(scores[name]) - loss <= errors * meanAndError(gains).standardError)
      return [
        `The model may have no skill: its ${SCORE_LABELS[name]} is not below that of the ${baseline} by ${margin}.`,
      ];
  }
  return [];
}
