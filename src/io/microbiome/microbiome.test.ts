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
