import { expect, it } from 'vitest';
import { crossValidate, tuneKdi } from '../../src/index.ts';
import { scratch } from '../support/cli.ts';
import { readShared, sharedPath } from '../support/shared.ts';

const tuned = [{ step: 'kdi', alpha: 'auto' }, 'one-hot', 'least-squares'];

it('reaches an RMSE of 0.67 on California housing, with alpha chosen inside each fold', () => {
  const { MedHouseVal: value, ...houses } = readShared('data/tabular/california_housing.csv');
  expect(crossValidate(houses, value, { steps: tuned, folds: 3 }).scores.rmse).toBeLessThan(0.67);
});

it('beats min-max and quantile scaling on abalone', () => {
  const { rings, ...shells } = readShared('data/tabular/abalone.csv');
  const { minMax, quantile } = tuneKdi(shells, rings, { alphas: [] });
  const { foldScores } = crossValidate(shells, rings, { steps: tuned });
  const rmse = foldScores.reduce((sum, scores) => sum + scores.rmse, 0) / foldScores.length;
  expect(rmse).toBeLessThan(Math.min(minMax.score, quantile.score) - 0.01);
});

it('classifies paired samples from a BIOM table, and applies the model to its other form', () => {
  const [table, text, metadata] = ['otu_table.json.biom', 'otu_table.tsv', 'sample_metadata.tsv'].map(
    (name) => sharedPath(`data/compositional/kostic/${name}`),
  );
  const dir = scratch();
  const flags =
    '--target DIAGNOSIS --group HOST_SUBJECT_ID --min-prevalence 0.05 --compare --model m.json --json';
  const { json } = dir.run(['classify', table, '--metadata', metadata, ...flags.split(' ')]);
  const [powered, plain] = json.contenders.map(({ scores }) => scores.auroc);
  expect(json).toMatchObject({ method: 'svm', rows: 185, classes: ['Healthy', 'Tumor'] });
  expect(powered).toBeGreaterThan(Math.max(plain, 0.8));
  expect(dir.run(['apply', 'm.json', text]).stdout).toBe(dir.run(['apply', 'm.json', table]).stdout);
});
