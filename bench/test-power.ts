// npx tsx bench/test-power.ts MLREPO [DRAWS]
// On draws of 14 + 14 samples from each two-group task of a clone of knights-lab/MLRepo, prints how often each test rejects
// at 0.05, and how well the first two axes of an ordination part the groups.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ordinate } from '../src/analysis/ordinate.ts';
import { type EffectOptions, testEffect } from '../src/analysis/test-effect.ts';
import { identifiersIn } from '../src/composition/identifiers.ts';
import { encodeLabels, rowsByClass } from '../src/core/labels.ts';
import { createRandom } from '../src/core/random.ts';
import { Table } from '../src/core/table.ts';
import { toFeatureTable } from '../src/io/index.ts';
import { readFileSheet } from '../src/io/node.ts';

const [folder, draws] = [join(process.argv[2], 'datasets'), Number(process.argv[3] ?? 100)];
const SIZE = 14;

/** The default powers were chosen on these studies, so the others are reported apart. */
const TUNED_ON = ['gevers', 'karlsson', 'kostic', 'ravel', 'turnbaugh'];

const tests: Record<string, EffectOptions> = {
  'Bray-Curtis': { geometry: 'bray-curtis', depth: 'none', order: 'none' },
  Default: { geometry: 'radial' },
};

const ordinations = {
  'Bray-Curtis': { geometry: 'bray-curtis' },
  'power 1': { power: 1 },
  'power 0.5': { power: 0.5 },
  'power 0.25': { power: 0.25 },
} as const;

async function* tasks() {
  for (const study of readdirSync(folder).sort()) {
    const paths = ['refseq', 'gg', '.'].map((reference) => join(folder, study, reference, 'taxatable.txt'));
    const path = paths.find(existsSync);
    const table = path && toFeatureTable(await readFileSheet(path), { minDepth: 1 });
    if (!table) continue;
    for (const file of readdirSync(join(folder, study)).filter((name) => name.startsWith('task'))) {
      const sheet = await readFileSheet(join(folder, study, file));
      const values = sheet.field('Var').texts();
      const known = new Map(identifiersIn(sheet.fields[0]).map((id, row) => [id, values[row]]));
      const rows = [...table.samples.keys()].filter((row) => known.get(table.samples[row]));
      const labels = encodeLabels(
        rows.map((row) => String(known.get(table.samples[row]))),
        rows.length,
      );
      if (labels.classes.length !== 2 || Math.min(...labels.counts) < SIZE) continue;
      const columns = table.counts.take(rows).columns.filter((column) => column.some(Boolean));
      yield { study, name: `${study} ${file.slice(5, -4)}`, counts: new Table(columns), labels };
    }
  }
}

const results: { study: string; figures: number[] }[] = [];
const print = (name: string, figures: number[]) =>
  console.log(`| ${name} | ${figures.map((each) => each.toFixed(3)).join(' | ')} |`);
const headings = [
  ...Object.keys(tests),
  ...Object.keys(ordinations).map((name) => `R² on two axes, ${name}`),
];
console.log(`| Task | ${headings.join(' | ')} |\n|---|${'--:|'.repeat(headings.length)}`);
for await (const { study, name, counts, labels } of tasks()) {
  const rejections = Object.values(tests).map(() => 0);
  for (let seed = 0; seed < draws; seed++) {
    const random = createRandom(seed, 14);
    const rows = rowsByClass(labels).flatMap((own) => [...random.shuffle(own.slice()).subarray(0, SIZE)]);
    const data = new Table(counts.take(rows).columns.filter((column) => column.some(Boolean)));
    const groups = rows.map((row) => labels.codes[row]);
    for (const [k, options] of Object.values(tests).entries()) {
      rejections[k] +=
        +(testEffect(data, groups, { ...options, permutations: 199, seed }).pValue <= 0.05) / draws;
    }
  }
  const plain = { kernel: 'linear', scale: 'none', order: 'none', permutations: 1 } as const;
  const shares = Object.values(ordinations).map(
    (options) => testEffect(ordinate(counts, options).scores, labels.codes, plain).rSquared,
  );
  results.push({ study, figures: [...rejections, ...shares] });
  print(name, [...rejections, ...shares]);
}
for (const isTuned of [true, false]) {
  const some = results.filter(({ study }) => TUNED_ON.includes(study) === isTuned);
  const means = headings.map((_, k) => some.reduce((sum, { figures }) => sum + figures[k], 0) / some.length);
  print(`**Mean of the ${some.length} ${isTuned ? 'tuned on' : 'others'}**`, means);
}
