export { plotKdiTuning } from './kdi-tuning.ts';
