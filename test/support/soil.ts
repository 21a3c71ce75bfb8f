import { fitKriging, rmse } from '../../src/index.ts';
import { readShared } from './shared.ts';

/**
 * Each survey's target and covariates, and the test RMSE of gstat: `fit.variogram` among the exponential,
 * spherical and Matérn models, then universal kriging with all the sites.
 */
export const SURVEYS = [
  ...Object.entries({ log_Ca: 1.0208, log_K: 0.4595, log_Zn: 0.4855, log_Na: 0.6635 }).map(
    ([target, gstat]) => ({
      file: 'gemas',
      target,
      covariates: ['temperature', 'precipitation'],
      gstat,
    }),
  ),
  ...Object.entries({
    om: 2.4135,
    'log zinc': 0.4128,
    'log lead': 0.3919,
    'log copper': 0.3224,
    'log cadmium': 1.0287,
  }).map(([target, gstat]) => ({ file: 'meuse', target, covariates: ['dist'], gstat })),
];

/** The RMSE on every fourth row, and the share of those in their 90% intervals. */
export function scoreKriging({ file, target, covariates }) {
  const data = readShared(`data/soil/${file}.csv`);
  const z = data[target] ?? data[target.slice('log '.length)].map(Math.log);
  const known = [...z.keys()].filter((row) => z[row] !== null);
  const [train, test] = [true, false].map((isTraining) => known.filter((_, i) => i % 4 > 0 === isTraining));
  const part = (rows, names) =>
    Object.fromEntries(names.map((name) => [name, rows.map((row) => data[name][row])]));
  const model = fitKriging(
    part(train, ['x', 'y']),
    train.map((row) => z[row]),
    { covariates: part(train, covariates) },
  );
  const { predicted, lower, upper } = model.predictInterval(part(test, model.columns.names));
  const actual = test.map((row) => z[row]);
  const covered = actual.filter((value, i) => value >= lower[i] && value <= upper[i]);
  return { rmse: rmse(actual, predicted), coverage: covered.length / test.length };
}
