export { type CorrelateOptions, type Correlations, correlate } from './correlate.ts';
export { type ScaleOptions, type Scaling, scale } from './scale.ts';
