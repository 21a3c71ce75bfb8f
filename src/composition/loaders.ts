export const compositionLoaders = {};
