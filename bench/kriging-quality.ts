// npx tsx bench/kriging-quality.ts
// Kriging's error on every fourth row of real soil surveys, beside gstat's, and how often its 90% intervals cover.
import { SURVEYS, scoreKriging } from '../test/support/soil.ts';

console.table(
  SURVEYS.map((survey) => {
    const { rmse, coverage } = scoreKriging(survey);
    const { file, target, gstat } = survey;
    return { file, target, rmse: rmse.toFixed(4), gstat, coverage: coverage.toFixed(3) };
  }),
);
