import { describe, expect, it } from 'vitest';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import { optionsOf } from '../core/decisions.ts';
import { saveModel } from '../index.ts';
import { scan } from '../schema/scan.ts';
import { toSheet } from '../schema/sheet.ts';
import { correlate } from './correlate.ts';
import { density, densityScan, densitySelection } from './density.ts';
import { discretize } from './discretize.ts';
import { jointDensity } from './joint-density.ts';
import { smooth } from './smooth.ts';

const x = samples.normal(240);
const table = {
  site: Array.from(x, (_, row) => ['north', 'south'][row % 2]),
  day: Array.from(x, (_, row) => new Date(Date.UTC(2024, 0, 1 + 3 * row)).toISOString().slice(0, 10)),
  x,
  cost: samples.logNormal(240, 2).map((value, row) => (row % 4 ? value : 0)),
  died: x.map((value, row) => Number(value > Math.sin(row))),
};
const saved = ({ curves }) => curves.map(({ model }) => saveModel(model));

describe('the decisions, passed back, repeat', () => {
  it.each([
    {},
    { columns: ['cost'] },
    { columns: ['cost', 'x'], by: 'site' },
    { columns: ['day'], bandwidth: '2w' },
  ])('a density with %o', (options) => {
    const first = density(table, options);
    expect(saved(density(table, JSON.parse(JSON.stringify(optionsOf(first.decisions)))))).toEqual(
      saved(first),
    );
  });

  it('a joint density, a curve and bins', () => {
    const joint = jointDensity(table, { columns: ['x', 'cost'] });
    expect(jointDensity(table, optionsOf(joint.decisions)).grid).toEqual(joint.grid);
    const curve = smooth(table, 'died', { columns: ['x'], by: table.site });
    expect(optionsOf(curve.decisions)).toMatchObject({ family: 'binomial', bandwidth: 'corrected-cv' });
    expect(saved(smooth(table, 'died', optionsOf(curve.decisions)))).toEqual(saved(curve));
    const bins = discretize(table);
    expect(saveModel(discretize(table, optionsOf(bins.decisions)).model)).toBe(saveModel(bins.model));
  });
});

it('takes a lone column of dates as x, and reads new dates as the table did', () => {
  const [{ model, axis }] = smooth(table, 'x').curves;
  expect(axis.name).toBe('day');
  expect(model.predict({ day: ['2024-03-01'] })).toEqual(
    model.predict(Float64Array.of(Date.UTC(2024, 2, 1))),
  );
  expectRefusal(() => smooth(table), 'invalid-option', /two columns/);
});

describe('a table in batches', () => {
  const streamed = async (values, options) => {
    const batches = () =>
      Array.from({ length: 50 }, (_, k) => toSheet({ v: values.subarray(3000 * k, 3000 * (k + 1)) }));
    return densityScan(await scan(batches, densitySelection(options)), options);
  };

  it.each([
    ['normal', samples.normal(150_000)],
    ['sorted', samples.normal(150_000).sort()],
    ['log-normal', samples.logNormal(150_000).map((value, row) => (row % 3 ? value : 0))],
    ['Cauchy', samples.cauchy(150_000)],
    ['timestamp', samples.timestamps(150_000)],
  ])('has the density of its %s values, from a summary of bounded size', async (_, values) => {
    const [{ model }] = (await streamed(values, {})).curves;
    const [{ model: whole }] = density({ v: values }).curves;
    expect(model.toState().values.length).toBeLessThanOrEqual(20_000);
    expect(model.warp).toBe(whole.warp);
    const at = whole.quantile([0.4, 0.5, 0.7, 0.9]);
    expectClose([model.pdf(at), model.zeroShare], [whole.pdf(at), whole.zeroShare], { relative: 0.01 });
  });

  it('is held whole if a bandwidth is finer than the summary', async () => {
    const values = samples.normal(150_000);
    const [{ model }] = (await streamed(values, { bandwidth: 1e-3 })).curves;
    expect(model.toState().values).toEqual(values);
  });
});

it('warns of groups that differ only in letter case, however the table is read', async () => {
  const genes = { gene: Array.from(x, (_, row) => (row % 2 ? 'Sod1' : 'SOD1')), x };
  const options = { by: 'gene' };
  const { warnings } = density(genes, options);
  expect(warnings).toEqual([expect.stringContaining('"SOD1", "Sod1"')]);
  for (const count of [1, 50]) {
    const input = await scan(() => Array(count).fill(toSheet(genes)), densitySelection(options));
    expect((await densityScan(input, options)).warnings).toContain(warnings[0]);
  }
});

it('pairs a lone measurement with a column of consecutive years', () => {
  const series = { year: x.map((_, row) => 1780 + row), x };
  expect(jointDensity(series).table.names).toEqual(['year', 'x', 'density']);
  expect(correlate(series).correlations.names).toEqual(['year', 'x']);
});
