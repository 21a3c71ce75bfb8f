import { afterAll, describe, expect, it } from 'vitest';
import { fitKdi, fitPipeline, Table } from '../../src/index.ts';
import { summaryFromRows, summarySql, transformSql } from '../../src/sql/index.ts';
import { openDuckDb } from '../support/duckdb.ts';
import { expectRefusal } from '../support/expect.ts';
import { expectSameInSql } from '../support/exported.ts';
import { samples } from '../support/samples.ts';
import { tables, testEngine } from './engine-suite.ts';

const { run, close } = await openDuckDb(tables);
afterAll(close);

describe('DuckDB', () => {
  testEngine('duckdb', run);

  it('takes whole numbers and decimals, from a table in a schema', async () => {
    await run(
      'CREATE SCHEMA s; CREATE TABLE s.t AS SELECT range AS n, (range / 4)::DECIMAL(9, 2) AS d FROM range(5)',
    );
    const model = summaryFromRows(await run(summarySql(['s', 't'], ['n', 'd']))).fit({ alpha: 0 });
    expect((await run(transformSql(model, ['s', 't'])))[1]).toEqual({ n: 0.25, d: 0.25 });
  });

  it('says that a table is empty', async () => {
    await run('CREATE TABLE nothing (x DOUBLE)');
    const rows = await run(summarySql('nothing', ['x']));
    expectRefusal(() => summaryFromRows(rows), 'insufficient-data', /empty/);
  });
});

it('names the step that makes a query too long, and the way that works', () => {
  const columns = Array.from({ length: 150 }, (_, j) => samples.normal(1500, j));
  const model = fitPipeline(new Table(columns), { steps: ['standardize', 'kernel-pca'] });
  expectRefusal(() => transformSql(model, 't'), 'limit-exceeded', /kernel-pca step.*ONNX/);
});

it('refuses what it cannot write safely or briefly', () => {
  expectRefusal(() => summarySql('t', ['$'.concat('{env:HOME}')], { dialect: 'spark' }), 'invalid-option');
  expectRefusal(() => summarySql('t', []), 'invalid-option', /columns/);
  expectRefusal(() => summarySql('t', ['x'], { dialect: 'oracle' }), 'invalid-option', /dialect/);
  expectRefusal(
    () => transformSql(fitKdi(samples.normal(300_000), { alpha: 0 }), 't'),
    'limit-exceeded',
    /kdi step/,
  );
});

it('scales by curves of very many pieces', async () => {
  const longTailed = (j) => samples.normal(200, j).map((z) => Math.exp(3 * z));
  const columns = Object.fromEntries(Array.from({ length: 40 }, (_, j) => [`x${j}`, longTailed(j)]));
  await expectSameInSql(fitKdi(columns), columns);
  const many = { x: samples.normal(9000) };
  await expectSameInSql(fitKdi(many, { alpha: 0 }), many);
});

it.each([1, 2, 3, 4, 7, 8, 9])('finds the piece of each value among %i', (pieces) => {
  const knots = Array.from({ length: pieces + 1 }, (_, i) => i * i);
  const x = [...knots, ...knots.map((knot) => knot - 0.5), 100, null];
  return expectSameInSql(fitKdi({ x: knots }, { alpha: 0 }), { x });
});
