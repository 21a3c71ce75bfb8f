import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { crossValidate, fitKernelPca, fitSvm, mmdTest, onSphere, rbf } from '../../src/index.ts';
import { readFeatureTable, readSheet } from '../../src/io/index.ts';
import { scratch } from '../support/cli.ts';
import { expectClose } from '../support/expect.ts';
import { readShared, sharedPath } from '../support/shared.ts';

const path = (name) => sharedPath(`data/compositional/${name}`);
const bytes = (name) => readFileSync(path(name));

describe('the Gevers table', () => {
  const { sample_id, class: labels, ...counts } = readShared('data/compositional/gevers_crohn_ileum.csv');
  const [first, second, decision] = Object.entries(readShared('reference/radial_gevers.csv'))
    .filter(([name]) => /pc[12]|decision/.test(name))
    .map(([, values]) => values);
  const kernel = onSphere(rbf({ gamma: 1 }));

  it('has the reference components', () => {
    const { eigenvalues, scores } = fitKernelPca(counts, { kernel, components: 3 });
    expectClose(eigenvalues, [14.95994825, 8.27611261, 6.20974582], { absolute: 1e-8 });
    for (const [k, expected] of [first, second].entries()) {
      const sign = Math.sign(scores.column(k)[0] * expected[0]);
      expectClose(
        scores.column(k).map((x) => sign * x),
        expected,
        { absolute: 1e-8 },
      );
    }
  });

  it('has the reference support vectors and decisions', () => {
    const model = fitSvm(counts, labels, { kernel, cost: 10 });
    expect(model.support.length).toBe(101);
    expectClose(model.decision(counts).column('CD'), decision, { absolute: 2e-3 });
    const tight = fitSvm(counts, labels, { kernel, cost: 10, tolerance: 1e-8 });
    expectClose(tight.decision(counts).column('CD'), decision, { absolute: 1e-4 });
  });

  it('has the reference MMD', () => {
    expect(mmdTest(counts, labels, { kernel }).statistic).toBeCloseTo(0.0420787783, 9);
  });
});

describe('feature tables', () => {
  it.each([undefined, 'genus'])('reads both forms of the Kostic table alike, at level %s', async (level) => {
    const metadata = await readSheet(bytes('kostic/sample_metadata.tsv'));
    const [json, text] = await Promise.all(
      ['json.biom', 'tsv'].map((form) =>
        readFeatureTable(bytes(`kostic/otu_table.${form}`), { metadata, level }),
      ),
    );
    expect(json.samples.length).toBe(190);
    expect([json.samples, json.taxa, json.counts.names]).toEqual([
      text.samples,
      text.taxa,
      text.counts.names,
    ]);
    expectClose(json.counts, text.counts, {});
    expect(
      json.metadata
        .field('diagnosis')
        .labels()
        .filter((label) => label === 'Tumor').length,
    ).toBe(90);
  });

  it('takes only the species from a MetaPhlAn table', async () => {
    const { counts, samples } = await readFeatureTable(bytes('metaphlan_merged_abundance_table.txt'));
    expect([samples.length, counts.names.length]).toEqual([6, 16]);
    expectClose(
      counts.toRows().map((row) => row.reduce((a, b) => a + b)),
      samples.map(() => 100),
      { absolute: 1e-3 },
    );
  });

  it('separates the body sites of Moving Pictures, in either form', () => {
    const dir = scratch();
    const [hdf5, text] = ['hdf5.biom', 'tsv'].map((form) =>
      dir.run([
        'ordinate',
        path(`moving_pictures/feature-table.${form}`),
        '--metadata',
        path('moving_pictures/sample-metadata.tsv'),
      ]),
    );
    expect(hdf5.stdout).toBe(text.stdout);
    const { pc1, pc2, 'body-site': sites } = hdf5.columns;
    const habitats = sites.map((site) => site.replace(/.* /, ''));
    expect(crossValidate({ pc1, pc2 }, habitats, { steps: ['svm'] }).scores.accuracy).toBeGreaterThan(0.85);
    expect(mmdTest({ pc1, pc2 }, habitats).pValue).toBe(0.001);
  });

  it('finds that tumours differ from the healthy tissue of the same patients', () => {
    const flags = '--target diagnosis --missing None --json'.split(' ');
    const { json } = scratch().run([
      'test',
      path('kostic/otu_table.json.biom'),
      '--metadata',
      path('kostic/sample_metadata.tsv'),
      ...flags,
    ]);
    expect(json).toMatchObject({ permute: 'within', sizes: [95, 90], rowsLeftOut: 5 });
    expect(json.pValue).toBeLessThan(0.01);
  });

  it('tests the infants of ECAM as subjects, within months', () => {
    const flags = '--target delivery --blocks month --permutations 999 --json'.split(' ');
    const { json } = scratch().run([
      'test',
      path('ecam/table.qza'),
      '--metadata',
      path('ecam/metadata.tsv'),
      ...flags,
    ]);
    expect(json).toMatchObject({ blocks: 'host_subject_id', permute: 'whole', df: [1, 40] });
    expect(json.pValue).toBeLessThan(0.01);
  });

  it.each([
    ['humann_output.tsv', 3, 3],
    ['mothur_example.shared', 100, 100],
  ])('reads %s', (name, samples, features) => {
    const { json } = scratch().run(['ordinate', path(`formats/${name}`), '--json']);
    expect(json).toMatchObject({ geometry: 'radial', samples, features });
  });
});
