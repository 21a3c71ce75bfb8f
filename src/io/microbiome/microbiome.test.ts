import fc from 'fast-check';
import { gzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { biomDatasets, biomHdf5, biomJson, biomText, qza, study } from '../../../test/support/biom.ts';
import { KernelkitError } from '../../index.ts';
import { readFeatureTable, readSheet, select, toSamples } from '../index.ts';

const encode = (text) => new TextEncoder().encode(text);
const bySample = study.samples.map((_, i) => study.counts.map((row) => row[i]));

async function refusal(contents, options = {}) {
  const error = await readFeatureTable(contents, options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(KernelkitError);
  return error.message;
}

describe('readFeatureTable', () => {
  it.each(
    Object.entries({
      text: () => biomText(),
      'text from a spreadsheet': () => `\ufeff${biomText().replaceAll('\n', '\r\n')}\r\n\r\n`,
      'sparse JSON': () => JSON.stringify(biomJson(), null, 1),
      'dense JSON': () => JSON.stringify(biomJson('dense')),
      'gzipped JSON': () => gzipSync(encode(JSON.stringify(biomJson()))),
      HDF5: () => biomHdf5(),
      'a QIIME 2 artifact': async () => qza('feature-table.biom', await biomHdf5()),
    }),
  )('reads BIOM as %s', async (_, make) => {
    const { counts, samples, taxa } = await readFeatureTable(await make());
    expect([counts.names, samples, counts.toRows()]).toEqual([study.features, study.samples, bySample]);
    expect(taxa).toEqual(['Bacilli (101)', 'Firmicutes (102)', 'Firmicutes (103)', 'Unassigned (104)']);
  });

  it("keeps a BIOM file's own metadata", async () => {
    for (const contents of [JSON.stringify(biomJson()), await biomHdf5()]) {
      expect((await readFeatureTable(contents)).metadata.field('site').labels()).toEqual(study.sites);
    }
  });

  it('adds features up to a rank, with every spelling of unknown as one', async () => {
    const { counts, taxa } = await readFeatureTable(biomText(), { level: 'class' });
    expect(counts.names).toEqual([
      'k__Bacteria;p__Firmicutes;c__Bacilli',
      'k__Bacteria;p__Firmicutes;__',
      'Unassigned;__;__',
    ]);
    expect(counts.toRows()).toEqual([
      [5, 3, 0],
      [0, 9, 1],
      [1, 0, 0],
    ]);
    expect(taxa[1]).toBe('unclassified Firmicutes');
  });

  it('takes lineages from a taxonomy, in an artifact or with a column for each rank', async () => {
    const bare = biomText().replace(/\t[^\t\n]*$/gm, '');
    const lines = (header, row) => [header, ...study.features.map(row).reverse()].join('\n');
    const tsv = lines(
      'Feature ID\tTaxon\tConfidence',
      (id, j) => `${id}\t${study.lineages[j].join('; ')}\t0.9`,
    );
    const csv = lines(
      ',Kingdom,Phylum',
      (id, j) => `${id},${study.lineages[j][0]},${study.lineages[j][1] ?? 'NA'}`,
    );
    for (const contents of [qza('taxonomy.tsv', encode(tsv)), csv]) {
      const { counts } = await readFeatureTable(bare, { taxonomy: await readSheet(contents), level: 2 });
      expect(counts.toRows()).toEqual([
        [8, 0],
        [9, 1],
        [1, 0],
      ]);
    }
    expect(await refusal(bare, { level: 'genus' })).toMatch(/taxonomy/);
  });

  it.each([
    '#mpa_vJan21\nclade_name\tA\tB\nUNCLASSIFIED\t10\t0',
    'ID\tA\tB\n#SampleID\tMetaphlan2_Analysis\tMetaphlan2_Analysis',
  ])('takes one rank of a MetaPhlAn table', async (head) => {
    const text = `${head}\nk__B\t90\t100\nk__B|p__F\t90\t40\nk__B|p__P\t0\t60\nk__B|p__F|c__X\t90\t40\nk__B|p__P|c__Y\t0\t60\n`;
    expect((await readFeatureTable(text)).taxa).toEqual(['X', 'Y']);
    expect((await readFeatureTable(text, { level: 'phylum' })).counts.toRows()).toEqual([
      [90, 0],
      [40, 60],
    ]);
    expect(await refusal(text, { level: 'genus' })).toMatch(/no rows of rank genus/);
  });

  it("takes Kraken's ranks by their prefixes, where lineages skip some", async () => {
    const lines = [
      'd__B 9 9',
      'd__B|g__X 9 9',
      'd__B|g__X|s__X_a 9 8',
      'd__E 1 5',
      'd__E|k__F 1 5',
      'd__E|k__F|p__A 1 5',
      'd__E|k__F|p__A|s__Y_b 1 4',
    ];
    const text = ['#Classification A B', ...lines].join('\n').replaceAll(' ', '\t');
    const taxaAt = async (level) => (await readFeatureTable(text, { level })).taxa;
    expect(await Promise.all([undefined, 'genus', 'kingdom'].map(taxaAt))).toEqual([
      ['X a', 'Y b'],
      ['X'],
      ['B', 'E'],
    ]);
  });

  it.each([
    [
      'HUMAnN',
      '# Gene Family\tA_Abundance-RPKs\tB_Abundance-RPKs\nUNMAPPED\t9\t9\nx\t1\t2\nx|g__G.s__G_s\t1\t2\ny\t3\t4\n',
    ],
    ['mothur', 'label\tGroup\tnumOtus\tx\ty\n0.03\tA\t2\t1\t3\n0.03\tB\t2\t2\t4\n'],
    [
      'Bracken',
      'name\ttaxonomy_id\ttaxonomy_lvl\tA_num\tA_frac\tB_num\tB_frac\nx\t5\tS\t1\t0.25\t2\t0.33\ny\t6\tS\t3\t0.75\t4\t0.67\n',
    ],
  ])('reads the output of %s', async (_, text) => {
    const { counts, samples } = await readFeatureTable(text);
    expect([samples, counts.toRecords()]).toEqual([
      ['A', 'B'],
      [
        { x: 1, y: 3 },
        { x: 2, y: 4 },
      ],
    ]);
  });

  it("adds up the columns of a table with samples in rows, by mothur's lineages", async () => {
    const taxonomy = await readSheet(
      'OTU\tSize\tTaxonomy\nx\t3\tB(100);F(99);\ny\t7\tB(100);F(81);\nz\t1\tB(100);P(90);\n',
    );
    const { sheet, parts, taxa } = toSamples(await readSheet('id,x,y,z\nA,1,3,0\nB,2,4,1\n'), {
      taxonomy,
      level: 'phylum',
    });
    expect([taxa, [...sheet.field(parts[0]).numbers()]]).toEqual([
      ['F', 'P'],
      [4, 6],
    ]);
  });

  it('labels sequences that start alike, and taxa of one name, apart', async () => {
    const features = [...'ACGT'].map((last) => 'TACG'.repeat(20) + last);
    expect((await readFeatureTable(biomText({ ...study, features }))).taxa.slice(1, 3)).toEqual([
      'Firmicutes (ASV 2)',
      'Firmicutes (ASV 3)',
    ]);
    const { taxa } = await readFeatureTable('#OTU ID\tA\tB\nk__B;f__L;g__C\t1\t2\nk__B;f__R;g__C\t3\t4\n');
    expect(taxa).toEqual(['C (L)', 'C (R)']);
  });

  it('leaves out shallow samples first, and then rare features', async () => {
    const { counts, samples, notes } = await readFeatureTable(biomText(), { minDepth: 2, minPrevalence: 1 });
    expect([samples, counts.names]).toEqual([['s1', 's2'], ['103']]);
    expect(notes[0]).toMatch(/"007"/);
    expect(await refusal(biomText(), { minPrevalence: 0.9 })).toMatch(/"s1" has no feature/);
  });

  it('names the sample or feature at fault', async () => {
    const spoilt = (change) => refusal(biomText({ ...study, ...change }));
    expect(await spoilt({ counts: study.counts.with(0, [5, 0, 0]) })).toMatch(/"007" has only zeros/);
    expect(await spoilt({ counts: study.counts.with(1, [0, -7, 0]) })).toMatch(/"s2" has -7 for "102"/);
    expect(await spoilt({ samples: ['s1', 's2', 's1'] })).toMatch(/"s1"/);
    expect(await spoilt({ features: ['101', '102', '101', '104'] })).toMatch(/"101" stands twice/);
    expect(await refusal(biomText().replace('7.0', 'NA'))).toMatch(/"s2" has no value for "102"/);
  });
});

describe('metadata', () => {
  const join = async (text, options = {}) =>
    readFeatureTable(biomText(), { metadata: await readSheet(text), ...options });

  it.each(['', '#q2:types\tcategorical\n', '#A comment\n'])(
    'is joined by identifier, below the line %j',
    async (line) => {
      const { metadata, notes } = await join(
        `#SampleID\tsite\n${line}s2\tskin\n007\tnose\ns1\tgut\ns3\tgut\n`,
      );
      expect(metadata.field('site').labels()).toEqual(['gut', 'skin', 'nose']);
      expect(notes).toEqual([expect.stringMatching(/also has.*: "s3"\.$/)]);
    },
  );

  it("keeps None as a group, and takes the archives' terms as missing", async () => {
    const { metadata } = await join(
      'sample-id\tdrug\tage\ns1\tNone\t3\ns2\tMissing: Not provided\tnot collected\n007\tVanc\t4\n',
    );
    expect(['drug', 'age'].map((name) => [...select(metadata, { columns: [] }).values(name)])).toEqual([
      ['None', null, 'Vanc'],
      [3, Number.NaN, 4],
    ]);
  });

  it('reads the value of a condition as it reads the column', async () => {
    const text = 'id;day;ph\ns1;25/01/2020;6,5\ns2;15/03/2020;7,25\n007;13/06/2020;6,5\n';
    const kept = async (where) => (await join(text, { where })).samples.join();
    expect(await kept('day<01/04/2020')).toBe('s1,s2');
    expect(await kept('day>=2020-03-15')).toBe('s2,007');
    expect(await kept('ph=6.5')).toBe('s1,007');
  });

  it('filters the samples', async () => {
    const kept = async (where) =>
      (await join('id,site,age\ns1,gut,3.0\ns2,skin,\n007,nose,12\n', { where })).samples.join();
    const conditions = ['site=gut,nose', 'site != gut', 'age=3', 'age!=3', ['age<=12', 'age>3']];
    expect(await Promise.all(conditions.map(kept))).toEqual(['s1,007', 's2,007', 's1', '007', '007']);
    await expect(kept('site=Gut')).rejects.toThrow(/No sample has "Gut" in "site", whose values are "gut"/);
    await expect(kept('age>99')).rejects.toThrow(/No sample has age>99/);
  });

  it('must have each sample once, unless the others are to be dropped', async () => {
    await expect(join('id,site\ns1,gut\ns2,skin\n')).rejects.toThrow(/no row for 1 of the 3 samples: "007"/);
    await expect(join('id,site\ns1,a\ns2,b\n007,c\ns2,d\n')).rejects.toThrow(/"s2" stands twice: on line 3/);
    expect((await join('site,id\ngut,s1\nskin,s2\n', { dropUnmatched: true })).samples).toEqual(['s1', 's2']);
  });

  it('joins an ordinary table in either orientation, and is no part of its data', async () => {
    const metadata = await readSheet('name,age\nb,30\na,40\nc,50\n');
    for (const text of ['who,x,y\na,1,2\nb,3,0\nc,5,6\n', 'taxon,a,b,c\nx,1,3,5\ny,2,0,6\n']) {
      for (const compositional of [true, false]) {
        const { sheet } = toSamples(await readSheet(text), { metadata, compositional });
        expect(select(sheet).names).toEqual(['x', 'y']);
        expect(['age', 'y'].map((name) => [...sheet.field(name).numbers()])).toEqual([
          [40, 30, 50],
          [2, 0, 6],
        ]);
      }
    }
  });
});

describe('damaged BIOM files', () => {
  /** A file may be refused in words, or read as compositions. Nothing else will do. */
  async function expectSoundOrRefused(contents) {
    const table = await readFeatureTable(contents).catch((error) => error);
    if (table instanceof Error) return void expect(table, table.stack).toBeInstanceOf(KernelkitError);
    expect(table.counts.rowCount).toBe(table.samples.length);
    expect(
      table.counts.toRows().every((row) => row.some(Boolean) && row.every((x) => x >= 0 && x < Infinity)),
    ).toBe(true);
  }

  const pathsOf = (value) =>
    typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[key], ...pathsOf(value[key]).map((path) => [key, ...path])])
      : [];

  it.each(['sparse', 'dense'])('survives any one part of %s JSON being replaced', async (layout) => {
    const odd = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(undefined, -1, 0.5, 2 ** 31, '__proto__'),
    );
    const property = fc.asyncProperty(fc.constantFrom(...pathsOf(biomJson(layout))), odd, (path, value) => {
      const document = structuredClone(biomJson(layout));
      path.slice(0, -1).reduce((part, key) => part[key], document)[path.at(-1)] = value;
      return expectSoundOrRefused(JSON.stringify(document));
    });
    await fc.assert(property, { numRuns: 200 });
  });

  it('survives any one dataset of HDF5 being replaced', async () => {
    const numbers = fc.array(fc.integer({ min: -2, max: 9 }), { minLength: 1, maxLength: 8 });
    const odd = fc.oneof(
      numbers,
      numbers.map((list) => list.map(String)),
      fc.constantFrom(undefined, 3, 'text'),
    );
    const property = fc.asyncProperty(
      fc.constantFrom(...Object.keys(biomDatasets())),
      odd,
      async (path, data) => {
        const datasets = Object.entries({ ...biomDatasets(), [path]: data }).filter(
          ([, each]) => each !== undefined,
        );
        await expectSoundOrRefused(await biomHdf5(Object.fromEntries(datasets)));
      },
    );
    await fc.assert(property, { numRuns: 60 });
  });

  it('survives being cut short, or having a byte of text changed', async () => {
    const hdf5 = await biomHdf5();
    const files = [
      encode(biomText()),
      encode(JSON.stringify(biomJson())),
      hdf5,
      qza('feature-table.biom', hdf5),
    ];
    const property = fc.asyncProperty(fc.nat(3), fc.nat(), fc.nat(127), async (which, place, byte) => {
      const at = place % files[which].length;
      await expectSoundOrRefused(files[which].subarray(0, at));
      if (which < 2) await expectSoundOrRefused(files[which].with(at, byte));
    });
    await fc.assert(property, { numRuns: 150 });
  });

  it('refuses HDF5 whose heap of text leads nowhere', async () => {
    const bytes = await biomHdf5();
    const heap = Buffer.from(bytes).indexOf('GCOL');
    expect(await refusal(bytes.fill(0, heap + 16, heap + 32))).toMatch(/damaged/);
  });

  it('refuses a table past the limit before it allocates', async () => {
    const axis = Array.from({ length: 30_000 }, (_, id) => ({ id }));
    const document = { ...biomJson(), rows: axis, columns: axis, shape: [30_000, 30_000], data: [] };
    expect(await refusal(JSON.stringify(document))).toMatch(/too many cells.*limit is 400,000,000/);
  });
});
