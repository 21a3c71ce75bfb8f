import { describe, expect, it } from 'vitest';
import { fitKdi, loadModel, saveModel } from '../index.ts';
import { readSheet, select } from '../io/index.ts';
import { matchColumns, matchTable, specOf } from './input.ts';
import { createRandom } from './random.ts';
import { describeUnseen, unseenCategories } from './unseen.ts';

const TRAINING = [
  'price;area;day;share;smoker;size',
  '4.430;19,8;31/01/2020;10%;yes;10%',
  '900;-999;01/02/2020;20%;no;all',
  '12.000;23,0;02/02/2020;5%;yes;few',
].join('\n');

const sheet = await readSheet(TRAINING, { missing: ['-999'] });
const chosen = select(sheet, { dates: true, text: true });
const model = loadModel(saveModel(fitKdi(chosen.data)));
const columns = specOf({ names: chosen.names, named: true, schema: chosen.schema });
const record = { price: '3.500', area: '-999', day: '03/04/2020', share: '15%', smoker: 'Yes ', size: '10%' };
const fileOf = (records) =>
  readSheet([Object.keys(record), ...records.map(Object.values)].map((cells) => cells.join('\t')).join('\n'));
const rowsOf = (data) => {
  const read = matchColumns(data, columns).columns;
  return Array.from(read[0], (_, row) => read.map((cells) => cells[row]));
};

describe('new rows', () => {
  it('are read as the training rows were, from a record or a file', async () => {
    const expected = [3500, Number.NaN, Date.UTC(2020, 3, 3), 0.15, 'yes', '10%'];
    for (const data of [record, [record], await fileOf([record])]) {
      expect(rowsOf(data)).toEqual([expected]);
      expect(matchTable(data, model.columns).toRows()).toEqual([expected.slice(0, 4)]);
    }
    const typed = { ...record, price: 3500, area: -999, day: new Date('2020-04-03'), share: 0.15 };
    for (const data of [typed, [typed], { ...typed, day: '2020-04-03' }])
      expect(rowsOf(data)).toEqual([expected]);
  });

  it('give the same numbers in batches of any size', async () => {
    const random = createRandom(3);
    const pick = (items) => items[random.index(items.length)];
    const records = Array.from({ length: 24 }, () => ({
      price: pick(['1.250', '640', '2.000,5', 'NA']),
      area: pick(['1,250', '7', '-999', '']),
      day: pick(['01/02/2021', '25/12/2021', '2021-05-06']),
      share: pick(['1%', '0', '2,5%']),
      smoker: pick(['yes', 'NO', 'maybe', '']),
      size: pick(['10%', 'all', '30%']),
    }));
    for (const size of [1, 2, 5, 24]) {
      const batches = records.flatMap((_, row) => (row % size ? [] : [records.slice(row, row + size)]));
      expect((await Promise.all(batches.map(fileOf))).flatMap(rowsOf)).toEqual(rowsOf(records));
    }
  });

  it.each([
    [{ day: 20200403 }, /"day" .*20200403.* holds dates/],
    [{ day: '12/25/2020' }, /"day" .* holds dates/],
    [{ day: '25/12/50' }, /either century/],
    [{ price: '2020-04-03' }, /"price" .* not a number/],
    [{ share: '15' }, /"share" .* in %/],
    [{ area: '15%' }, /"area" .* not in %/],
  ])('are refused by their place if they have %j', async (change, message) => {
    const records = [record, { ...record, ...change }];
    const file = await fileOf(records);
    for (const data of [records, file]) {
      expect(() => rowsOf(data)).toThrow(message);
      expect(() => rowsOf(data)).toThrow(expect.objectContaining({ row: 1 }));
    }
  });

  it('may have the other decimal mark, unless a cell could then be read with both', () => {
    expect(rowsOf({ ...record, area: '19.8' })[0][1]).toBe(19.8);
    expect(() => rowsOf(['3.5', '4.125'].map((price) => ({ ...record, price })))).toThrow(
      /decimals or thousands/,
    );
  });

  it('have their unseen categories named and counted', () => {
    const batch = ['maybe', 'YES', 'maybe', null].map((smoker) => ({ ...record, smoker }));
    const unseen = unseenCategories(batch, columns, unseenCategories(batch[0], columns));
    expect(unseen).toEqual([{ column: 'smoker', value: 'maybe', rows: 3 }]);
    expect(describeUnseen(unseen)[0]).toMatch(/"smoker" .*"maybe" \(3 rows\)/);
  });
});

it('is kept by a model of any data, and not by what the model gives', () => {
  const dated = fitKdi({ at: [new Date(0), new Date('2020-01-01')], x: [1, 2] });
  expect(dated.columns.schema).toEqual([{ type: 'date' }, { type: 'number' }]);
  const scaled = dated.transform({ at: '2020-01-01', x: '2' });
  expect([scaled.toRows(), scaled.schema]).toEqual([[[1, 1]], undefined]);
});

it('lets a model use some of the columns of unnamed rows', () => {
  const rows = Array.from({ length: 20 }, (_, row) => [row, Math.sin(row), Math.cos(row)]);
  const fitted = fitKdi(select(rows).data);
  expect(fitted.transform(rows).names).toEqual(['x2', 'x3']);
});
