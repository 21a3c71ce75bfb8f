import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { createRandom } from '../../src/core/random.ts';
import { fitKdi, loadModel, polyExp } from '../../src/index.ts';
import { readFileSheet, writeFileSheet } from '../../src/io/node.ts';
import { scratch, toCsv } from '../support/cli.ts';
import { expectClose } from '../support/expect.ts';

const PLOTS =
  'sample_id,code,site,depth,Price\nS1,001,"Ås, east",0,1.50\nS2,002,b,1,2e3\nS3,003,b,NA,3\nS4,004,c,2,4\nS5,005,c,3,5\nS6,006,c,100,6\n';
const DEPTHS = [0, 0.2042980157, null, 0.4363669692, 0.6406649849, 1];

describe('scale', () => {
  it('scales the measurements, passes the rest through as typed, and says which is which', () => {
    const { stdout, stderr, columns } = scratch().run('scale - --target price', PLOTS);
    expectClose(columns.depth, DEPTHS, { absolute: 1e-9 });
    expect(stdout.split('\n').slice(0, 2)).toEqual([
      'sample_id,code,site,depth,Price',
      'S1,001,"Ås, east",0,1.50',
    ]);
    expect(stderr).toMatch(/Scaled 1 column of 6 rows: depth\./);
    expect(stderr).toMatch(/"sample_id" \(identifier\); "code" \(codes such as 007\); "site" \(text\)/);
  });

  it("takes the library's options as flags, and draws", () => {
    const data = { a: [1, 2, 4, 8, 90], b: [5, 3, 4, 1, 0] };
    const folder = scratch({ 'a.csv': data });
    const flags = '--alpha a=0.3,b=inf --spread robust --kernel polyExp4 --distribution normal --plot a.svg';
    const model = fitKdi(data, {
      alpha: [0.3, Infinity],
      spread: 'robust',
      kernel: polyExp(4),
      output: 'normal',
    });
    expectClose(Object.values(folder.run(`scale a.csv ${flags}`).columns), model.transform(data), {});
    expect(folder.read('a.svg')).toMatch(/^<svg.*a: before/s);
  });

  it('does not let one far value squeeze the others', () => {
    const rows = Array.from({ length: 500 }, (_, row) => row);
    const folder = scratch({ 'a.csv': { even: rows.map((row) => 2 * row), wild: rows.with(7, 1e9) } });
    const { columns, stderr } = folder.run('scale a.csv');
    expect(columns.wild[450] - columns.wild[50]).toBeGreaterThan(0.6);
    expect(stderr).not.toMatch(/Warning/);
  });

  it('chooses alpha for a target, and still scales the rows that lack one', () => {
    const random = createRandom(1);
    const z = Array.from({ length: 200 }, random.normal);
    const folder = scratch({ 'a.csv': { x: z.map((value) => Math.exp(2 * value)), y: z.with(0, null) } });
    const { json } = folder.run('scale a.csv --target y --alpha auto --json --output b.csv --threads 1');
    expect(json.tuning.rows).toBe(199);
    expect(json.tuning.best).toBeLessThan(json.tuning.minMax / 2);
    expect(folder.read('b.csv').split('\n')[1]).toMatch(/^0\.\d+,$/);
  });

  it('streams several large files to the fit that it would make in memory', async () => {
    const random = createRandom(2);
    const rows = 540_000;
    const data = {
      time: Float64Array.from({ length: rows }, (_, row) => 1.7e12 + 1000 * row),
      heavy: Float64Array.from({ length: rows }, () => Math.round(1e3 * Math.exp(2 * random.normal()))),
      // Only the last rows show that this is numeric, and that the next is not.
      late: Float64Array.from({ length: rows }, (_, row) => (row < rows - 5 ? Number.NaN : row)),
    };
    const code = Array.from({ length: rows }, (_, row) => (row === rows - 1 ? '007' : '7'));
    const [header, ...lines] = toCsv({ ...data, code }).split('\n');
    const folder = scratch({
      'a.csv': [header, ...lines.slice(0, 400_000)].join('\n'),
      'b.csv.gz': gzipSync([header.toUpperCase(), ...lines.slice(400_000)].join('\n'), { level: 1 }),
    });
    const { json } = folder.run('scale a.csv b.csv.gz --output out.arrow --json');
    expect(json).toMatchObject({ rows, columns: ['time', 'heavy', 'late'] });
    const [sheet, expected] = [await readFileSheet(folder.path('out.arrow')), fitKdi(data).transform(data)];
    for (const name of json.columns)
      expectClose(sheet.field(name).numbers(), expected.column(name), { absolute: 1e-8 });
    expect(sheet.field('code').cell(rows - 1)).toBe('007');
  });

  it('fits a file that is too large to keep from a summary of it', async () => {
    const random = createRandom(3);
    const x = new Float64Array(210_000).map(() => Math.exp(random.normal()));
    const folder = scratch();
    const table = Object.fromEntries(Array.from({ length: 50 }, (_, j) => [`x${j}`, x]));
    await writeFileSheet(folder.path('a.arrow'), table);
    expect(folder.run('scale a.arrow --model m.json --json').json.rows).toBe(x.length);
    const some = Object.fromEntries(Object.keys(table).map((name) => [name, x.subarray(0, 99)]));
    const expected = fitKdi(x).transform(x.subarray(0, 99)).column(0);
    expectClose(loadModel(folder.read('m.json')).transform(some).column(49), expected, { absolute: 1e-8 });
  });

  it.each([
    ['scale none.csv', '', /Cannot read none\.csv: no such file/],
    ['scale -', 'a,b\n1,2\n3\n4,5\n', /Line 3 of standard input has 1 cell/],
    ['scale -', 'a,b\n1,2\n\n3,lots\n4,5\n', /"b" on line 4 .* "lots".*--missing lots or --exclude b/],
    ['scale -', 'a,b\n1,2\n\n3,inf\n', /"b" on line 4 .* Infinity/],
    ['scale - out.csv', PLOTS, /Cannot read out\.csv.*--output/],
    ['scale - --columns site', PLOTS, /a column of text/],
    ['scale - --alpha -1', PLOTS, /--alpha must be .* but got -1/],
    ['scale - --alpah 1', PLOTS, /unknown option '--alpah'.*--alpha/],
    ['scale - --target cost', PLOTS, /no column "cost".*"Price"/],
  ])('%s fails in one line, and writes nothing: %j', (args, input, message) => {
    expect(scratch().fail(`${args} --output out.csv --model m.json`, input)).toMatch(message);
  });
});

describe('apply', () => {
  it('matches columns by name in any order and case, and undoes itself', () => {
    const folder = scratch({ 'a.csv': PLOTS, 'new.csv': 'DEPTH,note\n2,007\n500,x\n' });
    folder.run('scale a.csv --target Price --model m.json --output scaled.parquet');
    const { stdout, stderr } = folder.run('apply m.json new.csv');
    const [scaled] = loadModel(folder.read('m.json')).transform({ depth: 2 }).column(0);
    expect(stdout).toBe(`DEPTH,note\n${scaled},007\n1,x\n`);
    expect(stderr).toMatch(/clamped/);
    expectClose(folder.run('apply m.json scaled.parquet --inverse').columns.depth, [0, 1, null, 2, 3, 100], {
      absolute: 1e-9,
    });
    expect(folder.fail('apply m.json -', 'x\n1\n')).toMatch(/no column "depth"/);
    folder.write('m.json', folder.read('m.json').slice(0, 90));
    expect(folder.fail('apply m.json new.csv')).toMatch(/m\.json: .* cut short/);
  });
});
