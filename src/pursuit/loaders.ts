export const pursuitLoaders = {};
