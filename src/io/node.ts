/** @module kernelkit/io */

export * from './index.ts';
export { readFileBatches, readFileSheet } from './node/inputs.ts';
export { writeFileSheet } from './node/outputs.ts';
export { openFileRaster } from './raster/node.ts';
