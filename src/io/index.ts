export { isFeatureTable } from '../composition/features.ts';
export type { Level } from '../composition/taxa.ts';
export type { Cell } from '../schema/cells.ts';
export type { Field, FieldType } from '../schema/field.ts';
export { type Scan, scan } from '../schema/scan.ts';
export {
  type ColumnOptions,
  type Role,
  type Selection,
  type SelectOptions,
  select,
} from '../schema/select.ts';
export { type Columns, type Sheet, toSheet } from '../schema/sheet.ts';
export { LIMITS } from './limits.ts';
export {
  type FeatureTable,
  type FeatureTableOptions,
  readFeatureTable,
  toFeatureTable,
} from './microbiome/feature-table.ts';
export type { FilterOptions } from './microbiome/filters.ts';
export { type Samples, type SamplesOptions, toSamples } from './microbiome/samples.ts';
export type { ReadOptions } from './options.ts';
export { decodePng, encodePng, type Picture } from './png.ts';
export * from './raster/index.ts';
export { listSheets, readBatches, readSheet } from './read.ts';
export * from './recording/index.ts';
export type { Source } from './source.ts';
export { type OutputFormat, writeBatches, writeSheet } from './write.ts';
