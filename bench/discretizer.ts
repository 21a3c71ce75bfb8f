// npx tsx bench/discretizer.ts
// Prints how well the discretizer and kditransform's recover the components of seeded mixtures.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { adjustedRandIndex, fitDiscretizer, Table } from '../src/index.ts';
import { splitColumns } from '../src/numeric/products.ts';
import { writeInputs } from './harness/exchange.ts';
import { measureScript } from './harness/measure.ts';
import { drawMixture, MIXTURES } from './mixtures.ts';

const DRAWS = 10;
const folder = mkdtempSync(join(tmpdir(), 'kernelkit-bench-'));

console.log(
  '| Mixture | Rows | ARI | Bins | kditransform: ARI | Bins |\n| --- | --: | --: | --: | --: | --: |',
);
for (const rows of [500, 5000]) {
  const draws = Object.values(MIXTURES).flatMap((components) =>
    Array.from({ length: DRAWS }, (_, seed) => drawMixture(components, rows, seed)),
  );
  const x = draws.map((draw) => draw.x);
  writeInputs(folder, { x });
  const ours = fitDiscretizer(new Table(x)).transform(new Table(x)).columns;
  const peer = measureScript('scaling.py:discretize_each', folder);
  for (const [m, name] of Object.keys(MIXTURES).entries()) {
    const cells = [ours, peer && splitColumns(peer.answer, rows)].flatMap((bins) => {
      if (!bins) return ['', ''];
      const mean = (score: (j: number) => number) =>
        Array.from({ length: DRAWS }, (_, j) => score(m * DRAWS + j)).reduce((sum, value) => sum + value) /
        DRAWS;
      const index = mean((j) => adjustedRandIndex(draws[j].labels, bins[j]));
      return [
        MIXTURES[name].length > 1 ? index.toFixed(2) : '',
        mean((j) => new Set(bins[j]).size).toFixed(1),
      ];
    });
    console.log(`| ${[name, rows.toLocaleString('en'), ...cells].join(' | ')} |`);
  }
}
rmSync(folder, { recursive: true });
