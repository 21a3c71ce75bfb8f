// For bench/constants.ts: each method's losses on held-out rows or known sources, by the start of its paths in src/.
import { createRandom } from '../src/core/random.ts';
import {
  adjustedRandIndex,
  classify,
  fitHyperplane,
  fitIca,
  fitProjectedBayes,
  fitPursuitRegression,
  logLoss,
  regress,
  rmse,
  Table,
} from '../src/index.ts';
import { mean } from '../src/numeric/vectors.ts';
import { amariIndex, blendedSources, heldOut } from '../test/support/pursuit.ts';
import { SURVEYS, scoreKriging } from '../test/support/soil.ts';

function onTables(
  names: string[],
  loss: (x: Table, y: Float64Array, test: Table, actual: Float64Array) => number,
) {
  return names.map((name) => {
    const { x, y, test, actual } = heldOut(name, ['id', 'X', 'Y']);
    return loss(new Table(x), y, new Table(test), actual);
  });
}

const CLASSES = ['vehicle', 'sonar', 'digits', 'phoneme', 'ionosphere', 'breast_cancer'].map(
  (name) => `tabular/${name}`,
);
const NUMBERS = [
  'tabular/concrete',
  'tabular/wine_quality_red',
  'soil/macedonia_soc',
  'mixed/regression/meat_fat',
];

/** Two groups of unequal size, `gap` standard deviations apart in each of two columns out of six. */
function splitError(rows: number, gap: number, seed: number): number {
  const random = createRandom(seed);
  const groups = new Float64Array(rows).map(() => +(random.uniform() < 0.3));
  const x = [gap, gap, 0, 0, 0, 0].map((shift) => groups.map((group) => random.normal() + shift * group));
  return 1 - adjustedRandIndex(groups, fitHyperplane(new Table(x)).labels);
}

const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed + 101);

export const LOSSES: Record<string, () => number[]> = {
  'pursuit/ica': () =>
    [500, 2000, 20_000].flatMap((rows) =>
      seeds(8).map((seed) => {
        const { x, mixing } = blendedSources(rows, 6, seed);
        return amariIndex(fitIca(new Table(x)).unmixing, mixing);
      }),
    ),
  'pursuit/bayes': () =>
    onTables(CLASSES, (x, y, test, actual) => logLoss(actual, fitProjectedBayes(x, y).predictProba(test))),
  'pursuit/regression': () =>
    onTables(NUMBERS, (x, y, test, actual) => rmse(actual, fitPursuitRegression(x, y).predict(test))),
  'pursuit/hyperplane': () =>
    [300, 5000].flatMap((rows) =>
      [2.5, 3.5].map((gap) => mean(seeds(10).map((seed) => splitError(rows, gap, seed)))),
    ),
  'workflow/blend': () => [
    ...onTables(NUMBERS.slice(0, 2), (x, y, test, actual) =>
      rmse(actual, regress(x, y).model.predict(test) as Float64Array),
    ),
    ...onTables(['tabular/vehicle', 'tabular/ionosphere'], (x, y, test, actual) =>
      logLoss(actual, classify(x, y).model.predictProba(test)),
    ),
  ],
  // The interval score of Gneiting and Raftery (2007): the width, plus 2 / 0.1 times any miss.
  'workflow/pipeline': () =>
    onTables([...NUMBERS, 'tabular/california_housing'], (x, y, test, actual) => {
      const { lower, upper } = regress(x, y, { method: 'least-squares' }).model.predictInterval(test);
      return mean(
        actual.map((value, i) => upper[i] - lower[i] + 20 * Math.max(0, lower[i] - value, value - upper[i])),
      );
    }),
  spatial: () => SURVEYS.map((survey) => scoreKriging(survey).rmse),
};
