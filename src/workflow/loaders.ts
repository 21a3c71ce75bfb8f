import { loadPipeline } from './pipeline/model.ts';

export const workflowLoaders = { pipeline: loadPipeline };
