export const scalingLoaders = {};
