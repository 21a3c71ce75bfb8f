export const machinesLoaders = {};
