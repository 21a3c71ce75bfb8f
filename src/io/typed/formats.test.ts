import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../../test/support/cli.ts';
import { csvOf, expectRejection, workbook } from '../../../test/support/tables.ts';
import { KernelkitError } from '../../core/errors.ts';
import { createRandom } from '../../core/random.ts';
import { gunzip } from '../gzip.ts';
import { readBatches, readSheet, toSheet, writeBatches, writeSheet } from '../index.ts';
import { sourceOfPath } from '../node/inputs.ts';
import { collectBatches } from '../read.ts';

const TYPES = `id,x,f,n,u,zip,cat,ok,day,ts,tz,dec,l,s,nul
1152921504606846977,1.5,0.1,1,18446744073709551615,001,é,true,2020-01-02,2023-11-14T22:13:20.123456789,1970-01-01T00:00:01Z,1.1,"[1,2]","{""a"":1}",
2,,0.2,2,1,002,"b,""c""",false,,,1970-01-01T00:00:02Z,2.25,[],"{""a"":2}",
3,3.25,,3,2,,é,,1969-12-31,1969-12-31T23:59:59.999999999,1970-01-01T00:00:03Z,,,,
,10,0.7,4,3,NA,,true,1970-01-01,1970-01-01T00:00:00,1970-01-01T00:00:04Z,3,[3],"{""a"":3}",
`;
const SMALL = 'k,x\na,1.5\nb,\nc,3\n';
const fixture = (name) => readFileSync(`test/fixtures/tables/${name}`);
const piped = (bytes) => collectBatches(readBatches({ chunks: () => [bytes] }));

describe('Parquet and Arrow', () => {
  it.each(['types.parquet', 'types-zstd.parquet', 'types-lz4.feather', 'types-zstd.feather', 'types.arrows'])(
    'read %s, from a file or a pipe, and keep each value through either writer',
    async (name) => {
      const sheet = await readSheet(fixture(name));
      expect(await csvOf(sheet)).toBe(TYPES);
      expect(await csvOf(await piped(fixture(name)))).toBe(TYPES);
      for (const format of ['parquet', 'arrow'])
        expect(await csvOf(await readSheet(await writeSheet(sheet, format)))).toBe(TYPES);
    },
  );

  it.each(['parquet', 'arrow', 'jsonl', 'json'])('write %s in several groups of rows', async (format) => {
    const batches = Array.from({ length: 40 }, (_, i) =>
      toSheet({ x: Float64Array.of(i / 3, i % 7 ? 1 : Number.NaN), k: [`r${i}`, null] }),
    );
    const chunks = [];
    for await (const chunk of writeBatches(batches, format)) chunks.push(chunk);
    const expected = await csvOf(await collectBatches(batches));
    expect(await csvOf(await readSheet(Buffer.concat(chunks)))).toBe(expected);
    expect(await csvOf(await piped(Buffer.concat(chunks)))).toBe(expected);
  });

  it.each(['parquet', 'arrow'])('keep the columns of a %s table without rows', async (format) => {
    expect(await csvOf(await readSheet(await writeSheet({ x: new Float64Array(), k: [] }, format)))).toBe(
      'x,k\n',
    );
  });

  it('write repeated and distinct values, with gaps, as DuckDB and JSON.parse read them', async () => {
    const words = ['None', 'é "q" \\ \u0001\n🙂', '"x', null, 'a,b'];
    const records = Array.from({ length: 3000 }, (_, row) => ({
      word: words[row % 5],
      name: row % 9 ? `n${row}` : null,
      few: row % 11 ? (row % 3) - 1 : null,
      whole: (row - 1500) * 2 ** 30,
      part: row % 7 ? row / 7 : null,
      flag: row % 13 ? row % 2 === 0 : null,
    }));
    const sheet = await readSheet(await writeSheet(await readSheet(JSON.stringify(records)), 'arrow'));
    expect(JSON.parse(new TextDecoder().decode(await writeSheet(sheet, 'json')))).toEqual(records);
    const path = scratch({ 'a.parquet': await writeSheet(sheet, 'parquet') }).path('a.parquet');
    const connection = await (await DuckDBInstance.create()).connect();
    const query = 'SELECT * REPLACE (few::DOUBLE AS few, whole::DOUBLE AS whole) FROM read_parquet($1)';
    expect((await connection.runAndReadAll(query, [path])).getRowObjects()).toEqual(records);
    const typed = await writeSheet(await readSheet(await writeSheet(sheet)), 'jsonl');
    expect(
      new TextDecoder()
        .decode(typed)
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).word),
    ).toEqual(records.map(({ word }) => word));
  });

  it("give a text file's columns the types that DuckDB then sees", async () => {
    const sheet = await readSheet('id,zip,x,class,k\n1,007,1.5,0,a\n2,120,NA,1,NA\n');
    const path = scratch({ 'a.parquet': await writeSheet(sheet, 'parquet') }).path('a.parquet');
    const result = await (await (await DuckDBInstance.create()).connect()).runAndReadAll(
      'FROM read_parquet($1)',
      [path],
    );
    expect(result.getRows()).toEqual([
      [1n, '007', 1.5, 0n, 'a'],
      [2n, '120', null, 1n, 'NA'],
    ]);
  });
});

describe('JSON', () => {
  it.each([
    '[{"k":"a","x":1.5},{"k":"b"},{"x":3,"k":"c"}]',
    '{"k":"a","x":1.5}\r\n\r\n{"k":"b","x":NaN}\r\n{"k":"c","x":"3"}',
    '\ufeff{"k":["a","b","c"],"x":[1.5,null,3]}',
    '{"k":{"0":"a","1":"b","2":"c"},"x":{"0":1.5,"1":null,"2":3}}',
    '{"columns":["k","x"],"index":[0,1,2],"data":[["a",1.5],["b",null],["c",3]]}',
    '{"count":3,"items":[{"k":"a","x":1.5},{"k":"b","x":null},{"k":"c","x":3}]}',
    '[["k","x"],["a",1.5],["b",null],["c",3]]',
  ])('reads %s', async (text) => {
    const sheet = await readSheet(text);
    expect(sheet.field('k').texts()).toEqual(['a', 'b', 'c']);
    expect([...sheet.field('x').numbers()]).toEqual([1.5, Number.NaN, 3]);
  });

  it('keeps columns in their order, though their names are numbers', async () => {
    const record = '{"k":"a","2025":1,"2024":2}';
    for (const text of [`[${record}]`, `${record}\n${record}`])
      expect((await readSheet(text)).names).toEqual(['k', '2025', '2024']);
  });

  it('keeps every digit of a long identifier', async () => {
    expect(await csvOf(await readSheet('[{"key": 1234567890123456789, "x": 0.12345678901234568}]'))).toBe(
      'key,x\n1234567890123456789,0.12345678901234568\n',
    );
  });

  it('names the line that is broken', () =>
    expectRejection(readSheet('{"x":1}\n{"x":2}\n{"x":'), /Line 3 .* cut short/));
});

describe('xlsx', () => {
  const rows = [
    ['Survey'],
    [],
    [null, 'k', 'x'],
    [null, 'a', 1.5],
    [null, 'b', null],
    [null, 'c', 3],
    [null, 'Total', 4.5],
  ];

  it('finds the table on its sheet', async () => {
    expect(await csvOf(await readSheet(workbook({ Data: rows, Empty: [] })))).toBe(SMALL);
  });

  it('asks which of several sheets, unless only one has numbers', async () => {
    expect(await csvOf(await readSheet(workbook({ Notes: [['Read me']], Data: rows })))).toBe(SMALL);
    const bytes = workbook({ Notes: [['n'], [3]], Data: rows });
    await expectRejection(readSheet(bytes), /several sheets.*"Notes", "Data".*sheet/);
    expect(await csvOf(await readSheet(bytes, { sheet: 'data' }))).toBe(SMALL);
  });
});

it('gzip may hold any format', async () => {
  expect(await csvOf(await readSheet(gzipSync(SMALL)))).toBe(SMALL);
  expect(await csvOf(await readSheet(gzipSync(fixture('types.parquet'))))).toBe(TYPES);
});

it('gzip that grows as no table does is refused', async () => {
  const member = gzipSync(new Uint8Array(2 ** 24).fill(32));
  const path = scratch({ 'a.gz': Buffer.concat(Array(200).fill(member)) }).path('a.gz');
  const drained = async () => {
    for await (const _ of gunzip(sourceOfPath(path), 'a.gz'));
  };
  await expectRejection(drained(), /too many times its size/);
});

it('a file that is cut short is refused', async () => {
  const files = [
    gzipSync(TYPES),
    fixture('types.parquet'),
    fixture('types-lz4.feather'),
    fixture('types.arrows'),
    workbook({ A: [['x'], [1]] }),
  ];
  for (const bytes of files) {
    for (const length of [bytes.length >> 1, bytes.length - 11])
      await expectRejection(readSheet(bytes.subarray(0, length)), /cut short/);
  }
});

it('Parquet with a bit changed is read or clearly refused', async () => {
  const random = createRandom(4);
  let refused = 0;
  for (let trial = 0; trial < 300; trial++) {
    const bytes = new Uint8Array(fixture('types.parquet'));
    bytes[random.index(bytes.length)] ^= 1 << random.index(8);
    try {
      const sheet = await readSheet(bytes);
      for (const format of ['csv', 'arrow']) await writeSheet(sheet, format);
    } catch (error) {
      expect(error, `${trial}: ${error.stack}`).toBeInstanceOf(KernelkitError);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(10);
});

it('Arrow with a length made huge is read or clearly refused, at once', async () => {
  const whole = fixture('types.arrows');
  let refused = 0;
  // The highest byte of each 32-bit word.
  for (let at = 3; at < whole.length; at += 4) {
    const bytes = new Uint8Array(whole);
    bytes[at] ^= 16;
    try {
      await writeSheet(await readSheet(bytes));
    } catch (error) {
      expect(error, `${at}: ${error.stack}`).toBeInstanceOf(KernelkitError);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(100);
});
