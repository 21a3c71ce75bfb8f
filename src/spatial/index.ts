export type { Anisotropy, Covariance } from './covariance.ts';
export type { KrigingInputs, KrigingModel } from './kriging/model.ts';
export type { Lag, Variogram } from './kriging/variogram.ts';
export { fitKriging, type KrigingOptions } from './kriging.ts';
