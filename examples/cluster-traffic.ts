// Clusters network connections, and lists what each large cluster holds: npx tsx examples/cluster-traffic.ts FILE [LABEL]
// FILE has a row for each connection, as NSL-KDD (Tavallaee and others) has. LABEL names the kinds of traffic.
import { adjustedRandIndex, fitDbscan, fitKdi, type Label } from 'kernelkit';
import { readFileSheet, select } from 'kernelkit/io';

const [path, target = 'class'] = process.argv.slice(2);
const rows = select(await readFileSheet(path), { target, complete: true });
const kinds = rows.labels();

// Byte counts run to millions beside rates from 0 to 1, so the columns are brought to one scale.
const scaled = fitKdi(rows.data).transform(rows.data);
const model = fitDbscan(scaled);
console.log(
  `${model.sizes.length} clusters at radius ${model.radius.toPrecision(3)}, ${model.minPoints} points`,
);

function describe(cluster: number): string {
  const counts = new Map<Label, number>();
  for (const kind of kinds.filter((_, row) => model.labels[row] === cluster))
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([kind, count]) => `${count} ${kind}`)
    .join(', ');
}

for (const cluster of model.sizes.subarray(0, 10).keys())
  console.log(`Cluster ${cluster}: ${describe(cluster)}`);
console.log(`Noise, which is where unusual traffic falls: ${describe(-1)}`);
console.log(`Adjusted Rand index: ${adjustedRandIndex(kinds, model.labels).toFixed(2)}`);
