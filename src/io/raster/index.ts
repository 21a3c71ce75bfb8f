export type { Grid, Window } from './grid.ts';
export { openRaster, type Raster } from './read.ts';
export { sampleRasters, stackRasters } from './stack.ts';
export { type RasterLayout, writeRaster } from './write.ts';
