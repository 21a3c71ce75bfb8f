import { strToU8, unzipSync, zipSync } from 'fflate';
import { expect, it } from 'vitest';
import { csvOf, expectRejection, workbook } from '../../../test/support/tables.ts';
import { listSheets, readSheet, select } from '../index.ts';

const SHEET = 'xl/worksheets/sheet1.xml';
const RELATIONS = 'xl/_rels/workbook.xml.rels';

/** A workbook with some of its XML replaced, or added. */
function edited(sheets, ...edits) {
  const files = unzipSync(workbook(sheets));
  for (const [path, from, to] of edits)
    files[path] = strToU8(new TextDecoder().decode(files[path]).replace(from, to));
  return zipSync(files);
}
const relation = (id, kind, path) => [
  RELATIONS,
  '</Rel',
  `<Relationship Id="${id}" Type="a/${kind}" Target="${path}"/></Rel`,
];

it('gives a merged cell to each of its rows, but not a title to each column', async () => {
  const rows = [
    ['Trial'],
    ['plot', 'size'],
    [null, 'x', 'y'],
    ['A', 1, 2],
    [null, 3, 9],
    ['B', 5],
    [null, 7, 4],
  ];
  const merges = ['A1:C1', 'A2:A3', 'B2:C2', 'A4:A5', 'A6:A7', 'B6:C6'].map(
    (range) => `<mergeCell ref="${range}"/>`,
  );
  const bytes = edited({ Data: rows }, [
    SHEET,
    '</worksheet>',
    `<mergeCells>${merges.join('')}</mergeCells></worksheet>`,
  ]);
  expect(await csvOf(await readSheet(bytes))).toBe('plot,x,y\nA,1,2\nA,3,9\nB,5,5\nB,7,4\n');
});

it('refuses an error by its row, as in CSV, and a formula that has no value', async () => {
  const sheets = {
    Data: [
      ['x', 'y'],
      [1, 4],
      [77, 5],
      [3, 6],
    ],
  };
  const sheet = await readSheet(edited(sheets, [SHEET, '><v>77', ' t="e"><f>1/0</f><v>#DIV/0!']));
  expect(() => select(sheet)).toThrow(/row 3 .* "#DIV\/0!"/);
  await expectRejection(
    readSheet(edited(sheets, [SHEET, '<v>77</v>', '<f>A2+1</f><v/>'])),
    /Row 3 .* formula/,
  );
});

it('shows dates, times, durations and padded codes by their formats', async () => {
  const formats =
    '<numFmts><numFmt numFmtId="164" formatCode="[h]:mm"/><numFmt numFmtId="165" formatCode="00000"/><numFmt numFmtId="166" formatCode="[Red]0.0&quot; days&quot;"/></numFmts>';
  const styles = [0, 14, 20, 164, 165, 166].map((id) => `<xf numFmtId="${id}"/>`).join('');
  const bytes = edited(
    {
      Data: [
        ['day', 'time', 'took', 'zip', 'x'],
        [45_322, 481 / 1440, 1.5, 2134, 2.5],
      ],
    },
    [SHEET, /r="([A-E])2"/g, (place, letter) => `${place} s="${letter.charCodeAt(0) - 64}"`],
    ['xl/styles.xml', '', `<styleSheet>${formats}<cellXfs>${styles}</cellXfs></styleSheet>`],
    relation('s', 'styles', 'styles.xml'),
  );
  expect(await csvOf(await readSheet(bytes))).toBe(
    'day,time,took,zip,x\n2024-01-31,08:01:00,36:00:00,02134,2.5\n',
  );
});

it('reads shared text in runs, without its phonetic guides', async () => {
  const bytes = edited(
    {
      Data: [
        ['k', 'x'],
        [99, 1],
      ],
    },
    [SHEET, '><v>99', ' t="s"><v>0'],
    [
      'xl/strings.xml',
      '',
      '<x:sst><x:si><x:r><x:t>東京 &amp;</x:t></x:r><x:r><x:t> &#x1F642;_x0021_</x:t></x:r><x:rPh><x:t>とう</x:t></x:rPh></x:si></x:sst>',
    ],
    relation('t', 'sharedStrings', '/xl/strings.xml'),
  );
  expect((await readSheet(bytes)).field('k').cell(0)).toBe('東京 & 🙂!');
});

it('lists and chooses sheets by any name, and passes over charts', async () => {
  const bytes = edited(
    { 'Data ': [['x'], [1]], data: [['x'], [2]], 'R&amp;D ': [['x'], [3]] },
    ['xl/workbook.xml', '<sheets>', '<sheets><sheet name="Chart" sheetId="9" r:id="c"/>'],
    relation('c', 'chartsheet', 'chartsheets/sheet1.xml'),
  );
  expect(await listSheets(bytes)).toEqual(['Data ', 'data', 'R&D ']);
  expect(await listSheets(strToU8('x\n1\n'))).toEqual([]);
  for (const [sheet, value] of [
    ['Data ', 1],
    ['data', 2],
    ['r&d', 3],
  ])
    expect((await readSheet(bytes, { sheet })).field('x').cell(0)).toBe(value);
});
