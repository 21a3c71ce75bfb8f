// Score against alpha, over random splits: least squares, and naive Bayes on two principal components.
import { line, ruleY } from '@observablehq/plot';
import { accuracy, fitKdiEach, fitPipeline, type KdiModel, rmse, type Step, tuneKdi } from '../src/index.ts';
import { COLORS, type Panel } from '../src/plot/index.ts';
import { ALPHAS } from '../src/scaling/choices.ts';
import { MEASUREMENTS, type Rows, readSets, type Source, split } from './data.ts';
import { difference, FIXED, meanAt, type Section, TRANSFORMS, table } from './report.ts';

const SPLITS = 100;
const TRAINING_SHARE = 0.7;
const INNER_FOLDS = 3;

interface Experiment {
  steps: Step[];
  label: string;
  score(actual: never, predicted: never): number;
  digits: number;
  /** The published means are in the order of the transforms. */
  sources: (Source & { published: number[] })[];
}

export const regressionCurves = (folder: string) =>
  run(folder, {
    steps: ['least-squares'],
    label: 'RMSE',
    score: rmse,
    digits: 3,
    sources: [
      { name: 'california_housing', published: [0.746, 0.733, 0.704, 0.686] },
      { name: 'abalone', published: [2.224, 2.243, 2.185, 2.168] },
    ],
  });

export const componentCurves = (folder: string) =>
  run(folder, {
    steps: [{ step: 'pca', components: 2 }, 'gaussian-bayes'],
    label: 'accuracy, %',
    score: (actual, predicted) => 100 * accuracy(actual, predicted),
    digits: 2,
    sources: [
      { name: 'wine', published: [97.06, 96.19, 97.46] },
      { name: 'iris', published: [92.11, 91.53, 91.98] },
      { name: 'penguins', columns: MEASUREMENTS.penguins, published: [85.84, 85.94, 87.83] },
      { name: 'hawks', columns: MEASUREMENTS.hawks, published: [98.06, 94.27, 97.99] },
    ],
  });

async function run(folder: string, experiment: Experiment): Promise<Section> {
  const { sets, skipped } = await readSets(folder, experiment.sources);
  if (sets.length === 0) return { markdown: '', skipped };
  const { digits, label } = experiment;
  const results = sets.map((set) => ({
    ...set,
    scores: Array.from({ length: SPLITS }, (_, seed) => scoreSplit(set, seed, experiment)),
  }));
  const rows = results.map(({ name, published, scores }) => [
    name,
    ...TRANSFORMS.map(
      (_, k) =>
        meanAt(scores, k).toFixed(digits) + (published[k] ? ` (${published[k].toFixed(digits)})` : ''),
    ),
    ...[0, 1].map((limit) => difference(scores, 3, limit, digits)),
  ]);
  const legend = [
    { label: 'KDI, spread sd', color: COLORS.blue, shape: 'line' },
    { label: 'KDI, spread robust', color: COLORS.vermilion, shape: 'line' },
    { label: 'min-max', color: COLORS.green, shape: 'dashed' },
    { label: 'quantile', color: COLORS.purple, shape: 'dashed' },
  ] as const;
  const panels = results.map(({ name, scores }): Panel => {
    const curve = (k: number) =>
      ALPHAS.map((alpha, i) => [alpha, meanAt(scores, TRANSFORMS.length + k * ALPHAS.length + i)]);
    return {
      title: name,
      insetTop: 8,
      insetBottom: 8,
      x: { type: 'log', label: 'alpha', tickFormat: '~g' },
      y: { label, grid: true },
      marks: [0, 1].flatMap((k) => [
        ruleY([meanAt(scores, k)], { stroke: legend[k + 2].color, strokeWidth: 1.5, strokeDasharray: '5 4' }),
        line(curve(k), { stroke: legend[k].color, strokeWidth: 2 }),
      ]),
    };
  });
  return {
    markdown: table(['Data', ...TRANSFORMS, 'Tuned − min-max', 'Tuned − quantile'], rows),
    figure: { legend, panels },
    skipped,
  };
}

/** The test score of each of the transforms, and then of each alpha with each spread. */
function scoreSplit(rows: Rows, seed: number, { steps, score }: Experiment): number[] {
  const [train, test] = split(rows, Math.floor(TRAINING_SHARE * rows.y.length), seed);
  const curves = (['sd', 'robust'] as const).flatMap((spread) => ALPHAS.map((alpha) => ({ alpha, spread })));
  const models: KdiModel[] = fitKdiEach(train.x, [...FIXED, ...curves]);
  models.splice(FIXED.length, 0, tuneKdi(train.x, train.y, { steps, folds: INNER_FOLDS }).model);
  return models.map((kdi) => {
    const model = fitPipeline(kdi.transform(train.x), train.y, { steps });
    return score(test.y as never, model.predict(kdi.transform(test.x)) as never);
  });
}
