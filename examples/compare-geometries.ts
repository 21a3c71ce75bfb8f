// Nested cross-validation of an RBF SVM in three geometries: npx tsx examples/compare-geometries.ts FOLDER [SEEDS]
// The folder holds the six microbiome tables that docs/microbiome.md credits.
import { join } from 'node:path';
import { crossValidate, onSphere, rbf, type Step } from 'kernelkit';
import { readFileSheet, select, toSamples } from 'kernelkit/io';

const SPLITS = (process.argv[3] ?? '0,1,2,3,4').split(',').map(Number);

const studies = [
  { name: 'Ravel', file: 'ravel_vaginal_nugent.csv', target: 'class' },
  { name: 'Gevers', file: 'gevers_crohn_ileum.csv', target: 'class' },
  { name: 'Cho', file: 'cho_mouse_antibiotics.csv', target: 'class' },
  { name: 'HMP', file: 'hmp_species_body_site.csv', target: 'body_site' },
  {
    name: 'Kostic',
    file: 'kostic/otu_table.json.biom',
    metadata: 'kostic/sample_metadata.tsv',
    target: 'DIAGNOSIS',
    subject: 'HOST_SUBJECT_ID',
  },
  {
    name: 'Moving Pictures',
    file: 'moving_pictures/feature-table.tsv',
    metadata: 'moving_pictures/sample-metadata.tsv',
    target: 'body-site',
  },
];

const geometries: Record<string, Step[]> = {
  'Plain radial': [{ step: 'svm', cost: 'auto', kernel: onSphere(rbf()) }],
  "`power: 'auto'`": [{ step: 'svm', cost: 'auto', kernel: onSphere(rbf(), { power: 'auto' }) }],
  clr: ['clr', { step: 'svm', cost: 'auto' }],
};

const read = (file: string) => readFileSheet(join(process.argv[2], file));
const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;
const print = (cells: (string | number)[]) => console.log(`| ${cells.join(' | ')} |`);
const cell = (scores: number[][]) =>
  [0, 1].map((k) => mean(scores.map((pair) => pair[k])).toFixed(3)).join(' / ');

print(['Table', 'Samples × taxa', ...Object.keys(geometries)]);
print(['---', '--:', '--:', '--:', '--:']);
const all: number[][][][] = [];
for (const { name, file, metadata, target, subject } of studies) {
  const { sheet, parts } = toSamples(await read(file), {
    metadata: metadata ? await read(metadata) : undefined,
    compositional: true,
    roles: [target],
  });
  const rows = select(sheet, { columns: parts, target, complete: true });
  const groups = subject ? rows.labels(subject) : undefined;
  const results = Object.values(geometries).map((steps) =>
    SPLITS.map((seed) => {
      const { scores } = crossValidate(rows.data, rows.labels(), { steps, groups, seed });
      return [scores.accuracy as number, scores.balancedAccuracy as number];
    }),
  );
  all.push(results);
  print([name, `${rows.data.rowCount} × ${rows.names.length}`, ...results.map(cell)]);
}
print(['**Mean**', '', ...all[0].map((_, k) => cell(all.flatMap((results) => results[k])))]);
