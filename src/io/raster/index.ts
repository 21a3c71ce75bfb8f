export type { Grid, Window } from './grid.ts';
export { type MapOptions, type PredictedMap, predictMap } from './map.ts';
export { type MapPreview, previewPoints } from './preview.ts';
export { openRaster, type Raster } from './read.ts';
export { sampleRasters, stackRasters } from './stack.ts';
export { type RasterLayout, writeRaster } from './write.ts';
