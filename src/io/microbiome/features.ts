export { isFeatureTable } from '../../composition/features.ts';
