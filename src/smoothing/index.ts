export { BANDWIDTH_RULES, type BandwidthRule } from './bandwidth.ts';
export type { WarpName } from './density/warp.ts';
export { type DensityModel, type DensityOptions, fitDensity, type ModeOptions } from './density.ts';
export {
  type Accessor,
  type DensityGrid,
  type DensityGridOptions,
  densityGrid,
  type GroupDensity,
} from './density-grid.ts';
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
  type Family,
  fitSmoother,
  type SmootherModel,
  type SmootherOptions,
} from './smoother.ts';
