export type { Progress } from '../core/plan.ts';
export type { Pool } from './pool.ts';
export type { RunOptions } from './run.ts';
export type { PoolOptions } from './runner.ts';
