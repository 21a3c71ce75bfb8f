// From a feature table to a test, a figure and a classifier: npx tsx examples/microbiome.ts TABLE METADATA COLUMN
import { writeFileSync } from 'node:fs';
import { classify, ordinate, testEffect } from 'kernelkit';
import { readFileSheet, toFeatureTable } from 'kernelkit/io';
import { plotEffect, renderSvg } from 'kernelkit/plot';

const [tablePath, metadataPath, column] = process.argv.slice(2);
const { sheet } = toFeatureTable(await readFileSheet(tablePath), {
  metadata: await readFileSheet(metadataPath),
  minDepth: 1,
});

const test = testEffect(sheet, column);
console.log(`The groups of ${column} differ with R² = ${test.rSquared.toFixed(3)} and p = ${test.pValue}.`);
for (const pair of test.pairs)
  console.log(`  ${pair.groups.join(' and ')}: adjusted p = ${pair.adjustedPValue}`);
for (const { name, direction, group } of test.drivers.slice(0, 5))
  console.log(`  ${name} is ${direction} in ${group}`);
writeFileSync('ordination.svg', renderSvg(plotEffect(test, ordinate(sheet, test.ordinationOptions))));

for (const { name, scores } of classify(sheet, column).contenders) {
  console.log(`${name}: balanced accuracy ${scores.balancedAccuracy?.toFixed(3)}`);
}
