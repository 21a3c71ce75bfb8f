export { plotAssessment } from './assessment.ts';
export { plotKdiTuning } from './kdi-tuning.ts';
