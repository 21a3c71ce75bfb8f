import { describe, expect, it } from 'vitest';
import { clr, fitKernelPca, hsicTest, mmdTest, onSphere, rbf } from '../../src/index.ts';
import { sparseRows } from '../oracles/machines.ts';
import { biomText } from '../support/biom.ts';
import { scratch } from '../support/cli.ts';
import { expectClose } from '../support/expect.ts';

const samples = Array.from({ length: 18 }, (_, i) => `s${i}`);
const site = samples.map((_, i) => ['gut', 'skin', '<b>nose</b>'][i % 3]);
const rows = sparseRows(18, 6, 0.3).map((row, i) =>
  row.map((x, j) => Math.round(x * (j === i % 3 ? 90 : 10))),
);
const features = ['a', 'b', 'c', 'd', 'e', 'f'];
const counts = features.map((_, j) => rows.map((row) => row[j]));
const lineages = features.map((name, j) => ['k__B', `p__P${j >> 1}`, `c__${name}`]);
const metadata = {
  id: samples,
  site,
  subject: samples.map((_, i) => Math.floor(i / 3)),
  ph: rows.map(([a]) => 5 + a / 99),
};

const files = () => ({
  'table.tsv': biomText({ features, samples, counts, lineages }),
  'meta.csv': Object.fromEntries(Object.entries(metadata).map(([name, cells]) => [name, cells.toReversed()])),
  'rows.csv': { id: samples, site, ...Object.fromEntries(features.map((name, j) => [name, counts[j]])) },
});

describe('ordinate', () => {
  it('takes columns that are named by lineages as parts of a composition', () => {
    const taxa = Object.fromEntries(lineages.map((ranks, j) => [ranks.join('|'), counts[j]]));
    const { columns } = scratch({ 'taxa.csv': { id: samples, ...taxa } }).run('ordinate taxa.csv');
    expectClose([columns.pc1, columns.pc2], fitKernelPca(rows, { kernel: onSphere(rbf()) }).scores, {});
  });

  const wide = (cell) =>
    Object.fromEntries(
      sparseRows(24, 40, 0.7).map((column, j) => [`x${j}`, column.map((x, row) => cell(x, j, row))]),
    );
  const closed = (columns) => {
    const totals = columns.x0.map((_, row) =>
      Object.values(columns).reduce((sum, each) => sum + each[row], 0),
    );
    return wide((_, j, row) => (100 * columns[`x${j}`][row]) / totals[row]);
  };

  const tallies = wide((x) => Math.ceil(90 * x));
  const otus = Object.fromEntries(Object.values(tallies).map((column, j) => [`OTU_${j}`, column]));

  it.each([
    ['counts of OTUs', 'radial', otus],
    ['counts of OTUs beside an age', 'radial', { ...otus, age: wide((x) => 30.5 + x).x0 }],
    ['counts of anything else', 'radial', tallies],
    ['counts beside an income', 'none', { ...tallies, x0: wide((x) => Math.ceil(1e4 * (1 + x))).x0 }],
    ['percentages', 'radial', closed(wide((x) => x))],
    ['pixels', 'none', wide((x) => Math.min(16, Math.ceil(90 * x)))],
    ['indicators beside an income', 'none', wide((x, j) => (j ? +(x > 0) : Math.ceil(1e4 * (1 + x))))],
    ['sparse measurements', 'none', wide((x) => 7 * x)],
  ])('takes a plain table of %s in the geometry %s', (_, geometry, table) => {
    const { json } = scratch({ 'a.csv': table }).run('ordinate a.csv --json');
    expect(json).toMatchObject({ geometry, features: 24 });
  });

  it.each([
    ['radial', otus],
    ['none', tallies],
  ])('differs from regress, which takes geometry %s by the names of the counts', (geometry, table) => {
    const dir = scratch({ 'a.csv': { ...table, y: tallies.x0 } });
    expect(dir.run('regress a.csv --target y --method least-squares --json').json.geometry).toBe(geometry);
  });

  it('leaves out class codes, and a column whose gaps would cost most rows', () => {
    const dir = scratch({ 'a.csv': 'x,y,rare,class\n1,2,,1\n2,1,,1\n4,,,2\n3,5,7,2\n6,2,,1\n' });
    expect(dir.run('ordinate a.csv --json').json).toMatchObject({ samples: 4, features: 2 });
  });

  it.each([
    ['codes', [0, 1, 2, 1], 2],
    ['a count', [12, 7, 9, 12], 3],
  ])('tells whether a column of species holds %s', (_, species, features) => {
    const dir = scratch({ 'a.csv': { x: [1, 2, 4, 3], y: [2, 1, 7, 5], species } });
    expect(dir.run('ordinate a.csv --json').json).toMatchObject({ features });
  });

  it('takes a feature table to the sphere, and writes scores beside the metadata', () => {
    const dir = scratch(files());
    const { columns } = dir.run(
      'ordinate table.tsv --metadata meta.csv --color Site --plot p.svg --loadings l.csv',
    );
    expect([columns.sample_id, columns.site]).toEqual([samples, site]);
    expectClose([columns.pc1, columns.pc2], fitKernelPca(rows, { kernel: onSphere(rbf()) }).scores, {});
    expect(dir.read('p.svg')).toContain('&lt;b&gt;nose');
    expect(dir.read('l.csv')).toMatch(/^feature,name,pc1,pc2\na,a \(a\),/);
  });

  it('saves a model of log-ratios that places the rows again', () => {
    const dir = scratch(files());
    const { columns } = dir.run('ordinate rows.csv --geometry clr --model m.json');
    expectClose(columns.pc1, fitKernelPca(clr(rows, { zeros: 'half-minimum' })).scores.column(0), {
      absolute: 1e-12,
    });
    expectClose(dir.run('apply m.json table.tsv').columns.pc1, columns.pc1, { absolute: 1e-9 });
  });

  it('applies a model of phyla to a table that lacks one', () => {
    const dir = scratch({
      ...files(),
      'new.tsv': biomText({ features: features.slice(0, 4), samples, counts, lineages }),
    });
    dir.run('ordinate table.tsv --level phylum --model m.json');
    const { columns, stderr } = dir.run('apply m.json new.tsv');
    const model = fitKernelPca(
      rows.map(([a, b, c, d, e, f]) => [a + b, c + d, e + f]),
      { kernel: onSphere() },
    );
    expectClose(columns.pc1, model.transform(rows.map(([a, b, c, d]) => [a + b, c + d, 0])).column(0), {
      absolute: 1e-12,
    });
    expect(stderr).toMatch(/lacks 1 of the model's 3 features/);
  });

  it('names an empty sample, and the flag that leaves it out', () => {
    const dir = scratch({ 'a.csv': 'id,x,y\nS1,1,2\nS2,0,0\nS3,4,0\nS4,2,2\n' });
    expect(dir.fail('ordinate a.csv --geometry radial')).toMatch(/"S2" has only zeros.*--min-depth 1/);
    expect(dir.run('ordinate a.csv --geometry radial --min-depth 1').columns.id).toEqual(['S1', 'S3', 'S4']);
  });
});

describe('test', () => {
  it('compares groups within subjects, pair by pair', () => {
    const { columns } = scratch(files()).run(
      'test table.tsv --metadata meta.csv --target site --blocks subject',
    );
    const expected = mmdTest(rows, site, {
      kernel: onSphere(),
      blocks: metadata.subject,
      permutations: 9999,
    });
    expect(columns.p_value).toEqual([expected, ...expected.pairs].map(({ pValue }) => pValue));
    expect(columns.comparison[3]).toBe('gut vs skin');
  });

  it('takes no blocks from a column of two values, such as a flag for patients', () => {
    const patient = samples.map((_, i) => (i % 3 ? 'no' : 'yes'));
    const dir = scratch({ 'a.csv': { patient, ill: patient, a: counts[0], b: counts[1] } });
    const { json } = dir.run('test a.csv --target ill --json');
    expect(json).toMatchObject({ permute: 'free', warnings: [expect.stringMatching(/--blocks patient/)] });
  });

  it.each([
    ['one pair among single samples', (i) => Math.max(i, 1), 'free'],
    ['units that each have one value', (i) => 3 * (i >> 3) + (i % 3), 'whole'],
  ])('keeps participant numbers out of the data, and tests every row of %s', (_, unit, permute) => {
    const table = { participant_no: samples.map((_, i) => unit(i)), site, a: counts[0], b: counts[1] };
    const { json } = scratch({ 'a.csv': table }).run('test a.csv --target site --json');
    expect(json).toMatchObject({ permute, features: 2 });
  });

  it('tests a number by HSIC, and finds the repeated subjects', () => {
    const { json } = scratch(files()).run(
      'test table.tsv --metadata meta.csv --target ph --power 0.5 --json',
    );
    const { statistic } = hsicTest(rows, metadata.ph, { kernel: onSphere(rbf(), { power: 0.5 }) });
    expect(json).toMatchObject({
      method: 'hsic',
      statistic,
      blocks: 'subject',
      permute: 'within',
    });
    const free = scratch(files()).run('test table.tsv --metadata meta.csv --target ph --blocks none --json');
    expect(free.json.permute).toBe('free');
  });
});
