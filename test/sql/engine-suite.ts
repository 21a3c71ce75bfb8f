import { expect, it } from 'vitest';
import { fitKdi, loadModel, saveModel, toTable } from '../../src/index.ts';
import { summaryFromRows, summarySql, transformSql } from '../../src/sql/index.ts';
import { expectClose, expectRefusal } from '../support/expect.ts';
import { expectRecords } from '../support/exported.ts';
import { newRows, pipelines } from '../support/pipelines.ts';
import { samples } from '../support/samples.ts';

const ROWS = 30_000;
const AWKWARD = `it's "a" \`b\`\\; --`;

const numbers = {
  sorted: samples.sorted(ROWS),
  heavy: samples.cauchy(ROWS),
  time: samples.timestamps(ROWS),
  ties: samples.ties(ROWS),
  [AWKWARD]: Array.from(samples.logNormal(ROWS), (x, row) =>
    row % 50 > 1 ? x : [null, Number.NaN][row % 50],
  ),
  constant: Array(ROWS).fill(7),
  empty: Array(ROWS).fill(null),
};

/** The tables that an engine must hold: `id` numbers the rows. */
export const tables = {
  'the rows': { id: Array.from({ length: ROWS }, (_, row) => row), ...numbers },
  probes: { id: [0, 1, 2, 3], heavy: [-1e9, 0.5, null, 1e9] },
  'new rows': newRows,
  endless: { id: [0, 1], heavy: [1, Infinity] },
};

/** What must hold in every engine. `run` gives a query's rows as records. */
export function testEngine(dialect, run) {
  const names = Object.keys(numbers);
  const inOrder = async (sql) => toTable((await run(sql)).sort((a, b) => a.id - b.id));
  let result;
  const summaryRows = async () => (result ??= await run(summarySql('the rows', names, { dialect })));

  it('fits from its aggregates as the library does from the rows', async () => {
    const summary = loadModel(saveModel(summaryFromRows(await summaryRows())));
    expect(summary.rowCount).toBe(ROWS);
    expect(summary.columns.names).toEqual(names);
    const alphas = [1, 100, { ties: 0 }].map((alpha) => ({ alpha }));
    for (const options of [{ alpha: 0.05, spread: 'sd' }, ...alphas]) {
      const expected = fitKdi(numbers, options).transform(numbers);
      expectClose(summary.fit(options).transform(numbers), expected, { absolute: 1e-8 });
    }
    expect(summary.fit().warnings).toEqual(fitKdi(numbers).warnings);
    expect(summary.fit({ alpha: 0.05 }).warnings[0]).toMatch(/^The spread of .* may differ/);
  });

  it('refuses a result that was cut short or rounded', async () => {
    const rows = await summaryRows();
    expectRefusal(() => summaryFromRows(rows.slice(1)), 'invalid-data', /every row/);
    const rounded = rows.map((row) => ({ ...row, width: Number(row.width.toPrecision(4)) }));
    expectRefusal(() => summaryFromRows(rounded), 'invalid-data', /rounded/);
  });

  it.each([{}, { output: 'normal', alpha: { ties: 0, sorted: Infinity, heavy: 0.2 } }])(
    'scales inside the engine as the model does, with %j',
    async (options) => {
      const model = fitKdi(numbers, options);
      const scaled = await inOrder(transformSql(model, 'the rows', { dialect }));
      expect(scaled.names).toEqual(['id', ...names]);
      expectClose(
        names.map((name) => scaled.column(name)),
        model.transform(numbers),
        { absolute: 1e-9 },
      );
    },
  );

  it('follows the rule for values outside the range', async () => {
    const query = (outside) => {
      const model = fitKdi({ heavy: numbers.heavy }, { outside });
      return [model, inOrder(transformSql(model, 'probes', { dialect }))];
    };
    for (const outside of ['clamp', 'extrapolate']) {
      const [model, scaled] = query(outside);
      expectClose((await scaled).column('heavy'), model.transform(tables.probes), { absolute: 1e-9 });
    }
    await expect(query('error')[1]).rejects.toThrow(/outside the fitted range/);
  });

  it.each(Object.keys(pipelines))('scores %s as the library does', async (name) => {
    const model = pipelines[name]();
    const records = await run(transformSql(model, 'new rows', { dialect }));
    expectRecords(
      records.sort((a, b) => a.id - b.id),
      model,
      newRows,
    );
  });

  it('refuses an infinite value', async () => {
    const rows = await run(summarySql('endless', ['heavy'], { dialect }));
    expectRefusal(() => summaryFromRows(rows), 'invalid-data', /"heavy" has an infinite/);
    await expect(run(transformSql(fitKdi({ heavy: [0, 2] }), 'endless', { dialect }))).rejects.toThrow(
      /infinite/,
    );
  });
}
