import { describe, expect, it } from 'vitest';
import { testEffect } from '../../src/analysis/test-effect.ts';
import { clr, fitKernelPca, onSphere, rbf } from '../../src/index.ts';
import { sparseRows } from '../oracles/machines.ts';
import { biomText, qza } from '../support/biom.ts';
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

const kernel = onSphere(rbf(), { power: 0.25 });

const files = () => ({
  'table.tsv': biomText({ features, samples, counts, lineages }),
  'meta.csv': Object.fromEntries(Object.entries(metadata).map(([name, cells]) => [name, cells.toReversed()])),
  'rows.csv': { id: samples, site, ...Object.fromEntries(features.map((name, j) => [name, counts[j]])) },
});

describe('ordinate', () => {
  it('takes columns that are named by lineages as parts of a composition', () => {
    const taxa = Object.fromEntries(lineages.map((ranks, j) => [ranks.join('|'), counts[j]]));
    const { columns } = scratch({ 'taxa.csv': { id: samples, ...taxa } }).run('ordinate taxa.csv');
    expectClose([columns.pc1, columns.pc2], fitKernelPca(rows, { kernel }).scores, {});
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

  it('leaves out codes, and a column whose gaps would cost most rows', () => {
    const column = (cell) => Array.from({ length: 30 }, (_, row) => cell(row));
    const table = {
      x: column(Math.sin),
      y: column(Math.cos),
      rare: column((row) => (row ? null : 0.5)),
      kind: column((row) => row % 3),
    };
    expect(scratch({ 'a.csv': table }).run('ordinate a.csv --json').json).toMatchObject({
      samples: 30,
      features: 2,
    });
  });

  it('takes a feature table to the sphere, and writes scores beside the metadata', () => {
    const dir = scratch(files());
    const { columns } = dir.run(
      'ordinate table.tsv --metadata meta.csv --color Site --plot p.svg --loadings l.csv',
    );
    expect([columns.sample_id, columns.site]).toEqual([samples, site]);
    expectClose([columns.pc1, columns.pc2], fitKernelPca(rows, { kernel }).scores, {});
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
      { kernel },
    );
    expectClose(columns.pc1, model.transform(rows.map(([a, b, c, d]) => [a + b, c + d, 0])).column(0), {
      absolute: 1e-12,
    });
    expect(stderr).toMatch(/lacks 1 of the model's 3 features/);
  });

  it('draws the axes that are asked for, with ellipses and whole names', () => {
    const name = 'UniRef50_A6L0N6 a conserved protein of conjugate transposons';
    const dir = scratch({ 'a.csv': { site, [name]: counts[0], b: counts[1], c: counts[2], d: counts[3] } });
    dir.run('ordinate a.csv --geometry radial --color site --axes 1,3 --plot p.svg');
    const svg = dir.read('p.svg');
    expect([/pc3 \(/.test(svg), /pc2/.test(svg), /…/.test(svg), /transposons/.test(svg)]).toEqual([
      true,
      false,
      false,
      true,
    ]);
    expect(svg.match(/aria-label="line"/g)).toHaveLength(3);
  });

  it('names an empty sample, and the flag that leaves it out', () => {
    const dir = scratch({ 'a.csv': 'id,x,y\nS1,1,2\nS2,0,0\nS3,4,0\nS4,2,2\n' });
    expect(dir.fail('ordinate a.csv --geometry radial')).toMatch(/"S2" has only zeros.*--min-depth 1/);
    expect(dir.run('ordinate a.csv --geometry radial --min-depth 1').columns.id).toEqual(['S1', 'S3', 'S4']);
  });
});

describe('test', () => {
  it('gives the numbers of the library, for the target, each pair, a covariate and the dispersion', () => {
    const dir = scratch(files());
    const { columns } = dir.run(
      'test table.tsv --metadata meta.csv --target site --blocks subject --covariates ph --permutations 499 --fdr 1 --drivers d.csv --plot p.svg',
    );
    const options = {
      geometry: 'radial',
      blocks: metadata.subject,
      covariates: { ph: metadata.ph },
      permutations: 499,
      fdr: 1,
    };
    const expected = testEffect(rows, site, options);
    const tests = [expected, ...expected.pairs, ...expected.covariates, expected.dispersion];
    expect(columns.p_value).toEqual(tests.map(({ pValue }) => pValue));
    expect(columns.comparison.slice(3)).toEqual(['gut vs skin', 'ph', 'dispersion of site']);
    const [header, ...lines] = dir.read('d.csv').trim().split('\n');
    expect(header).toMatch(/^feature,name,direction,group,effect,difference,p_value,q_value,/);
    expect(lines.map((line) => Number(line.split(',')[7]))).toEqual(
      expected.drivers.map(({ qValue }) => qValue),
    );
    expect(dir.read('p.svg')).toMatch(/Drivers: \d at a false discovery rate of 1/);
    expect(dir.read('p.svg')).not.toMatch(/<b>|Loadings/);
  });

  it('takes no blocks from a column of two values, such as a flag for patients', () => {
    const patient = samples.map((_, i) => (i % 3 ? 'no' : 'yes'));
    const dir = scratch({ 'a.csv': { patient, ill: patient, a: counts[0], b: counts[1] } });
    expect(dir.run('test a.csv --target ill --json').json.permute).toBe('free');
  });

  it.each([
    ['one pair among single samples', (i) => `p${Math.max(i, 1)}`, 'both'],
    ['units that each have one value', (i) => 3 * (i >> 3) + (i % 3), 'whole'],
  ])('keeps participant numbers out of the data, and tests every row of %s', (_, unit, permute) => {
    const table = { participant_no: samples.map((_, i) => unit(i)), site, a: counts[0], b: counts[1] };
    const { json } = scratch({ 'a.csv': table }).run('test a.csv --target site --json');
    expect(json).toMatchObject({ permute, features: 2, blocks: 'participant_no' });
  });

  it('tests a number, and finds the repeated subjects', () => {
    const dir = scratch(files());
    const run = (flags) =>
      dir.run(`test table.tsv --metadata meta.csv --target ph --order none --power 0.5 --json${flags}`).json;
    const { statistic } = testEffect(rows, metadata.ph, {
      power: 0.5,
      blocks: metadata.subject,
      order: 'none',
    });
    expect(run('')).toMatchObject({ method: 'hsic', statistic, blocks: 'subject', permute: 'within' });
    expect(run(' --blocks none').permute).toBe('free');
  });

  it('takes a distance matrix, as text or as an artifact, and filters it by the metadata', () => {
    const shares = rows.map((row) => row.map((count) => count / row.reduce((a, b) => a + b)));
    const lines = shares.map((a, i) => [
      samples[i],
      ...shares.map((b) => a.reduce((sum, x, j) => sum + Math.abs(x - b[j]) / 2, 0)),
    ]);
    const text = [['', ...samples], ...lines].map((line) => line.join('\t')).join('\n');
    const dir = scratch({
      ...files(),
      'd.tsv': text,
      'd.qza': qza('distance-matrix.tsv', new TextEncoder().encode(text)),
    });
    const run = (input) =>
      dir.run(
        `test ${input} --metadata meta.csv --target site --where site=gut,skin --where subject>0 --json`,
      ).json;
    const expected = run('table.tsv --geometry bray-curtis --depth none');
    for (const result of [run('d.tsv'), run('d.qza')]) {
      expect(result).toMatchObject({ geometry: 'distances', sizes: [5, 5], pValue: expected.pValue });
      expect(result.rSquared).toBeCloseTo(expected.rSquared, 12);
    }
  });

  it('says that a covariate duplicates the target', () => {
    const dir = scratch({ 'a.csv': { site, place: site.map((each) => `at ${each}`), a: counts[0] } });
    expect(dir.fail('test a.csv --target site --covariates place')).toMatch(
      /covariate "place" duplicates "site"/,
    );
  });
});
