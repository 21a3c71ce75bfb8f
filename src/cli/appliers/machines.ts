import { appending, defineAppliers, substituting } from '../framework/applier.ts';

export default defineAppliers({
  composition: substituting,
  'kernel-pca': substituting,
  embeddings: substituting,
  svm: appending('predicted'),
  svr: appending('predicted'),
  'kernel-ridge': appending('predicted'),
});
