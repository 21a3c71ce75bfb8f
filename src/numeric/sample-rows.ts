export { keepVaried, sampleRows } from '../core/sample-rows.ts';
