import { describe, expect, it } from 'vitest';
import { csvOf, expectRejection } from '../../../test/support/tables.ts';
import { createRandom } from '../../core/random.ts';
import { readSheet, select } from '../index.ts';

const rowsOf = async (text, options) => (await readSheet(text, options)).rowCount;
const namesOf = async (text, options) => (await readSheet(text, options)).names.join();
const SHOPS = 'shop,sales,staff\nnorth,120,4\nsouth,75,9\nharbour,310,6\n';

describe('a last row', () => {
  it.each(['Total', 'Summe', 'Итого', '合計', 'Yhteensä', 'Σ', 'All shops'])(
    'that equals the sums is skipped, with the remarks below it: %s',
    async (label) => {
      const sheet = await readSheet(`${SHOPS}${label},505,19\nSource: our tills,,\n`);
      expect(await csvOf(sheet)).toBe(SHOPS);
      expect(sheet.notes).toEqual([expect.stringContaining(`"${label}"`)]);
    },
  );

  it('is data if only its name says total', async () => {
    expect(await rowsOf(`${SHOPS}Total,90,5\n`)).toBe(4);
  });

  it('is data if its label goes on from the others, or the numbers just double', async () => {
    expect(await rowsOf('id,x\nS1,1\nS2,2\nS3,4\nS4,7\n')).toBe(4);
    expect(await rowsOf(`x\n1\n${Array.from({ length: 40 }, (_, i) => 2 ** i).join('\n')}\n`)).toBe(41);
    expect(await rowsOf('k,x,y\noak,10,1\nash,20,2\nelm,30,3\n')).toBe(3);
  });

  it('is data if small whole numbers only round to the means, whatever sets it apart', async () => {
    const body = 'name,a,b\nAnn,0,1\nBob,1,1\nEve,1,0\n';
    for (const last of ['Max,1,1', '\nZoe,1,1']) expect(await rowsOf(body + last)).toBe(4);
  });

  it('may sum rounded numbers, in any spelling, and leave some columns out', async () => {
    const body = 'Jahr;Umsatz;Anteil;Note\n2021;1.200,50;33,3;2\n2022;980,25;33,3;1\n2023;1.010,00;33,3;3\n';
    expect(await rowsOf(`${body}Gesamt;3.190,75;100,0;\n`)).toBe(3);
  });

  it('is refused where the evidence is short, and the option settles it', async () => {
    for (const last of ['Total,600,25', 'Moyenne,168.33,6.33']) {
      const text = `${SHOPS}${last}\n`;
      await expectRejection(readSheet(text), /Line 5 .* skipLast: 1 .* skipLast: 0/);
      expect([await rowsOf(text, { skipLast: 1 }), await rowsOf(text, { skipLast: 0 })]).toEqual([3, 4]);
    }
    await expectRejection(readSheet(`${SHOPS}Total,505,19\nweb,40,1\npost,8,3\n`), /Line 5 .* totals/);
  });

  it('is checked against all the blocks of a long file, wherever the last one starts', async () => {
    const count = 69_904;
    const body = Array.from({ length: count }, (_, i) => `p${100_000 + i},${10 + (i % 7)},1.5\n`).join('');
    const sum = Array.from({ length: count }, (_, i) => 10 + (i % 7)).reduce((a, b) => a + b);
    expect(await rowsOf(`plot,a,b\n${body}Somme,${sum},${1.5 * count}\n\nFin\n`)).toBe(count);
    expect(await rowsOf(`plot,a,b\n${body}Somme,12,1.5\n`)).toBe(count + 1);
    expect(await rowsOf(`plot,a,b\n${body}\n\n`, { skipLast: 60_000 })).toBe(count - 60_000);
  });

  it('cannot be dropped from a format without lines', () =>
    expectRejection(readSheet('[{"x":1}]', { skipLast: 1 }), /skipLast/));
});

describe('totals above or among the rows', () => {
  const random = createRandom(3);
  const group = (name, length) => {
    const rows = Array.from({ length }, (_, i) => [`${name} ${i}`, random.index(900), random.index(40)]);
    const [sales, staff] = [1, 2].map((j) => rows.reduce((sum, row) => sum + row[j], 0));
    return { rows: rows.map((row) => `${row}\n`).join(''), total: (label) => `${label},${sales},${staff}\n` };
  };
  const HEADER = 'shop,sales,staff\n';

  it.each([
    ['Total', 4],
    ['World', 30],
    ['', 30],
    ['Alle', 90_000],
  ])('are refused in the first row: %j over %i rows', async (label, length) => {
    const { rows, total } = group('shop', length);
    const text = HEADER + total(label) + rows;
    await expectRejection(readSheet(text), /Line 2 .* rows below .* skipLast: 0/);
    expect(await rowsOf(text, { skipLast: 0 })).toBe(length + 1);
  });

  it.each([4, 30])('are refused above or below each group of %i', async (length) => {
    const groups = ['north', 'south', 'west'].map((name) => group(name, length));
    const below = groups.map(({ rows, total }) => rows + total('Subtotal'));
    await expectRejection(readSheet(HEADER + below.join('')), new RegExp(`Line ${length + 2} .* totals`));
    const above = groups.map(({ rows, total }, k) => total(`Total ${'abc'[k]}`) + rows);
    await expectRejection(readSheet(HEADER + above.join('')), /Line 2 .* rows below/);
  });

  it('are data in a hierarchy, or as a category', async () => {
    const { rows, total } = group('k__Bacteria|p__', 30);
    expect(await rowsOf(`${HEADER}${total('k__Bacteria')}k__Archaea,0,0\n${rows}`)).toBe(32);
    const years = Array.from({ length: 20 }, () => group('sex', 2));
    expect(await rowsOf(HEADER + years.map(({ rows, total }) => rows + total('Total')).join(''))).toBe(60);
  });
});

describe('the first row', () => {
  it.each([
    'well,0,2,8,48\nA,5,6,7,31\nB,3,12,4,2\nC,9,8,16,1\n',
    'region,2024-01-01,2024-02-01\nA,1.2,2\nB,2,5\n',
    '#OTU ID,507,102,330\nab12,0.0,7.0,2.0\nc9f3,4.0,0.0,1.0\n77de,1.0,3.0,0.0\n',
    ',11,12,15\n11,0,0.4,0.7\n12,0.4,0,0.2\n15,0.7,0.2,0\n',
    '400,402.5,405\n0.1,0.3,0.2\n0.4,0.2,0.5\n',
  ])('is a header if its numbers or dates are unlike those below: %j', async (text) => {
    const header = text.split('\n')[0].replace(/^,/, 'column 1,');
    expect(await namesOf(text)).toBe(header);
    expect(await namesOf(`Exported today\n\n${text}`)).toBe(header);
  });

  it('keeps a number sign, which only NumPy does not mean', async () => {
    expect(await namesOf('# of rooms,price\n1,2\n2,5\n')).toBe('# of rooms,price');
    expect(await namesOf('# x,y\n1,2\n2,5\n')).toBe('x,y');
  });
});

describe('the row under the header', () => {
  const under = (row) => `site,lead,depth\n${row}\nx,1,2\ny,2,5\nz,3,9\n`;

  it.each(['unit,mg/kg,(cm)', ',furlongs,fathoms', '-,%,m²'])('gives units: %s', async (row) =>
    expect(await rowsOf(under(row))).toBe(3),
  );

  it('is a sample if it has marks, which are then refused by their place', async () => {
    const sheet = await readSheet(under('s1,<LOD,n/d'));
    expect(() => select(sheet)).toThrow(/line 2 .* "<LOD"/);
  });

  it('is asked about if it could be either', async () => {
    await expectRejection(readSheet(under('s1,trace,m')), /Line 2 .* units: true or units: false/);
    expect(await rowsOf(under('s1,trace,m'), { units: true })).toBe(3);
    expect(await rowsOf(under('s1,mg,m'), { units: false })).toBe(4);
  });

  it("may declare QIIME's types, under which NA is a label", async () => {
    const sheet = await readSheet(
      'id\tplot\tph\tcountry\n#q2:types\tCategorical\tnumeric\tcategorical\n7\t1\t6.5\tNA\n9\t2\t7\t\n',
    );
    expect(sheet.fields.map(({ type }) => type)).toEqual(['identifier', 'category', 'number', 'category']);
    expect(sheet.field('country').texts()).toEqual(['NA', null]);
  });
});

it('takes no row of a random table for totals, units or a header, and seldom asks', async () => {
  const random = createRandom(5);
  const draws = [
    () => random.index(3),
    () => random.index(100),
    () => Math.round(100 * Math.exp(2 * random.normal())) / 100,
    () => (random.uniform() < 0.8 ? 0 : random.index(50)),
  ];
  const word = () => Array.from({ length: 4 }, () => 'bdfgklmr'[random.index(8)]).join('');
  let refused = 0;
  for (let trial = 0; trial < 1000; trial++) {
    const [columns, count] = [
      Array.from({ length: 2 + random.index(5) }, () => draws[random.index(4)]),
      5 + random.index(25),
    ];
    const rows = Array.from({ length: count }, () => [word(), ...columns.map((draw) => draw())].join());
    const header = trial % 2 ? [['k', ...columns.map((_, j) => `v${j}`)].join()] : [];
    await rowsOf([...header, ...rows].join('\n')).then(
      (found) => expect(found, rows.join('\n')).toBe(count),
      () => refused++,
    );
  }
  expect(refused).toBeLessThan(15);
});

it('takes the row above a QIIME directive as the header, whatever follows', async () => {
  const sheet = await readSheet('id\tgroup\n#q2:types\tcategorical\n\ns1\ta\ns2\tb\ns3\ta\n');
  expect(sheet.field('id').texts()).toEqual(['s1', 's2', 's3']);
});
