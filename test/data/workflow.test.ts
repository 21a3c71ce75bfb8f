import { expect, it } from 'vitest';
import { classify, crossValidate, regress, tuneKdi } from '../../src/index.ts';
import { readFileSheet } from '../../src/io/node.ts';
import { scratch } from '../support/cli.ts';
import { readShared, sharedPath } from '../support/shared.ts';

// A regression check uses data that the defaults were developed on. It guards against getting worse, and no more.
const tuned = [{ step: 'kdi', alpha: 'auto' }, 'one-hot', 'least-squares'];

it('regression check: reaches an RMSE of 0.67 on California housing, with alpha chosen inside each fold', () => {
  const { MedHouseVal: value, ...houses } = readShared('data/tabular/california_housing.csv');
  expect(crossValidate(houses, value, { steps: tuned, folds: 3 }).scores.rmse).toBeLessThan(0.67);
});

it('regression check: beats min-max and quantile scaling on abalone', () => {
  const { rings, ...shells } = readShared('data/tabular/abalone.csv');
  const { minMax, quantile } = tuneKdi(shells, rings, { alphas: [] });
  const { foldScores } = crossValidate(shells, rings, { steps: tuned });
  const rmse = foldScores.reduce((sum, scores) => sum + scores.rmse, 0) / foldScores.length;
  expect(rmse).toBeLessThan(Math.min(minMax.score, quantile.score) - 0.01);
});

it('regression check: classifies paired samples from a BIOM table, and applies the model to its other form', () => {
  const [table, text, metadata] = ['otu_table.json.biom', 'otu_table.tsv', 'sample_metadata.tsv'].map(
    (name) => sharedPath(`data/compositional/kostic/${name}`),
  );
  const dir = scratch();
  const flags =
    '--target DIAGNOSIS --missing None --group HOST_SUBJECT_ID --min-prevalence 0.05 --compare --model m.json --json';
  const { json } = dir.run(['classify', table, '--metadata', metadata, ...flags.split(' ')]);
  const [powered, plain] = json.contenders.map(({ scores }) => scores.auroc);
  expect(json).toMatchObject({ method: 'svm', rows: 185, classes: ['Healthy', 'Tumor'] });
  expect(powered).toBeGreaterThan(Math.max(plain, 0.8));
  expect(dir.run(['apply', 'm.json', text]).stdout).toBe(dir.run(['apply', 'm.json', table]).stdout);
});

it.each([
  ['cases/walks.csv', 'y', -Infinity, 0.3],
  ['data/mixed/chicago_ridership.csv', 'ridership', 0.85, 1],
  ['data/mixed/regression/meat_fat.csv', 'target', 0.94, 1],
])('regression check: scores %s as new rows would', async (file, target, least, most) => {
  const { rSquared } = regress(await readFileSheet(sharedPath(file)), target).validation.scores;
  expect(rSquared).toBeGreaterThan(least);
  expect(rSquared).toBeLessThan(most);
});

it('uses and predicts every applicant for credit', async () => {
  const sheet = await readFileSheet(sharedPath('data/mixed/classification/credit.csv'));
  const { rows, model } = classify(sheet, 'target', { method: 'discriminant' });
  expect([rows.length, model.predict(sheet).length]).toEqual([4000, 4000]);
});

it('regression check: covers about 90% of unseen house prices between the 0.05 and 0.95 quantiles', async () => {
  const sheet = await readFileSheet(sharedPath('data/mixed/regression/ames.csv'));
  const y = sheet.field('target').numbers();
  const train = sheet.replace({ target: y.map((value, row) => (row % 4 ? value : Number.NaN)) });
  const [lower, upper] = [0.05, 0.95].map((quantile) =>
    regress(train, 'target', { quantile }).model.predict(sheet),
  );
  const covered = y.filter((value, row) => row % 4 === 0 && lower[row] <= value && value <= upper[row]);
  expect(Math.abs(covered.length / Math.ceil(y.length / 4) - 0.9)).toBeLessThan(0.025);
});
