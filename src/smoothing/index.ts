export { BANDWIDTH_RULES, type BandwidthRule } from './bandwidth.ts';
export type { DensityOptions } from './density/input.ts';
export { type DensityModel, fitDensity, type ModeOptions } from './density.ts';
export { type DensityGrid, type DensityGridOptions, densityGrid } from './density-grid.ts';
export { type DensityGrid2d, type DensityGrid2dOptions, densityGrid2d } from './density-grid-2d.ts';
export {
  type HistogramScale,
  type HistogramScaleOptions,
  histogramScale,
  type ScaleCandidate,
} from './histogram/scale.ts';
export type { DirectRule } from './rules/direct.ts';
export { SMOOTHER_RULES, type SmootherRule } from './smoother/bandwidth.ts';
export {
  type Band,
  type BandOptions,
  fitSmoother,
  type SmootherModel,
  type SmootherOptions,
} from './smoother.ts';
