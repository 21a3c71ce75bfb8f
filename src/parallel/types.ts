export type { Plan, Progress } from '../core/plan.ts';
export type { Pool, PoolOptions } from './pool.ts';
export type { RunOptions } from './run.ts';
