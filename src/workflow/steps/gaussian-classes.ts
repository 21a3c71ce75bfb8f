// Two classifiers that take each class to be Gaussian: with one covariance for all, or a diagonal one each.
import * as v from 'valibot';
import { completeTable } from '../../core/checks.ts';
import { defineEstimator } from '../../core/estimator.ts';
import { softmax } from '../../core/graph/functions.ts';
import { join } from '../../core/graph/tensor.ts';
import { type EncodedLabels, encodeLabels, type Label, requireTwoClasses } from '../../core/labels.ts';
import { savedLabels, savedNumbers } from '../../core/model.ts';
import { parseOptions } from '../../core/options.ts';
import { Table } from '../../core/table.ts';
import { mostProbable, toProbabilities } from '../../numeric/class-scores.ts';
import { affine } from '../../numeric/standardize.ts';
import { dot, relativeWeights } from '../../numeric/vectors.ts';
import { type LinearOptions, linearOptions, linearScore, penaltyOf } from './least-squares.ts';
import { solveRidge, unitScales } from './ridge.ts';
import { commonLength, defineStage } from './stage.ts';

const perClass = v.pipe(v.array(savedNumbers), v.minLength(2));

const discriminant = defineStage(
  'discriminant',
  { classes: savedLabels, means: savedNumbers, weights: perClass, levels: savedNumbers },
  ({ classes, means, weights, levels }) =>
    commonLength(classes, weights, levels) && commonLength(means, ...weights),
  ({ classes, means, weights, levels }) =>
    classifier(classes, (table, k) => linearScore(table, means, weights[k], levels[k])),
);

/** Fisher's linear discriminant, with the classes' shares of the training rows as priors. */
function fitDiscriminant(table: Table, options: LinearOptions, target: ArrayLike<Label>) {
  const penalty = penaltyOf(table, options, 'auto');
  const { labels, sizes, units, offsets, residuals } = centreClasses(table, target, options.weights);
  const unchanged = { centres: units.scales.map(() => 0), scales: units.scales.map(() => 1) };
  const solutions = solveRidge(residuals, unchanged, offsets, penalty);
  const freedom = Math.max(1, table.rowCount - offsets.length);
  return discriminant.create({
    classes: labels.classes,
    means: units.centres,
    weights: solutions.map((solution) => solution.map((weight, j) => weight * freedom * units.scales[j])),
    levels: Float64Array.from(
      sizes,
      (size, k) =>
        Math.log(size / table.rowCount || Number.MIN_VALUE) - (freedom * dot(solutions[k], offsets[k])) / 2,
    ),
  });
}

const gaussianBayes = defineStage(
  'gaussian-bayes',
  { classes: savedLabels, means: perClass, scales: perClass, levels: savedNumbers },
  ({ classes, means, scales, levels }) =>
    commonLength(classes, means, scales, levels) && commonLength(...means, ...scales),
  ({ classes, means, scales, levels }) =>
    classifier(classes, (table, k) => {
      const scores = new Float64Array(table.rowCount).fill(levels[k]);
      for (const [j, column] of (k ? table : completeTable(table)).columns.entries()) {
        const [mean, scale] = [means[k][j], scales[k][j]];
        for (let row = 0; row < scores.length; row++) scores[row] -= ((column[row] - mean) * scale) ** 2 / 2;
      }
      return scores;
    }),
);

/** Added to each class's variance, as a share of the column's, since a class may be constant in it. As in scikit-learn. */
const VARIANCE_FLOOR = 1e-9;

function fitGaussianBayes(table: Table, options: object, target: ArrayLike<Label>) {
  parseOptions({}, options);
  const { labels, units, offsets, residuals } = centreClasses(table, target);
  const variances = byClass(residuals.map((column) => classVariances(column, labels)));
  return gaussianBayes.create({
    classes: labels.classes,
    means: offsets.map((offset) => units.centres.map((mean, j) => mean + (offset[j] / units.scales[j] || 0))),
    scales: variances.map((variance) => units.scales.map((scale, j) => scale / Math.sqrt(variance[j]))),
    levels: Float64Array.from(labels.counts, (count, k) =>
      variances[k].reduce((level, variance) => level - Math.log(variance) / 2, Math.log(count)),
    ),
  });
}

/** In standard units: each class's mean, and each row's difference from the mean of its class, times √weight. */
function centreClasses(table: Table, target: ArrayLike<Label>, given?: ArrayLike<number>) {
  const labels = encodeLabels(target, table.rowCount);
  requireTwoClasses(labels);
  const units = unitScales(table);
  const weights = given && relativeWeights(given, table.rowCount);
  const sizes = new Float64Array(labels.counts.length);
  for (let row = 0; row < table.rowCount; row++) sizes[labels.codes[row]] += weights ? weights[row] : 1;
  const centred = table.columns.map((column, j) =>
    centreColumn(column, units.centres[j], units.scales[j], { codes: labels.codes, sizes, weights }),
  );
  const offsets = byClass(centred.map(({ means }) => means));
  return { labels, sizes, units, offsets, residuals: centred.map(({ residuals }) => residuals) };
}

function centreColumn(
  column: Float64Array,
  centre: number,
  scale: number,
  { codes, sizes, weights }: { codes: Int32Array; sizes: Float64Array; weights?: Float64Array },
) {
  const residuals = affine(column, centre, scale);
  const sums = new Float64Array(sizes.length);
  for (let row = 0; row < column.length; row++)
    sums[codes[row]] += weights ? weights[row] * residuals[row] : residuals[row];
  const means = sums.map((sum, k) => sum / sizes[k] || 0);
  for (let row = 0; row < column.length; row++) residuals[row] -= means[codes[row]];
  return {
    means,
    residuals: weights ? residuals.map((value, row) => value * Math.sqrt(weights[row])) : residuals,
  };
}

function classVariances(residuals: Float64Array, { codes, counts }: EncodedLabels): Float64Array {
  const sums = new Float64Array(counts.length);
  for (let row = 0; row < residuals.length; row++) sums[codes[row]] += residuals[row] * residuals[row];
  return sums.map((sum, k) => sum / counts[k] + VARIANCE_FLOOR);
}

/** Turns a value for each class in each column into a value for each column in each class. */
function byClass(byColumn: Float64Array[]): Float64Array[] {
  return Array.from(byColumn[0], (_, k) => Float64Array.from(byColumn, (values) => values[k]));
}

/** The slope at which scores are log-probabilities. */
const NATURAL_SLOPE = 2;

/** Labels and probabilities from each class's log-probability, which is known up to a constant. */
function classifier(classes: Label[], logScore: (table: Table, classIndex: number) => Float64Array) {
  const names = classes.map(String);
  const scoresOf = (table: Table) => classes.map((_, k) => logScore(table, k));
  return {
    predictProba: (table: Table) => new Table(toProbabilities(scoresOf(table), NATURAL_SLOPE), names),
    predict: (table: Table) => mostProbable(scoresOf(table), classes),
  };
}

export const discriminantStep = defineEstimator({
  name: 'discriminant',
  role: 'classifier',
  options: linearOptions('auto'),
  help: { penalty: 'more gives smoother boundaries' },
  fit: (data, labels: Label[], options: LinearOptions) => fitDiscriminant(data, options, labels),
  loadStep: discriminant.loader,
  graph: ({ means, weights, levels }, x) => softmax(x.minus(means).product(weights).plus(levels)),
  standardises: true,
});

export const gaussianBayesStep = defineEstimator({
  name: 'gaussian-bayes',
  role: 'classifier',
  options: {},
  fit: (data, labels: Label[], options: object) => fitGaussianBayes(data, options, labels),
  loadStep: gaussianBayes.loader,
  graph({ means, scales, levels }, x) {
    const squares = means.map((mean, k) => x.minus(mean).times(scales[k]).power(2).reduce('sum'));
    return softmax(join(squares).times(-0.5).plus(levels));
  },
  standardises: true,
});
