import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import * as arrow from '@uwdata/flechette';
import { describe, expect, it } from 'vitest';
import { createRandom } from '../../src/core/random.ts';
import { CLI, scratch } from '../support/cli.ts';

const duck = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
const query = async (sql) => (await duck.runAndReadAll(sql)).getRowsJson();

/** Values of row `i`, whose hash is `h`. */
const OPAQUE = [
  "'é,\"' || (h % 7)",
  "['NA', '', '001', 'None'][1 + (h % 4)::INT]",
  'unhex(md5(i::VARCHAR))',
  'h % 2 = 0',
  "DATE '1969-12-01' + (h % 99)::INT",
  "TIME '08:05:31.25' + INTERVAL (h % 999) SECOND",
  'make_timestamp_ns(1700000000123456789 + i)',
  "TIMESTAMPTZ '2024-03-31 00:30:00+02' + INTERVAL (i) MINUTE",
  'INTERVAL (h % 40) DAY + INTERVAL 2 MONTH',
  'md5(i::VARCHAR)::UUID',
  "(i::DECIMAL(38,0) + '9007199254740993000000'::DECIMAL(38,0))",
  '[i, NULL, (h % 5)::INT]',
  "{'a': i, 'b': ['x', NULL], 'c': {'d': 1.5::DECIMAL(20,3)}}",
  "MAP {'k': i}",
  "json_object('n', i)",
  "['lo', 'hi'][1 + (h % 2)::INT]::ENUM('lo', 'hi')",
];
const NUMERIC = [
  '(h % 100)::TINYINT',
  '(h % 60000)::USMALLINT',
  '(h % 4000000000)::UINTEGER',
  'h',
  '(h % 999 / 7)::FLOAT',
  "'NaN'::DOUBLE",
  '(h % 9999 / 100)::DECIMAL(9,2)',
];
const OPTIONS = [
  '',
  ', COMPRESSION zstd',
  ', PARQUET_VERSION v2',
  ', COMPRESSION uncompressed, PARQUET_VERSION v2',
  ', COMPRESSION gzip',
  ', COMPRESSION lz4_raw',
];

describe('a random typed table from DuckDB', () => {
  it.each([0, 1, 2, 3, 4, 5])(
    'keeps the type and values of all that passes through, whole or in parts: seed %i',
    async (seed) => {
      const random = createRandom(seed);
      const { path, run } = scratch();
      const values = [...OPAQUE, ...NUMERIC]
        .map((value, j) => ({ value, name: `c${j}`, numeric: j >= OPAQUE.length }))
        .filter(() => random.uniform() < 0.7);
      random.shuffle(values);
      const columns = values.map(
        ({ value, name }) =>
          `CASE WHEN hash(i, '${name}') % 9 >= ${random.index(3)} THEN ${value} END AS ${name}`,
      );
      const [rows, cut] = [3000 + random.index(3000), 1 + random.index(2999)];
      const table = `SELECT (hash(i, 1) % 1000)::INT AS n, ${columns}, nullif(h % 5000, 7) / 8 AS x FROM (SELECT range AS i, hash(range, ${seed}) AS h FROM range(${rows}))`;
      const parts = { 'all.parquet': '', 'a.parquet': `LIMIT ${cut}`, 'b.parquet': `OFFSET ${cut}` };
      for (const [name, part] of Object.entries(parts))
        await query(`COPY (${table} ${part}) TO '${path(name)}' (ROW_GROUP_SIZE 2048${OPTIONS[seed]})`);
      const excluded = values.filter(({ numeric }) => numeric).map(({ name }) => name);

      const { json } = run(`scale all.parquet --exclude ${excluded} -o whole.parquet --model m.json --json`);
      expect(json.columns).toEqual(['n', 'x']);
      run(`scale a.parquet b.parquet --exclude ${excluded} -o parts.parquet`);
      run('apply m.json a.parquet b.parquet -o applied.parquet');
      run('apply m.json all.parquet -o applied.csv');

      const read = (name, what) =>
        Promise.all(['DESCRIBE', ''].map((verb) => query(`${verb} SELECT ${what} FROM '${path(name)}'`)));
      const [given, scaled] = [
        await read('all.parquet', '* EXCLUDE (n, x)'),
        await read('whole.parquet', 'n, x'),
      ];
      for (const name of ['whole.parquet', 'parts.parquet', 'applied.parquet']) {
        expect(JSON.stringify(await read(name, '* EXCLUDE (n, x)')) === JSON.stringify(given), name).toBe(
          true,
        );
        expect(await read(name, 'n, x')).toEqual(scaled);
      }
      // Decoded for another format, flat columns are what DuckDB reads from their text.
      const types = new Map(given[0].map(([name, type]) => [name, type]));
      for (const { name } of values.filter(
        ({ name }) => !/\[|STRUCT|MAP|INTERVAL|DOUBLE/.test(types.get(name)),
      )) {
        const from = `SELECT nullif(${name}::${types.get(name)}::VARCHAR, '') FROM`;
        const text = await query(
          `${from} read_csv('${path('applied.csv')}', all_varchar = true, quote = '"', escape = '"')`,
        );
        expect(text, types.get(name)).toEqual(await query(`${from} '${path('all.parquet')}'`));
      }
    },
  );
});

describe('Parquet', () => {
  it("keeps its metadata and pandas's index, through a command that adds a column", async () => {
    const { path, run } = scratch();
    const entry = (name) => ({ name, field_name: name, pandas_type: 'int64', numpy_type: 'Int64' });
    const pandas = JSON.stringify({ index_columns: ['store'], columns: ['x', 'store'].map(entry) });
    await query(
      `COPY (SELECT (range * 7) % 5 + 50 * (range % 2) AS x, range * range AS store, 'a\\xFF'::BLOB AS b FROM range(60)) TO '${path('a.parquet')}' (KV_METADATA {pandas: '${pandas}', owner: 'us'})`,
    );
    const metadataOf = async (name) =>
      Object.fromEntries(
        await query(`SELECT decode(key), decode(value) FROM parquet_kv_metadata('${path(name)}')`),
      );
    expect(run('scale a.parquet -o b.parquet --json').json.columns).toEqual(['x']);
    const { owner, pandas: updated } = await metadataOf('b.parquet');
    expect([owner, JSON.parse(updated).index_columns]).toEqual(['us', ['store']]);
    // pandas would cast the scaled column back to integers.
    expect(JSON.parse(updated).columns.map((column) => column.numpy_type)).toEqual([
      'object',
      'Int64',
      'object',
    ]);
    run('cluster a.parquet -o c.parquet');
    expect(await query(`SELECT x, store, b FROM '${path('c.parquet')}'`)).toEqual(
      await query(`FROM '${path('a.parquet')}'`),
    );
  });

  it('takes later files of another type only where the values fit', async () => {
    const { path, run, fail } = scratch({ 'text.csv': 'x,k\n4,300\n' });
    for (const type of ['TINYINT', 'INTEGER'])
      await query(
        `COPY (SELECT range / 2 AS x, 5::${type} AS k FROM range(3)) TO '${path(`${type}.parquet`)}'`,
      );
    run('scale INTEGER.parquet --columns x --model m.json -o o.csv');
    run('apply m.json INTEGER.parquet text.csv TINYINT.parquet -o o.parquet');
    expect((await query(`SELECT k FROM '${path('o.parquet')}'`)).flat()).toEqual([5, 5, 5, 300, 5, 5, 5]);
    expect(fail('apply m.json TINYINT.parquet text.csv -o p.parquet')).toMatch(
      /"k" changes its type by line 2 of text.csv/,
    );
  });
});

describe('Arrow', () => {
  const tableOf = (kinds, first) => {
    const each = (make) => kinds.map((_, row) => make(first + row));
    const types = {
      kind: arrow.dictionary(arrow.utf8(), arrow.int8()),
      when: arrow.timestamp(arrow.TimeUnit.MILLISECOND, 'Asia/Tokyo'),
      took: arrow.duration(arrow.TimeUnit.SECOND),
      price: arrow.decimal(30, 2),
      blob: arrow.binary(),
      list: arrow.list(arrow.int16()),
    };
    const columns = {
      x: each((i) => i * i + 0.5),
      kind: kinds,
      when: each((i) => 1e12 + i),
      took: each(BigInt),
      price: each((i) => i),
      blob: each((i) => Uint8Array.of(255, i)),
      list: each((i) => [i, null]),
    };
    return arrow.tableFromArrays(columns, { types, maxBatchRows: 2 });
  };
  const [a, b] = [tableOf(['oak', 'ash', null], 0), tableOf(['elm', 'oak', 'elm'], 3)];
  const passed = (table) => table.select(table.names.slice(1));

  it('keeps its types, and joins the dictionaries of several files', () => {
    const { path, run } = scratch({
      'a.arrow': arrow.tableToIPC(a, { format: 'file' }),
      'b.arrows': arrow.tableToIPC(b, {}),
    });
    run('scale a.arrow b.arrows --target price -o o.arrow');
    const output = arrow.tableFromIPC(new Uint8Array(readFileSync(path('o.arrow'))));
    const typesOf = ({ schema }) =>
      schema.fields.slice(1).map(({ type }) => JSON.stringify({ ...type, id: 0 }));
    expect(typesOf(output)).toEqual(typesOf(arrow.tableFromIPC(arrow.tableToIPC(a, {}))));
    expect(passed(output).toArray()).toEqual([...passed(a).toArray(), ...passed(b).toArray()]);
    expect(run('scale o.arrow --target price').stdout.split('\n')[2]).toMatch(
      /,ash,2001-09-09T01:46:40.001Z,00:00:01,1,\\xFF\\x01,"\[1,null\]"$/,
    );
  });

  it('is read by its footer, since Polars starts a file with no message', () => {
    const bytes = arrow.tableToIPC(a, { format: 'file' });
    const expected = scratch().run('scale -', bytes).stdout;
    expect(scratch().run('scale -', bytes.fill(4, 8, 16)).stdout).toBe(expected);
  });
});

it('text passes through as typed, to text and to JSON', () => {
  const { run } = scratch({ 'a.csv': 'x;y;k\n1;2,50;NA\n2;1,125;None\n' });
  expect(run('scale a.csv --target y').stdout).toBe('x,y,k\n0,"2,50",NA\n1,"1,125",None\n');
  expect(run('scale a.csv --target y --format json').json).toEqual([
    { x: 0, y: 2.5, k: 'NA' },
    { x: 1, y: 1.125, k: 'None' },
  ]);
});

it('names a binary file as such', () => {
  const { fail } = scratch({ 'a.npy': Buffer.from('\x93NUMPY\x01\0v\0', 'latin1') });
  expect(fail('scale a.npy')).toMatch(/a.npy is a binary file/);
});

it.runIf(process.platform === 'linux')('under a limit on addresses, runs or says how to', () => {
  const { path } = scratch({ 'a.csv': 'x\n1\n2\n' });
  const limited = (options) =>
    spawnSync('sh', ['-c', 'ulimit -v 4000000; "$0" "$1" scale "$2"', process.execPath, CLI, path('a.csv')], {
      encoding: 'utf8',
      env: { ...process.env, NODE_OPTIONS: options },
    });
  const { status, stderr } = limited('');
  expect(limited(status === 0 ? '' : /NODE_OPTIONS=(\S+)\./.exec(stderr)[1]).stdout).toBe('x\n0\n1\n');
});

it('writes 3,500 from a file of decimal commas as typed, and says that it then reads otherwise', () => {
  const dir = scratch({ 'a.csv': 'x;kg;n;own\n1,55;3,500;7;1,125\n2,25;4,250;2;2,75\n3,15;9,000;5;3\n' });
  const { stdout, stderr } = dir.run('scale a.csv --columns x');
  expect(stdout).toContain('0,"3,500",7,"1,125"');
  expect(stderr).toContain('Warning: The numbers in "kg" have decimal commas');
  expect(dir.run('scale a.csv --columns x -o b.parquet').stderr).not.toContain('Warning');
  expect(dir.run('scale a.csv --columns x,kg').stderr).not.toContain('Warning');
});
