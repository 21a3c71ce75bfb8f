export const smoothingLoaders = {};
