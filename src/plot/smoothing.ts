export type { Curve, CurvePlotOptions } from './curves.ts';
export { type DensityPlotOptions, plotDensity } from './density.ts';
export { plotSmoother, type SmootherPlotOptions } from './smoother.ts';
export * from './surface.ts';
