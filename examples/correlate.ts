// Sets the KDI correlations of a table beside Pearson's and Spearman's: npx tsx examples/correlate.ts [FILE]
import { kdiCorrelation } from 'kernelkit';
import { readFileSheet, select } from 'kernelkit/io';

const path = process.argv[2] ?? 'node_modules/vega-datasets/data/gapminder-health-income.csv';
const { data } = select(await readFileSheet(path));
const matrices = [Infinity, 1, 0].map((alpha) => kdiCorrelation(data, { alpha }));

console.table(
  data.names.flatMap((first, i) =>
    data.names.slice(0, i).map((second) => {
      const [pearson, kdi, spearman] = matrices.map((matrix) => Number(matrix.column(second)[i].toFixed(3)));
      return { first, second, pearson, kdi, spearman };
    }),
  ),
);
