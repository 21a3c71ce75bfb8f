/** @module kernelkit/sql */

export type { SqlOptions, TableName } from './dialect.ts';
export { summarySql } from './summary-query.ts';
export { summaryFromRows } from './summary-rows.ts';
export { transformSql } from './transform-query.ts';
