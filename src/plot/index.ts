export * from './clustering.ts';
export * from './machines.ts';
export * from './maps.ts';
export * from './pursuit.ts';
export * from './render.ts';
export * from './scaling.ts';
export * from './smoothing.ts';
export * from './workflow.ts';
