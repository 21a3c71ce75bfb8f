// Finds the natural bins of each numeric column of a table: npx tsx examples/discretize.ts [FILE]
import { fitDiscretizer } from 'kernelkit';
import { readFileSheet, select } from 'kernelkit/io';

const { data } = select(
  await readFileSheet(process.argv[2] ?? 'node_modules/vega-datasets/data/penguins.json'),
);
const model = fitDiscretizer(data);
const bins = model.transform(data);

for (const [j, name] of data.names.entries()) {
  const edges = model.edges[j].map((edge) => edge.toPrecision(4));
  console.log(name);
  for (const [bin, center] of model.centers[j].entries()) {
    const rows = bins.column(j).filter((value) => value === bin).length;
    console.log(`  ${edges[bin]} to ${edges[bin + 1]}, typically ${center.toPrecision(4)}: ${rows} rows`);
  }
}
