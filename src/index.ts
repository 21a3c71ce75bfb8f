/** @module kernelkit */

export * from './analysis/index.ts';
export * from './clustering/index.ts';
export * from './composition/index.ts';
export type { ArrowTable, Column, Data, Value } from './core/columns.ts';
export { type Decision, optionsOf } from './core/decisions.ts';
export { type ErrorCode, KernelkitError } from './core/errors.ts';
export { toTable } from './core/input.ts';
export type { Label } from './core/labels.ts';
export type { Model } from './core/model.ts';
export { saveModel } from './core/model-file.ts';
export type { ColumnType, Reading, Schema } from './core/schema.ts';
export { Table } from './core/table.ts';
export { type UnseenCategory, unseenCategories } from './core/unseen.ts';
export * from './machines/index.ts';
export * from './pursuit/index.ts';
export * from './scaling/index.ts';
export * from './smoothing/index.ts';
export { type KernelSumOptions, kernelSum } from './smoothing/kernel-sum.ts';
export { type PolyExpKernel, polyExp, type SmoothingKernel } from './smoothing/kernels.ts';
export * from './spatial/index.ts';
export * from './workflow/index.ts';
export * from './workflow/load-one.ts';
export { loadModel, type ModelKind, type ModelOf } from './workflow/save.ts';
