// Two classifiers that take each class to be Gaussian: with one covariance for all, or a diagonal one each.
import * as v from 'valibot';
import { completeTable } from '../../core/checks.ts';
import { type EncodedLabels, encodeLabels, type Label, requireTwoClasses } from '../../core/labels.ts';
import { savedLabels, savedNumbers } from '../../core/model.ts';
import { parseOptions } from '../../core/options.ts';
import { Table } from '../../core/table.ts';
import { dot } from '../../numeric/products.ts';
import { commonLength, defineStage } from '../stage.ts';
import { type LinearOptions, linearScore, penaltyOf } from './least-squares.ts';
import { solveRidge, unitScales } from './ridge.ts';

const perClass = v.pipe(v.array(savedNumbers), v.minLength(2));

export const discriminant = defineStage(
  'discriminant',
  { classes: savedLabels, means: savedNumbers, weights: perClass, levels: savedNumbers },
  ({ classes, means, weights, levels }) =>
    commonLength(classes, weights, levels) && commonLength(means, ...weights),
  ({ classes, means, weights, levels }) =>
    classifier(classes, (table, k) => linearScore(table, means, weights[k], levels[k])),
);

/** Fisher's linear discriminant, with the classes' shares of the training rows as priors. */
export function fitDiscriminant(table: Table, options: LinearOptions, target: ArrayLike<Label>) {
  const penalty = penaltyOf(table, options, 'auto');
  const { labels, units, offsets, residuals } = centreClasses(table, target);
  const unchanged = { centres: units.scales.map(() => 0), scales: units.scales.map(() => 1) };
  const solutions = solveRidge(residuals, unchanged, offsets, penalty);
  const freedom = Math.max(1, table.rowCount - offsets.length);
  return discriminant.create({
    classes: labels.classes,
    means: units.centres,
    weights: solutions.map((solution) => solution.map((weight, j) => weight * freedom * units.scales[j])),
    levels: Float64Array.from(
      labels.counts,
      (count, k) => Math.log(count / table.rowCount) - (freedom * dot(solutions[k], offsets[k])) / 2,
    ),
  });
}

export const gaussianBayes = defineStage(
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

/** Added to each class's variance, as a share of the column's, since a class may be constant in it. */
const VARIANCE_FLOOR = 1e-9;

export function fitGaussianBayes(table: Table, options: object, target: ArrayLike<Label>) {
  parseOptions({}, options);
  const { labels, units, offsets, residuals } = centreClasses(table, target);
  const variances = classMeans(residuals, labels, 2).map((each) => each.map((x) => x + VARIANCE_FLOOR));
  return gaussianBayes.create({
    classes: labels.classes,
    means: offsets.map((offset) => units.centres.map((mean, j) => mean + (offset[j] / units.scales[j] || 0))),
    scales: variances.map((variance) => units.scales.map((scale, j) => scale / Math.sqrt(variance[j]))),
    levels: Float64Array.from(labels.counts, (count, k) =>
      variances[k].reduce((level, variance) => level - Math.log(variance) / 2, Math.log(count)),
    ),
  });
}

/** In standard units: each class's mean, and each row's difference from the mean of its class. */
function centreClasses(table: Table, target: ArrayLike<Label>) {
  const labels = encodeLabels(target, table.rowCount);
  requireTwoClasses(labels);
  const units = unitScales(table);
  const residuals = table.columns.map((column, j) => {
    const standard = new Float64Array(column.length);
    for (let row = 0; row < column.length; row++) {
      standard[row] = (column[row] - units.centres[j]) * units.scales[j];
    }
    return standard;
  });
  const offsets = classMeans(residuals, labels, 1);
  for (const [j, column] of residuals.entries()) {
    for (let row = 0; row < column.length; row++) column[row] -= offsets[labels.codes[row]][j];
  }
  return { labels, units, offsets, residuals };
}

function classMeans(columns: readonly Float64Array[], { codes, counts }: EncodedLabels, power: 1 | 2) {
  const sums = columns.map((column) => {
    const sum = new Float64Array(counts.length);
    for (let row = 0; row < column.length; row++) {
      sum[codes[row]] += power === 1 ? column[row] : column[row] * column[row];
    }
    return sum;
  });
  return Array.from(counts, (count, k) => Float64Array.from(sums, (sum) => sum[k] / count));
}

/** Labels and probabilities from each class's log-probability, which is known up to a constant. */
function classifier(classes: Label[], logScore: (table: Table, classIndex: number) => Float64Array) {
  const names = classes.map(String);
  function predictProba(table: Table): Table {
    const columns = classes.map((_, k) => logScore(table, k));
    for (let row = 0; row < table.rowCount; row++) {
      const highest = columns[highestAt(columns, row)][row];
      let total = 0;
      for (const column of columns) {
        column[row] = column[row] === highest ? 1 : Math.exp(column[row] - highest);
        total += column[row];
      }
      for (const column of columns) column[row] /= total;
    }
    return new Table(columns, names);
  }
  function predict(table: Table): Label[] {
    const columns = classes.map((_, k) => logScore(table, k));
    const labels: Label[] = [];
    for (let row = 0; row < table.rowCount; row++) labels.push(classes[highestAt(columns, row)]);
    return labels;
  }
  return { predict, predictProba };
}

/** The index of the column with the greatest value in a row. */
export function highestAt(columns: readonly Float64Array[], row: number): number {
  let best = 0;
  for (let k = 1; k < columns.length; k++) if (columns[k][row] > columns[best][row]) best = k;
  return best;
}
