// Draws what zeros do to log-ratios and to the radial map: npx tsx examples/zeros.ts [FOLDER]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dot, line } from '@observablehq/plot';
import { clr, fitKernelPca, ilr, radial, type Table } from 'kernelkit';
import { type Figure, renderSvg } from 'kernelkit/plot';

const [BLUE, ORANGE, GREEN] = ['#0072b2', '#e69f00', '#009e73'];

function save(name: string, figure: Figure): void {
  writeFileSync(join(process.argv[2] ?? '.', name), renderSvg(figure, { width: 760 }));
}

function distance(table: Table, first: number, second: number): number {
  return Math.hypot(...table.columns.map((column) => column[first] - column[second]));
}

const powersOfTen = (from: number, to: number) =>
  Array.from({ length: 4 * (to - from) + 1 }, (_, k) => 10 ** (from + k / 4));

const curve = (x: number[], y: (value: number) => number, stroke: string) =>
  line(x, { x, y: x.map(y), stroke, strokeWidth: 2 });

const sequences = (t: number) => [
  [1, 1, t],
  [1, 1, t * t],
];
save('zeros-sequences.svg', {
  title: 'Two sequences that meet on the boundary',
  panels: [ilr, radial].map((map) => ({
    title: map === ilr ? 'After ilr' : 'After the radial map',
    height: 240,
    x: { type: 'log', reverse: true, label: 't', ticks: 5, tickFormat: '.0e' },
    y: { label: 'distance', zero: true },
    marks: [curve(powersOfTen(-6, -1), (t) => distance(map(sequences(t)), 0, 1), BLUE)],
  })),
});

const trio = [
  [50, 50, 0],
  [50, 50, 1],
  [95, 5, 0],
];
save('zeros-replacement.svg', {
  title: 'The distance from (50, 50, 0) after clr',
  legend: [
    { label: 'to (50, 50, 1)', color: BLUE, shape: 'line' },
    { label: 'to (95, 5, 0)', color: ORANGE, shape: 'line' },
  ],
  panels: [
    {
      height: 240,
      x: { type: 'log', label: 'what a zero is replaced by', ticks: 4, tickFormat: '~g' },
      y: { label: 'distance', zero: true },
      marks: [BLUE, ORANGE].map((stroke, k) =>
        curve(
          powersOfTen(-4, 0),
          (replacement) => distance(clr(trio, { zeros: 'half-minimum', replacement }), 0, k + 1),
          stroke,
        ),
      ),
    },
  ],
});

let state = 1;
function uniform(): number {
  state = (state * 48_271) % 2_147_483_647;
  return state / 2_147_483_647;
}

/** Three communities of 60 taxa, each with its own third twice as abundant, read to depths from 30 to 1,500. */
function sequenceSample(group: number): number[] {
  const shares = Array.from(
    { length: 60 },
    (_, taxon) => ((taxon % 3 === group ? 2 : 1) * (0.5 + uniform())) / 1.095 ** taxon,
  );
  const total = shares.reduce((a, b) => a + b);
  const reads = shares.map(() => 0);
  for (let left = 30 * 50 ** uniform(); left > 0; left--) {
    let taxon = 0;
    for (let rest = total * uniform(); rest > shares[taxon]; taxon++) rest -= shares[taxon];
    reads[taxon]++;
  }
  return reads;
}

const groups = Array.from({ length: 120 }, (_, row) => row % 3);
const counts = groups.map(sequenceSample);
const zeros = counts.flat().filter((count) => count === 0).length / counts.flat().length;
const maps = { 'After clr': clr(counts, { zeros: 'half-minimum' }), 'After the radial map': radial(counts) };
save('zeros-ordination.svg', {
  title: `RBF kernel PCA of three simulated communities, ${Math.round(100 * zeros)}% zeros`,
  panels: Object.entries(maps).map(([title, table]) => {
    const [x, y] = fitKernelPca(table).scores.columns;
    const fill = groups.map((group) => [BLUE, ORANGE, GREEN][group]);
    return {
      title,
      height: 320,
      inset: 8,
      x: { label: 'pc1' },
      y: { label: 'pc2' },
      marks: [dot(groups, { x, y, fill })],
    };
  }),
});
const depths = counts.map((reads) => Math.log(reads.reduce((a, b) => a + b)));
for (const [title, table] of Object.entries(maps)) {
  const score = fitKernelPca(table).scores.column(0);
  const centred = depths.map((depth) => depth - depths.reduce((a, b) => a + b) / depths.length);
  const correlation =
    score.reduce((sum, x, row) => sum + x * centred[row], 0) / Math.hypot(...score) / Math.hypot(...centred);
  console.log(`${title}, pc1 has correlation ${Math.abs(correlation).toFixed(2)} with log depth.`);
}
