import { describe, expect, it } from 'vitest';
import { createRandom } from '../core/random.ts';
import { readSheet } from '../io/index.ts';
import { gatherScan } from './gather.ts';
import { scan } from './scan.ts';
import { select } from './select.ts';
import { stackSheets, toSheet } from './sheet.ts';

const random = createRandom(2);
const pick = (items) => items[random.index(items.length)];
const repeated = (cells, times = 10) => Array(times).fill(cells).flat();
const fieldOf = (cells, spelling) => toSheet({ x: cells }, spelling).field('x');
const numbersOf = (cells, spelling) => [...fieldOf(cells, spelling).numbers()];
const read = async (text, name) => [...(await readSheet(text)).field(name).numbers()];

describe('a decimal mark', () => {
  it("is the column's own, whatever the others have", async () => {
    expect(await read('a;b\n1,5;1.250\n20,25;2.5\n', 'b')).toEqual([1.25, 2.5]);
    expect(await read('a;b\n1,5;1.250\n20,25;2.5\n', 'a')).toEqual([1.5, 20.25]);
  });

  it('is not taken from lists of choices, which are text', async () => {
    const sheet = await readSheet('choices,ratio\n"1,2",1.125\n"2,3",1.250\n');
    expect([sheet.fields[0].type, [...sheet.field('ratio').numbers()]]).toEqual(['category', [1.125, 1.25]]);
    await expect(read('choices\tratio\n1,2\t1.125\n2,3\t1.250\n', 'ratio')).rejects.toThrow(
      /line 2.*decimal/,
    );
  });

  it("is the file's, with a note, only where the column shows none", async () => {
    const chosen = select(await readSheet('price\tarea\n4.430\t19,8\n900\t23,0\n'));
    expect([...chosen.data.column('price')]).toEqual([4430, 900]);
    expect(chosen.notes).toEqual([expect.stringMatching(/a comma, for "price"/)]);
  });

  it('is one for all the files', async () => {
    const files = await Promise.all(
      ['x,n\n"1,250",2\n640,5\n', 'x,n\n900.5,2\n750,3\n'].map((text) => readSheet(text)),
    );
    expect([...stackSheets(files).field('x').numbers()]).toEqual([1250, 640, 900.5, 750]);
  });

  it('cannot change within a column', () =>
    expect(() => numbersOf(['1.5', '2.5', '3,5'])).toThrow(/row 3 is "3,5", but .* a point/));
});

describe('cells', () => {
  it('have one unit', () => {
    expect(numbersOf(['10%', '0', '2.5%'])).toEqual([0.1, 0, 0.025]);
    expect(numbersOf(['$10', '20'])).toEqual([10, 20]);
    expect(() => numbersOf(['10%', '30'])).toThrow(/row 2 is "30", but the column is in %/);
    expect(() => numbersOf(['$10', '€10'])).toThrow(/row 2 is "€10"/);
  });

  it.each(['<LOD', '<0.5', 'n.d.', 'ND', 'trace'])('that say %s are not missing', (mark) => {
    expect(() => numbersOf(['1.5', mark, '2.5'])).toThrow(/row 2 .* not a number/);
    expect(numbersOf(['1.5', mark, 'NA'], { missing: [mark] })).toEqual([1.5, Number.NaN, Number.NaN]);
  });

  it('that could be labels are taken as missing only with a note', () => {
    const { notes } = select(
      { x: ['1.5', '-', '2.5'], region: ['NA', 'EU', 'EU'], gap: [1, -9999, 2] },
      { text: true },
    );
    expect(notes.join('\n')).toMatch(
      /"-" as missing in "x".*\n.*-9999 as a value in "gap".*\n.*"NA" .* "region".*notMissing/,
    );
    expect(fieldOf(['NA', 'EU', '', '?'], { notMissing: ['NA'], missing: ['?'] }).labels()).toEqual([
      'NA',
      'EU',
      null,
      null,
    ]);
  });

  it('stay the text that they were as labels', async () => {
    const { fields } = await readSheet('a,b,c\n1.10,01,1\n1.1,1,2.5\n');
    expect(fields.map((field) => field.labels())).toEqual([
      ['1.10', '1.1'],
      ['01', '1'],
      [1, 2.5],
    ]);
  });

  it.each([
    [['01', '02', 'AB']],
    [['10%', '20%', 'all', 'few']],
    [['None', '1', '2']],
    [['1', '2', '3', '4+']],
  ])('such as %j are categories', (cells) =>
    expect(select({ x: repeated(cells) }, { text: true }).schema[0].levels).toEqual(cells.toSorted()),
  );

  it('make no category of a slip among a few numbers', () =>
    expect(() => select({ x: [...repeated(['0', '1']), 'l'] }, { text: true })).toThrow(/row 21 is "l"/));
});

describe('dates', () => {
  const years = (cells) => numbersOf(cells).map((time) => new Date(time).getUTCFullYear());

  it('keep two-digit years together', () => {
    expect(years(['12/25/68', '01/15/69', '03/20/70'])).toEqual([1968, 1969, 1970]);
    expect(years(['12/25/99', '01/15/00', '03/20/31'])).toEqual([1999, 2000, 2031]);
    expect(years(['12/25/41', '01/15/65', '03/20/88', '03/20/05'])).toEqual([1941, 1965, 1988, 2005]);
  });

  it('may be eight digits, if they are said to be dates', () => {
    const data = { x: [20240131, 20240201] };
    expect(select(data).notes[0]).toMatch(/If they are dates/);
    expect(select(data, { types: { x: 'date' }, dates: true }).data.toRows()[0]).toEqual([
      Date.UTC(2024, 0, 31),
    ]);
  });
});

it('reads a table that is cut into files or batches as it reads the whole', async () => {
  const makers = [
    (row) => `${row + 1}`,
    () => `${random.index(50)}`,
    () => pick(['1.250', '2.500', '3.750', '640', '3.5']),
    () => pick(['"1,250"', '"12,000.5"', '7', 'NA']),
    (row) => (row < 100 ? '' : `${random.normal()}`),
    (row) => (row < 115 ? '7' : '007'),
    () => `${1 + random.index(13)}/${1 + random.index(12)}/${pick([68, 69, 70, 99])}`,
    () => `${random.index(100)}%`,
    () => pick(['oak', 'oak', 'oak', 'oak', 'Oak', 'pine']),
  ];
  let streamed = 0;
  for (let trial = 0; trial < 20; trial++) {
    const lines = Array.from({ length: 120 }, (_, row) => makers.map((make) => make(row)).join());
    const text = (part) => `${makers.map((_, j) => `c${j}`)}\n${part.join('\n')}\n`;
    const options = { dates: true, roles: ['c8'] };
    const whole = select(await readSheet(text(lines)), options);
    const size = pick([2, 2, 7, 50]);
    const starts = lines.map((_, row) => row).filter((row) => row % size === 0);
    const parts = await Promise.all(
      starts.map((row) => readSheet(text(lines.slice(row, row + size)), { header: true })),
    );
    const input = await scan(() => parts, options);
    expect(await gatherScan(input)).toEqual(whole.data);
    expect(input.last.data.schema).toEqual(whole.data.schema);
    expect(await input.fold(Array, (all, rows) => all.push(...rows.labels('c8')))).toEqual(
      whole.labels('c8'),
    );
    streamed += Number(!input.whole);
  }
  expect(streamed).toBeGreaterThan(5);
});

it('says where the options for reading go, for data that come from no file', () => {
  const prices = { price: ['$1,000', '$2,500'] };
  expect(() => toSheet(prices).field('price').numbers()).toThrow(
    /decimal: 'point'.*toSheet\(data, options\)/,
  );
  expect([...toSheet(prices, { decimal: 'point' }).field('price').numbers()]).toEqual([1000, 2500]);
});
