// What classify and regress make of whole tables: gaps, dates, counters, time order and unusable targets.
import { describe, expect, it } from 'vitest';
import { expectClose, expectRefusal } from '../../../test/support/expect.ts';
import { samples } from '../../../test/support/samples.ts';
import {
  classify,
  createApplier,
  fitPipeline,
  loadModel,
  optionsOf,
  regress,
  saveModel,
} from '../../index.ts';

const ROWS = 240;
const [a, b, c, noise] = [1, 2, 3, 4].map((seed) => samples.normal(ROWS, seed));
const each = (cell, length = ROWS) => Array.from({ length }, (_, row) => cell(row));
const iso = (day) => new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10);
const walk = (steps) =>
  steps.map(
    (
      (sum) => (step) =>
        (sum += step)
    )(0),
  );
const decided = ({ decisions }, name) => decisions.find(({ option }) => option === name)?.value;
const LINEAR = { method: 'least-squares' };

describe('every row', () => {
  const income = each((row) => (row % 5 ? a[row] : null));
  const risk = each((row) => (row % 5 ? a[row] : 10) + 0.01 * noise[row]);

  it('is used and predicted, and a gap may be what predicts', () => {
    const { rows, model, output, validation } = regress(
      { income, b, risk: risk.with(7, null) },
      'risk',
      LINEAR,
    );
    expect(rows).toHaveLength(ROWS - 1);
    expect(validation.scores.rmse).toBeLessThan(0.02);
    expectClose(output.field('predicted').numbers(), risk, { absolute: 0.05 });
    expectClose(model.predict({ income: null, b: null }), [10], { absolute: 0.05 });
  });

  it('that has a gap is left out with impute: false', () => {
    const { rows, output } = regress({ income, risk }, 'risk', { ...LINEAR, impute: false });
    expect(rows).toHaveLength(0.8 * ROWS);
    expect(output.field('predicted').missingCount).toBe(0.2 * ROWS);
  });

  it('of weight 0 is predicted, but not trained on', () => {
    const weights = each((row) => +(row < 12));
    const { rows, output } = regress(
      { a },
      a.map((x, row) => (row < 12 ? 2 * x : 50)),
      { ...LINEAR, weights },
    );
    expect(rows).toHaveLength(12);
    expectClose(
      output.field('predicted').numbers(),
      a.map((x) => 2 * x),
      { absolute: 1e-9 },
    );
  });

  it('of weight 0 is counted as such, and too many are refused', () => {
    const fit = (kept) =>
      regress({ a, b, w: each((row) => +(row < kept)) }, 'b', { ...LINEAR, weights: 'w' });
    expect(fit(200).notes).toEqual(['Left out 40 of 240 rows, for a weight of 0 or a missing value.']);
    expectRefusal(() => fit(3), 'insufficient-data', /237 of 240 rows, for a weight of 0.*too few/);
  });

  it('tells a missing category from one that is new', () => {
    const job = each((row) => ['fixed', 'freelance', null][row % 3]);
    const { model } = regress(
      { job, a },
      each((row) => [0, 0, 9][row % 3] + a[row]),
      LINEAR,
    );
    const [missing, unseen] = model.predict({ job: [null, 'retired'], a: [0, 0] });
    expect(missing).toBeCloseTo(9, 6);
    expect(unseen).toBeLessThan(5);
  });
});

it('takes a trend, the weekday and the season from a date, and reads it as text in new rows', () => {
  const law = (day) => day / 100 + 3 * +(day % 7 === 3) + Math.sin((2 * Math.PI * day) / 365.2425);
  const days = each((row) => 3 * row);
  const { model } = regress(
    { date: days.map(iso) },
    days.map((day, row) => law(day) + 0.01 * noise[row]),
    LINEAR,
  );
  const later = [801, 802, 900];
  expectClose(loadModel(saveModel(model)).predict({ date: later.map(iso) }), later.map(law), {
    absolute: 0.02,
  });
});

it('gives monthly dates no weekday', () => {
  const month = each((row) => new Date(Date.UTC(2000, row, 1)));
  const model = fitPipeline({ month }, { steps: ['dates'] });
  expect(model.transform({ month }).names).toEqual(['month', 'month season sine', 'month season cosine']);
});

describe('a column that counts the rows', () => {
  const weight = each((row) => row + 1);
  it('is no predictor under any name, unless it is asked for', () => {
    expect(regress({ weight, a, b }, 'b', LINEAR).model.columns.names).toEqual(['a']);
    for (const asked of [{ columns: ['weight', 'a'] }, { types: { weight: 'number' } }])
      expect(regress({ weight, a, b }, 'b', { ...LINEAR, ...asked }).model.columns.names).toEqual([
        'weight',
        'a',
      ]);
  });

  it('is asked about if it is the only one', () => {
    expectRefusal(
      () => regress({ weight, b }, 'b'),
      'insufficient-data',
      /"weight", counts the rows.*columns/,
    );
  });
});

describe('folds', () => {
  const walks = { a: walk(a), b: walk(b), c: walk(c), y: walk(noise) };
  const isContiguous = ({ validation }) => validation.fold.every((k, row, all) => k >= (all[row - 1] ?? 0));

  it('follow the rows of independent random walks, which then show no skill', () => {
    const result = regress(walks, 'y', { method: 'kernel-ridge' });
    const shuffled = regress(walks, 'y', { method: 'kernel-ridge', time: 'none' });
    expect([decided(result, 'time'), isContiguous(result)]).toEqual(['rows', true]);
    expect(result.validation.scores.rmse).toBeGreaterThan(2 * shuffled.validation.scores.rmse);
    expect(result.contenders.map(({ name }) => name)).toContain('last value');
    expect(result.warnings.join()).toMatch(/no skill|has a lower RMSE/);
  });

  it('follow a date, in whatever order the rows come', () => {
    const order = each((row) => (row * 77) % ROWS);
    const table = { day: order.map(iso), a: order.map((row) => a[row]), y: order.map((row) => walks.y[row]) };
    const result = regress(table, 'y', LINEAR);
    expect(decided(result, 'time')).toBe('day');
    expect([...result.validation.fold]).toEqual(order.map((day) => Math.floor((5 * day) / ROWS)));
  });

  it('follow a column that is named, which may count the rows', () => {
    const result = regress({ step: each((row) => row), a, b }, 'b', { ...LINEAR, time: 'step' });
    expect([isContiguous(result), result.model.columns.names]).toEqual([true, ['a']]);
  });

  const sorted = a.slice().sort();
  const grid = each((row) => row / 40);
  it.each([
    ['dates with independent errors', { day: each(iso), a, y: each((row) => a[row] + noise[row]) }],
    [
      'a table sorted by its target',
      { x: each((row) => sorted[row] + 0.1 * b[row]), y: sorted.map(Math.exp) },
    ],
    ['a noisy curve along a grid', { x: grid, y: grid.map((x, row) => Math.sin(x) + 0.2 * noise[row]) }],
    ['an exact curve along a grid', { x: grid, y: grid.map(Math.sin) }],
  ])('stay shuffled for %s', (_, table) => {
    expect(decided(regress(table, 'y', LINEAR), 'time')).toBe('none');
  });

  it('hold the mean out too', () => {
    const site = each((row) => row % 5);
    const { contenders } = regress({ site, a, y: site.map((k) => 10 * k) }, 'y', {
      ...LINEAR,
      group: 'site',
    });
    expect(contenders.at(-1).scores.rSquared).toBeCloseTo(1 - (5 / 4) ** 2, 10);
  });
});

it.each([
  ['is constant', each(() => 4), 'insufficient-data', /"y" is 4 in every row/],
  [
    'is nearly empty',
    each((row) => (row < 3 ? a[row] : null)),
    'insufficient-data',
    /"y" has a value in only 3 of 240/,
  ],
  ['numbers the rows', each((row) => row + 1), 'invalid-data', /"y" only numbers the rows/],
  ['names the rows', each((row) => `plot ${row}`), 'invalid-data', /"y" .*(holds text|identifier)/],
])('names a target that %s', (_, y, code, message) => {
  for (const analysis of [classify, regress]) expectRefusal(() => analysis({ a, y }, 'y'), code, message);
});

it('refuses at once a column too small to rescale', () => {
  const table = { tiny: a.map((x) => x * 1e-320), b, g: each((row) => 'pq'[row % 2]) };
  expectRefusal(() => classify(table, 'g'), 'out-of-range', /"tiny"/);
});

it('names a faulty row as the table numbers it, past rows that have no target', () => {
  const parts = { p: a.map(Math.exp), q: b.map(Math.exp).with(9, -1) };
  const y = each((row) => (row < 4 ? null : c[row]));
  expect(expectRefusal(() => regress(parts, y, { geometry: 'clr' }), 'invalid-data', /row 10/).row).toBe(9);
});

it('does not take columns of small codes, mostly 0, for a composition', () => {
  const codes = Object.fromEntries(
    each(
      (j) => [`sign${j}`, each((row) => ((row * (j + 3)) % 29 < 9 ? 1 + (row % (j < 3 ? 6 : 2)) : 0))],
      24,
    ),
  );
  const { decisions } = regress(codes, a, LINEAR);
  expect(decisions.find(({ option }) => option === 'geometry').reason).toBe('The default.');
});

describe('the default', () => {
  const shop = each((row) => ['north', 'south', 'east'][row % 3]);
  const table = { shop, a, b, y: each((row) => Math.abs(a[row]) + 3 * (row % 3) + 0.1 * noise[row]) };
  const result = regress(table, 'y');

  it('is a blend, whose members are scored', () => {
    const [first, ...others] = result.contenders;
    expect([result.method, first.name, others.at(-1).name]).toEqual(['auto', 'blend', 'mean']);
    expect(others.reduce((sum, { weight = 0 }) => sum + weight, 0)).toBeCloseTo(1, 10);
    expect(first.scores.rmse).toBeLessThan(0.2);
  });

  it('ranks the input columns, a text column counting once', () => {
    expect(result.importance.map(({ column }) => column)).toEqual(['shop', 'a', 'b']);
    // Two draws of the shop's effect differ by √2 of its deviation, which is √6.
    expect(Math.abs(result.importance[0].value - Math.sqrt(12))).toBeLessThan(0.5);
    expect(Math.abs(result.importance[2].value)).toBeLessThan(0.03);
  });

  it('is repeated by its decisions, and by the target as values', () => {
    const { y, ...predictors } = table;
    for (const again of [regress(table, 'y', optionsOf(result.decisions)), regress(predictors, y)]) {
      expect(saveModel(again.model)).toBe(saveModel(result.model));
      expect(again.contenders).toEqual(result.contenders);
    }
  });

  it('gives way to a method whose option is given', () => {
    expect(regress(table, 'y', { terms: 1, validate: false }).method).toBe('pursuit');
  });
});

it.each(['none', 'rows'])('gives the same scores whether or not a column is called %s', (name) => {
  const y = each((row) => a[row] + b[row] + noise[row]);
  const [plain, renamed] = ['b', name].map((key) => regress({ a, [key]: b }, y, LINEAR));
  expect(renamed.validation.scores).toEqual(plain.validation.scores);
  const again = regress({ a, [name]: b }, y, optionsOf(renamed.decisions));
  expect(again.validation.scores).toEqual(plain.validation.scores);
});

it('predicts every row of a table whose only predictors are categories with gaps', () => {
  const site = each((row) => [null, 'north', 'south'][row % 3]);
  const y = each((row) => (row === 7 ? null : (row % 3) + 0.01 * noise[row]));
  const { model, output } = regress({ site, y }, 'y', LINEAR);
  for (const sheet of [output, createApplier(model).apply({ site })])
    expectClose(
      sheet.field('predicted').numbers(),
      each((row) => row % 3),
      { absolute: 0.01 },
    );
});

it('is not stopped by an excluded column of dates that can be read in two ways', () => {
  const day = each((row) => `0${1 + (row % 9)}/0${1 + (row % 7)}/2020`);
  const y = each((row) => a[row] + noise[row]);
  expect(regress({ a, day }, y, { ...LINEAR, exclude: ['day'] }).rows.length).toBe(ROWS);
});
