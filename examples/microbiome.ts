// From a feature table to a figure, a test and a classifier: npx tsx examples/microbiome.ts TABLE METADATA COLUMN
import { writeFileSync } from 'node:fs';
import { classify, fitKernelPca, mmdTest, onSphere, rbf } from 'kernelkit';
import { readFileSheet, toFeatureTable } from 'kernelkit/io';
import { plotOrdination, renderSvg } from 'kernelkit/plot';

const [tablePath, metadataPath, column] = process.argv.slice(2);
const { counts, metadata, taxa } = toFeatureTable(await readFileSheet(tablePath), {
  metadata: await readFileSheet(metadataPath),
  minDepth: 1,
});
const groups = metadata
  .field(column)
  .texts()
  .map((group) => group ?? 'unknown');
const kernel = onSphere(rbf(), { power: 0.5 });

const ordination = fitKernelPca(counts, { kernel });
writeFileSync(
  'ordination.svg',
  renderSvg(plotOrdination(ordination, { color: groups, label: column, taxa })),
);

const { pValue, pairs } = mmdTest(counts, groups, { kernel });
console.log(`The groups of ${column} differ with p = ${pValue}.`);
for (const pair of pairs) console.log(`  ${pair.groups.join(' and ')}: adjusted p = ${pair.adjustedPValue}`);

for (const { name, scores } of classify(counts, groups, { geometry: 'radial' }).contenders) {
  console.log(`${name}: balanced accuracy ${scores.balancedAccuracy?.toFixed(3)}`);
}
