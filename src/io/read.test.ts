import { describe, expect, it } from 'vitest';
import { csvOf, expectRejection } from '../../test/support/tables.ts';
import { LIMITS, readSheet, select } from './index.ts';

const CLEAN = 'site,depth,pH\nÅs,10,6.5\n東京,20,7.25\nLyon,30,5\n';
const numbersOf = async (text, options, name = 'x') => [
  ...(await readSheet(text, options)).field(name).numbers(),
];
const typesOf = async (text) => (await readSheet(text)).fields.map((field) => field.type);

describe('a file as people save it reads as the clean one', () => {
  it.each(
    Object.entries({
      'byte-order mark and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
      'carriage returns alone': CLEAN.replaceAll('\n', '\r'),
      'no last line feed': CLEAN.trim(),
      tabs: CLEAN.replaceAll(',', '\t'),
      bars: CLEAN.replaceAll(',', '|'),
      'aligned by spaces': ` ${CLEAN.replaceAll(',', '   ')}`,
      'a space after each comma': CLEAN.replaceAll(',', ', '),
      'every cell quoted': CLEAN.replace(/[^,\n]+/g, '"$&"'),
      'decimal commas': CLEAN.replaceAll(',', ';').replaceAll('.', ','),
      'a declared separator': `sep=;\n${CLEAN.replaceAll(',', ';')}`,
      'a title': `Soil survey, 2024\n\n${CLEAN}`,
      comments: `# Exported today\n${CLEAN}# The end\n`,
      'blank rows': CLEAN.replaceAll('\n', '\n\n,,\n'),
      'empty margins': CLEAN.replace(/.+/g, ',$&,'),
      'a row of units': CLEAN.replace('pH\n', 'pH\n,cm,-\n'),
      'a rule under the header': CLEAN.replace('pH\n', 'pH\n---,---,---:\n'),
      averages: `${CLEAN}\nMean,20,6.25\nSD (all),10,1.1\n`,
      'averages right below': `${CLEAN}Average,20,6.3\nSD,10,1.1\n`,
      'totals and remarks': `${CLEAN}Total,60,18.75\n,,\nSource: the survey,,\n`,
      'all that a spreadsheet does':
        '\ufeffSoil survey;;\r\n;;\r\nsite;depth;pH\r\nÅs;10;6,5\r\n;;\r\n東京;20;7,25\r\nLyon;30;5\r\n;;\r\n',
    }),
  )('%s', async (_, text) => {
    const sheet = await readSheet(text);
    // Cells come out as typed, decimal commas included.
    expect(await csvOf(sheet)).toBe(text.includes('6,5') ? CLEAN.replace(/(\d)\.(\d+)/g, '"$1,$2"') : CLEAN);
    expect(select(sheet).data.toRows()).toEqual([
      [10, 6.5],
      [20, 7.25],
      [30, 5],
    ]);
  });
});

describe('last rows that are named like statistics', () => {
  const many = Array.from({ length: 30 }, (_, i) => `p${i};${i},5;${2 * i}\n`).join('');

  it.each(['SD,12,7\n', 'Mean,12,7\n', 'mean,12,7\nmedian,31,4\n', 'Average,20,6.25\nAverage,12,7\n'])(
    'are data if their numbers are no averages, or their label repeats: %j',
    async (rows) => expect(await csvOf(await readSheet(CLEAN + rows))).toBe(CLEAN + rows),
  );

  it('are checked against every row above', async () => {
    expect((await readSheet(`plot;a;b\n${many}Mean;15,0;29\n`)).rowCount).toBe(30);
    expect((await readSheet(`plot;a;b\nMean;15,0;29\n${many}Mean;15,0;29\n`)).rowCount).toBe(32);
  });
});

describe('the header', () => {
  it('may be absent, which is noted', async () => {
    const sheet = await readSheet('a,1.5,7\nb,2.5,3\n');
    expect([sheet.names, sheet.rowCount, sheet.named]).toEqual([['x1', 'x2', 'x3'], 2, false]);
    expect(sheet.notes[0]).toMatch(/no header/);
  });

  it("may leave out R's row names, or give them an empty heading", async () => {
    for (const text of ['"","x"\n"1",5\n"2",7\n', 'x y\n"1" 5 1\n"2" 7 1\n']) {
      const sheet = await readSheet(text);
      expect(sheet.fields[0].type).toBe('identifier');
      expect([...sheet.field('x').numbers()]).toEqual([5, 7]);
    }
  });

  it('may be years, and is asked about when numbers could be either', async () => {
    expect((await readSheet('2019,2020,2021\n1.5,2,3\n4,5.5,2\n')).names).toEqual(['2019', '2020', '2021']);
    await expectRejection(readSheet('400,410,420\n1,500,3\n900,2,800\n'), /header: true or header: false/);
    expect((await readSheet('400,410,420\n1,5,3\n', { header: false })).rowCount).toBe(2);
  });

  it('is not mistaken for a title above a faulty first row', async () => {
    for (const text of [
      ',x,k\nr1,oops,a\nr2,1,a\nr3,2,b\nr4,3,b\n',
      'x,y\n\noops,1\n2,3\n4,5\n6,8\n',
      'x,y\noops,oops\n2,3\n4,5\n6,8\n',
    ]) {
      await expectRejection(numbersOf(text), /"x" on line .* "oops"/);
    }
    await expectRejection(readSheet('a,b\n1,2,3\n'), /Line 2 .* 3 cells/);
  });

  it('is matched in any letter case, and cannot repeat a name', async () => {
    expect((await readSheet(CLEAN)).field(' PH').name).toBe('pH');
    await expectRejection(readSheet('a,a\n1,2\n'), /Two columns/);
  });
});

describe('cells', () => {
  it('may be missing in any usual spelling, or in one that is given', async () => {
    const marks = ['', 'NA', 'n/a', 'NaN', 'null', '#N/A', '-', '?', '.'];
    expect(await numbersOf(`k,x\na,1\n${marks.map((mark) => `a,${mark}\n`).join('')}`)).toEqual([
      1,
      ...marks.map(() => Number.NaN),
    ]);
    expect(await numbersOf('x\n1\n-999.0\nlost\n2\n', { missing: ['-999', 'lost'] })).toEqual([
      1,
      Number.NaN,
      Number.NaN,
      2,
    ]);
    expect(await numbersOf('x\n1\n""\n2\n')).toEqual([1, Number.NaN, 2]);
  });

  it('may spell numbers as accounts do', async () => {
    expect(await numbersOf('k;x\na;$1,234.50\na;(2.5)\na;−3\na;4.5-\na;１２\na; 7 \n')).toEqual([
      1234.5, -2.5, -3, -4.5, 12, 7,
    ]);
  });

  it('ask whether 1,234 is a thousand, unless another cell tells', async () => {
    await expectRejection(
      numbersOf('k;x\na;1,234\nb;5\n'),
      /line 2.*"1,234".*decimal: 'point' or decimal: 'comma'/,
    );
    expect(await numbersOf('k;x\na;1,234\nb;5\n', { decimal: 'point' })).toEqual([1234, 5]);
    expect(await numbersOf('k;x\na;1,234\nb;5,5\n')).toEqual([1.234, 5.5]);
  });

  it('ask whether the day or the month is first, unless another cell tells', async () => {
    await expectRejection(numbersOf('x\n01/02/2024\n03/04/2024\n'), /dateOrder/);
    expect(await numbersOf('x\n01/02/2024\n13/02/2024\n')).toEqual([
      Date.UTC(2024, 1, 1),
      Date.UTC(2024, 1, 13),
    ]);
    expect(await numbersOf('x\n2024-02-01T10:00:00+01:00\n3 Feb 2024\n')).toEqual([
      Date.UTC(2024, 1, 1, 9),
      Date.UTC(2024, 1, 3),
    ]);
  });

  it('make identifiers of codes, but not of large or fractional numbers', async () => {
    const text =
      'id,zip,key,big,pipe_id\n1,02134,1234567890123456789,100000000000000000000,2.5\n2,90210,5,3,1\n';
    expect(await typesOf(text)).toEqual(['identifier', 'identifier', 'identifier', 'number', 'number']);
  });

  it('take None as a category among text, and as missing among numbers', async () => {
    const sheet = await readSheet('damage,x\nNone,1\nMinor,None\n');
    expect(sheet.fields.map((field) => field.labels())).toEqual([
      ['None', 'Minor'],
      [1, null],
    ]);
  });

  it('never change type unsaid', async () => {
    await expectRejection(numbersOf('k,x\na,1\nb,oops\nc,3\n'), /"x" on line 3 .* "oops"/);
    const { decisions } = select(await readSheet('x,lead\n1,<0.5\n2,<0.5\n3,0.7\n'));
    expect(decisions[0].reason).toMatch(/"lead" \(numbers mixed with text/);
  });

  it('come out as typed, while our own text is never a formula', async () => {
    const text = 'id,note,x\n001,"a, ""b""\nc",1.50\n002,=1+1,2e3\n';
    const sheet = await readSheet(text);
    expect(await csvOf(sheet)).toBe(text);
    expect(await csvOf(sheet.pick(['id']).append({ '@label': ['=cmd("🙂é")', '-1'] }))).toBe(
      'id,\'@label\n001,"\'=cmd(""🙂é"")"\n002,-1\n',
    );
  });
});

describe('a long file', () => {
  const rows = Array.from({ length: 60_000 }, (_, i) => `${i},"line one\nline two of ${i}",${i / 8}\n`);

  it('may have quoted line breaks wherever it is cut into batches', async () => {
    const text = `n,note,x\n${rows.join('')}`;
    expect((await csvOf(await readSheet(text))) === text).toBe(true);
  });

  it('may be wide', async () => {
    const row = (make) => `${Array.from({ length: 3000 }, (_, j) => make(j)).join(',')}\n`;
    const text = row((j) => `gène${j}`) + row((j) => j % 7).repeat(1300);
    expect((await csvOf(await readSheet(text))) === text).toBe(true);
  });

  it('names the line of a fault far down', () =>
    expectRejection(readSheet(`n,note,x\n${rows.join('')}1,2\n`), /Line 120002 .* 2 cells/));
});

describe('a bad file is refused by its cause', () => {
  it.each([
    ['', /empty/],
    ['"a,b"\n"1,2"\n"3,4"\n', /one quoted cell/],
    ['a,b\n1,2\n3\n4,5\n', /Line 3 .* 1 cell/],
    ['a,b\n1,2\n3,4\nS5', /Line 4 .* 1 cell/],
    ['a,b\n1,2\n3,4,5\n6,7\n', /Line 3 .* 3 cells/],
    ['a,b\n1,2\n"3,4\n', /Line 3 .* never closes/],
    [Uint8Array.of(120, 10, 233, 10), /not UTF-8.*encoding/],
    [Buffer.from('\ufeffx\n1\n', 'utf16le'), /not UTF-8.*encoding/],
    [Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0), /old .* workbook/],
  ])('%j', (text, message) => expectRejection(readSheet(text), message));

  it('but another encoding can be named', async () => {
    expect(
      await csvOf(await readSheet(Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), { encoding: 'utf-16' })),
    ).toBe(CLEAN);
    expect((await readSheet(Uint8Array.of(233, 128, 10, 49), { encoding: 'windows-1252' })).names).toEqual([
      'é€',
    ]);
  });

  it('as is one past a limit', async () => {
    await expectRejection(readSheet(`a,b\n1,2\n3,${'x'.repeat(LIMITS.cellLength + 1)}\n`), /line 3 .* limit/);
    await expectRejection(readSheet('1,'.repeat(LIMITS.columns + 1)), /columns: the limit/);
    await expectRejection(readSheet(new Uint8Array(LIMITS.rowBytes + 3e6).fill(97)), /too many bytes/);
  });
});

it('writes numbers that borrowed their decimal comma as typed, to be read back with that mark', async () => {
  const sheet = await readSheet(
    'x;kg;count;own\n1,55;3,500;3.500;1,125\n2,25;4,250;900;2,75\n3,15;9,000;1.125;3\n',
  );
  const changed = sheet.replace({ x: [0.25, 0.5, 1] });
  expect(await csvOf(changed)).toContain('0.25,"3,500",3.500,"1,125"');
  const numbers = ({ fields }) => fields.slice(1).map((field) => field.numbers());
  expect(numbers(await readSheet(await csvOf(changed), { decimal: 'comma' }))).toEqual(numbers(sheet));
});
