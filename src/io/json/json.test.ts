import { describe, expect, it } from 'vitest';
import { csvOf, expectRejection } from '../../../test/support/tables.ts';
import { createRandom } from '../../core/random.ts';
import { readSheet, select, writeSheet } from '../index.ts';

const textOf = async (sheet, format) => new TextDecoder().decode(await writeSheet(sheet, format));

describe("pandas's orients", () => {
  it.each([
    '{"x":{"p7":1.5,"p2":2.5,"p9":4.0},"y":{"p7":3,"p2":1,"p9":2}}',
    '{"p7":{"x":1.5,"y":3},"p2":{"x":2.5,"y":1},"p9":{"x":4.0,"y":2}}',
    '{"columns":["x","y"],"index":["p7","p2","p9"],"data":[[1.5,3],[2.5,1],[4.0,2]]}',
    '{"schema":{"fields":[],"primaryKey":["index"]},"data":[{"index":"p7","x":1.5,"y":3},{"index":"p2","x":2.5,"y":1},{"index":"p9","x":4.0,"y":2}]}',
  ])('keep the index, in its order, and do not measure it: %s', async (text) => {
    for (const stem of ['p', '']) {
      const sheet = await readSheet(text.replaceAll('"p', `"${stem}`).replace(/"r(?=imary)/, '"pr'));
      expect((await csvOf(sheet)).replace(/^index/, '')).toBe(
        `,x,y\n${stem}7,1.5,3\n${stem}2,2.5,1\n${stem}9,4,2\n`,
      );
      expect(select(sheet).names).toEqual(['x', 'y']);
    }
  });

  it('are told apart by the types in a column, or else asked about', async () => {
    expect((await readSheet('{"ann":{"k":"a","x":1.5},"bob":{"k":"b","x":2.5}}')).names.slice(1)).toEqual([
      'k',
      'x',
    ]);
    const text = '{"ann":{"w":0.5,"x":1.5},"bob":{"w":3.5,"x":2.5}}';
    await expectRejection(readSheet(text), /orient: 'columns' or orient: 'index'/);
    expect((await readSheet(text, { orient: 'columns' })).names.slice(1)).toEqual(['ann', 'bob']);
  });
});

describe('records', () => {
  it('pass to JSON as they were typed', async () => {
    const text =
      '{"id":12345678901234567890,"x":1.50,"k":"NA","e":"\\u00e9\\"","tags":[1,{"a":"]"}],"ok":true}\n{"id":-3,"x":null,"k":"","e":7,"tags":{},"ok":false}\n';
    expect(await textOf(await readSheet(text), 'jsonl')).toBe(text);
    expect(await textOf(await readSheet('[{"x":NaN,"y":-Infinity,"z":[1,\n2]}]'), 'jsonl')).toBe(
      '{"x":null,"y":-1e999,"z":[1,2]}\n',
    );
  });

  it('read as JSON.parse reads them, with any keys in any order, across batches', async () => {
    const random = createRandom(3);
    const values = [
      () => random.normal() * 10 ** (random.index(60) - 30),
      () => random.index(9),
      () => ['', 'a,b', '"', 'é\n\\', '🙂}'][random.index(5)],
      () => random.uniform() < 0.5,
      () => null,
    ];
    const keys = [
      'a',
      'é "q"',
      'a much longer key than sixteen bytes',
      'a much longer key than sixteen bits',
      '7',
    ];
    const records = Array.from({ length: 15_000 }, (_, row) => {
      const own = keys.filter(() => row === 0 || random.uniform() < 0.8);
      random.shuffle(own);
      return Object.fromEntries(own.map((key) => [key, values[random.index(5)]()]));
    });
    for (const text of [
      JSON.stringify(records, null, 1),
      records.map((record) => JSON.stringify(record)).join('\r\n'),
    ]) {
      const sheet = await readSheet(text);
      const same = (cell, value = null) =>
        cell === value || (typeof value === 'number' && Number(cell) === value);
      const written = JSON.parse(await textOf(sheet, 'json'));
      for (const key of keys) {
        expect(records.every((record, row) => same(sheet.field(key).cell(row), record[key]))).toBe(true);
        expect(records.every((record, row) => written[row][key] === (record[key] ?? null))).toBe(true);
      }
    }
  });

  it.each([
    ['{"x":1}\n{"x":2}\n{"x":tru}\n', /Line 3 /],
    ['{"x":1}\n{"x":2 3}\n{"x":4}\n', /Line 2 /],
    ['{"x":1}\n[2]\n', /Line 2 /],
    ['[{"x":1},\n{"x":"a}]', /Line 2 .* cut short/],
    ['[{"x":1},{"x":2}', /cut short/],
    [`${'{"x":1}\n'.repeat(200_000)}{"y":1}\n`, /Line 200001 .* key "y"/],
  ])('are refused by the line that is broken: %#', (text, message) =>
    expectRejection(readSheet(text), message),
  );
});
