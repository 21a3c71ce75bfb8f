export {
  accuracy,
  adjustedRandIndex,
  auroc,
  balancedAccuracy,
  logLoss,
  meanAbsoluteError,
  rmse,
  rSquared,
} from './scores.ts';
