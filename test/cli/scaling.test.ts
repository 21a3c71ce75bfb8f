import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, it } from 'vitest';
import { fitDiscretizer, fitKdi, kdiCorrelation } from '../../src/index.ts';
import { scratch } from '../support/cli.ts';
import { expectClose, flat } from '../support/expect.ts';
import { samples } from '../support/samples.ts';

const numbers = {
  x: samples.normal(200).map((value, row) => value + 8 * (row % 2)),
  y: samples.logNormal(200, 2),
};
const table = { name: Array.from(numbers.x, (_, row) => `row ${row}`), ...numbers };

describe('discretize', () => {
  it('bins the numeric columns, and saves a model that does the same', () => {
    const folder = scratch({ 'a.csv': table });
    const { columns, stderr } = folder.run('discretize a.csv --probabilities --model m.json --plot p.svg');
    expect(columns.name).toEqual(table.name);
    expect(flat([columns.x, columns.y])).toEqual(flat(fitDiscretizer(numbers).transform(numbers)));
    expect(columns.x_1.map(Math.round)).toEqual(columns.x);
    expect(stderr).toMatch(/^x +2 +\d/m);
    expect(folder.read('p.svg')).toContain('x: 2 bins');
    expect(folder.run('apply m.json a.csv').columns.x).toEqual(columns.x);
  });
});

describe('correlate', () => {
  it('writes the matrix, and names a constant column', () => {
    const folder = scratch({ 'a.csv': { ...table, column: Array(200).fill(1) } });
    const { columns, stderr } = folder.run('correlate a.csv --alpha 0.5 --plot p.svg');
    expect(columns.column_).toEqual(['x', 'y', 'column']);
    expectClose(columns.x.slice(0, 2), kdiCorrelation(numbers, { alpha: 0.5 }).column('x'), {
      absolute: 1e-12,
    });
    expect(stderr).toMatch(/no correlations: "column"/);
    expect(folder.read('p.svg')).toContain('KDI correlations');
  });

  it('names the strongest pair, and one with few rows in common', () => {
    const rows = Array.from({ length: 40 }, (_, row) => row);
    const [early, late] = [
      rows.map((row) => (row < 22 ? 2 * row : null)),
      rows.map((row) => (row > 19 ? -2 * row : null)),
    ];
    const { stderr } = scratch({ 'a.csv': { all: rows.map((row) => 2 * row), early, late } }).run(
      'correlate a.csv',
    );
    expect(stderr).toMatch(/^Strongest: .*all with early \(1\.00\)/m);
    expect(stderr).toMatch(/in common: "early with late"\.$/m);
  });
});

describe('sql', () => {
  it('goes from a query to a model to a query, through DuckDB', async () => {
    const folder = scratch({ 'a.csv': { ...table, y: Array.from(numbers.y).with(3, null) } });
    const connection = await (await DuckDBInstance.create()).connect();
    await connection.run(`CREATE TABLE t AS FROM '${folder.path('a.csv')}'`);
    const { stdout: summary } = folder.run('sql summary --table t --columns x,y');
    await connection.run(`COPY (${summary}) TO '${folder.path('cells.csv')}'`);
    expect(folder.run('sql fit cells.csv --distribution normal --model m.json --json').json.rows).toBe(200);
    const { stdout: transform } = folder.run('sql transform m.json --schema main --table t');
    const { x } = (await connection.runAndReadAll(transform)).getColumnsObject();
    expectClose(x, fitKdi(numbers.x, { output: 'normal' }).transform(numbers.x), { absolute: 1e-8 });
    connection.closeSync();
  });

  it('keeps names that look like gaps or numbers', async () => {
    const folder = scratch();
    const connection = await (await DuckDBInstance.create()).connect();
    await connection.run('CREATE TABLE t AS SELECT range AS "NA", 2 * range AS "1.50" FROM range(9)');
    const { stdout: summary } = folder.run('sql summary --table t --columns NA,1.50');
    await connection.run(`COPY (${summary}) TO '${folder.path('cells.csv')}'`);
    expect(folder.run('sql fit cells.csv --model m.json --json').json.columns).toEqual(['NA', '1.50']);
    connection.closeSync();
  });

  it('says what a step lacks', () => {
    const folder = scratch();
    expect(folder.fail('sql summary --columns x')).toMatch(/needs --table/);
    expect(folder.fail('sql transform - --table t', '{')).toMatch(/-: .*JSON/);
    expect(folder.fail('sql select')).toMatch(/"summary", "fit" or "transform"/);
  });
});
