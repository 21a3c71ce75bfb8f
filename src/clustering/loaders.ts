export const clusteringLoaders = {};
