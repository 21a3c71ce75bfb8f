export const workflowLoaders = {};
