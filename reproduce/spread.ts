// The loss after each spread of the KDI transform, on real tables as they are and with far values put in.
import { createRandom } from '../src/core/random.ts';
import { fitKdiEach, fitPipeline, type KdiOptions, makeFolds, type Step } from '../src/index.ts';
import { deviationOf, meanOf, momentsOf } from '../src/numeric/moments.ts';
import { type Rows, readSets, split, take } from './data.ts';
import { difference, type Section, table } from './report.ts';
import { MOST_ROWS, thinned } from './small-sets.ts';

const FOLDS = 3;
const SPREADS: KdiOptions[] = [{ spread: 'sd' }, {}, { spread: 'robust' }];

/** The default was chosen on the tables of `tabular/`, so these are others. */
const SOURCES = Object.entries({
  'mixed/classification': 'alzheimer attrition credit hpc_jobs mammography phone_churn',
  'mixed/regression': 'ames car_prices chemical_yield deliveries meat_fat sacramento white_wine',
  'clustering/real': 'crabs diabetes flow_asinh olive swissnotes wholesale',
}).flatMap(([within, names]) => names.split(' ').map((name) => ({ name, within, numeric: true })));

type Change = (column: Float64Array, seed: number) => Float64Array;

const misplacedPoint =
  (factor: number): Change =>
  (column, seed) => {
    const random = createRandom(seed);
    return column.map((value) => (random.uniform() < 0.01 ? factor * value : value));
  };

/** Each is made to every other column, in the training and the test rows alike. */
const CHANGES: Record<string, Change> = {
  'As they are': (column) => column,
  '1% of values × 10': misplacedPoint(10),
  '1% of values × 1,000': misplacedPoint(1000),
  'Log-normal tails': (column) => {
    const moments = momentsOf(column);
    return column.map((value) => Math.exp((1.5 * (value - meanOf(moments))) / (deviationOf(moments) || 1)));
  },
};

const LEARNERS: Record<string, { numbers: Step; classes: Step }> = {
  linear: { numbers: 'least-squares', classes: 'discriminant' },
  kernel: { numbers: 'kernel-ridge', classes: 'svm' },
};

export async function spreads(folder: string): Promise<Section> {
  const { sets, skipped } = await readSets(folder, SOURCES);
  if (sets.length === 0) return { markdown: '', skipped };
  const rows = Object.entries(CHANGES).map(([label, change]) => [
    label,
    ...Object.values(LEARNERS).flatMap((learner) => {
      const losses = sets.map((set) => {
        const numeric = set.within.endsWith('regression');
        const { x, y } = numeric ? split(set, MOST_ROWS, 0)[0] : thinned(set);
        const columns = x.columns.map((column, j) => (j % 2 ? column : change(column, j)));
        const changed = {
          x: x.withColumns(columns),
          y: y.map((label) => (numeric ? Number(label) : String(label))),
        };
        return squaredErrors(changed, numeric ? learner.numbers : learner.classes).map(
          (sum) => 50 * Math.log(sum),
        );
      });
      return [difference(losses, 1, 0, 1), difference(losses, 2, 0, 1)];
    }),
  ]);
  const head = Object.keys(LEARNERS).flatMap((name) => [`Default, ${name}`, `Robust, ${name}`]);
  return { markdown: table([`${sets.length} tables`, ...head], rows), skipped };
}

/** For each spread, the held-out squared error of the predictions, or of the class probabilities (Brier's score). */
function squaredErrors(rows: Rows, step: Step): number[] {
  const sums = SPREADS.map(() => 0);
  const labels = typeof rows.y[0] === 'string' ? rows.y : undefined;
  for (const fold of makeFolds(rows.y.length, { folds: FOLDS, labels })) {
    const [train, test] = [take(rows, fold.train), take(rows, fold.test)];
    for (const [k, kdi] of fitKdiEach(train.x, SPREADS).entries()) {
      const model = fitPipeline(kdi.transform(train.x), train.y, { steps: [step] });
      const { classes } = model;
      const fresh = kdi.transform(test.x);
      const answers = classes ? model.predictProba(fresh).columns : [model.predict(fresh) as Float64Array];
      for (const [j, answer] of answers.entries()) {
        for (const [row, actual] of test.y.entries())
          sums[k] += (answer[row] - Number(classes ? actual === classes[j] : actual)) ** 2;
      }
    }
  }
  return sums;
}
