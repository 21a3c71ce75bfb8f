import { appending, defineAppliers } from '../framework/applier.ts';

export default defineAppliers({ 'mean-shift': appending('cluster'), dbscan: appending('cluster') });
