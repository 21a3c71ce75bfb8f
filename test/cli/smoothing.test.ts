import { describe, expect, it } from 'vitest';
import { createRandom } from '../../src/core/random.ts';
import { fitDensity, fitSmoother } from '../../src/index.ts';
import { scratch } from '../support/cli.ts';
import { expectClose } from '../support/expect.ts';
import { samples } from '../support/samples.ts';

const area = (x, y) =>
  x.slice(1).reduce((sum, value, i) => sum + ((value - x[i]) * (y[i] + y[i + 1])) / 2, 0);
const x = samples.normal(200);
const y = samples.normal(200, 2).map((noise, row) => x[row] ** 2 + 0.3 * noise);
const site = Array.from(x, (_, row) => (row % 2 ? 'north' : 'south'));
const day = Array.from(x, (_, row) => new Date(Date.UTC(2024, 0, 1 + 4 * row)).toISOString().slice(0, 10));

describe('density', () => {
  it("writes the library's curve, draws it, and saves a model that applies by name", () => {
    const dir = scratch({ 'a.csv': { site, x }, 'b.csv': { other: [7, 7], X: [0, null] } });
    const { columns } = dir.run('density a.csv --model m.json --plot p.svg');
    const model = fitDensity(x);
    expectClose(columns.density, model.pdf(columns.x), { relative: 1e-12 });
    expect(dir.read('p.svg')).toContain('Density of x');
    expectClose(dir.run('apply m.json b.csv').columns.cdf, [model.cdf([0]), null], { relative: 1e-12 });
  });

  it('computes every group on one grid, though one is constant and one has a far outlier', () => {
    const dir = scratch({ 'a.csv': { g: [...site, 'flat', 'flat', 'north'], x: [...x, 0.83, 0.83, 1e6] } });
    const { columns, stderr } = dir.run('density a.csv --by g');
    const of = (name, group) => columns[name].filter((_, row) => columns.g[row] === group);
    for (const group of ['flat', 'north', 'south']) {
      expect(of('x', group)).toEqual(of('x', 'south'));
      expectClose(area(of('x', group), of('density', group)), 1, { absolute: 0.01 });
    }
    expect(stderr).toMatch(/group "flat": Too few different values/);
    expect(Math.max(...of('density', 'flat'))).toBeLessThan(4 * Math.max(...of('density', 'south')));
  });

  it('streams many files to the curves that it gives in memory', () => {
    const [light, heavy] = [samples.normal(8400), samples.cauchy(8400).map((value) => value ** 3)];
    const names = Array.from({ length: 42 }, (_, part) => `${part}.csv`);
    const partOf = (values, part) => values.slice(200 * part, 200 * (part + 1));
    const dir = scratch(
      Object.fromEntries(
        names.map((name, part) => [name, { light: partOf(light, part), heavy: partOf(heavy, part) }]),
      ),
    );
    for (const [name, values] of Object.entries({ light, heavy })) {
      const { columns } = dir.run([
        'density',
        ...names,
        '--columns',
        name,
        '--extent',
        '-2,2',
        '--size',
        '9',
      ]);
      expectClose(columns.density, fitDensity(values).pdf(columns[name]), { relative: 1e-3 });
    }
  });

  it('puts no mass below zero, and reports the zeros as a share', () => {
    const rain = x.map((value, row) => (row % 5 < 3 ? 0 : Math.exp(value)));
    const dir = scratch({ 'a.csv': { rain } });
    const { columns, stderr } = dir.run('density a.csv --plot p.svg');
    expect(columns.rain[0]).toBeGreaterThanOrEqual(0);
    expectClose(area(columns.rain, columns.density), 0.4, { absolute: 0.005 });
    expect(stderr).toMatch(/zeros.*\n.*60%/);
    expect(dir.read('p.svg')).toContain('60% are 0');
  });

  it('draws skewed money with one mode and short ticks, alone and jointly with an area of 1', () => {
    const [budget, gross] = [x, y].map((column) =>
      column.map((value) => Math.round(10 * Math.exp(value) + 1) * 1e6),
    );
    const dir = scratch({ 'a.csv': { budget, gross } });
    const { json } = dir.run('density a.csv --columns budget --plot p.svg --json');
    expect(json.curves[0].modes).toHaveLength(1);
    expect(dir.read('p.svg')).toMatch(/>\de-8<.*>\d+M</s);
    const { columns } = dir.run('density a.csv --joint --plot p.svg');
    const cell = (columns.budget[1] - columns.budget[0]) * (columns.gross[128] - columns.gross[0]);
    expectClose(cell * columns.density.reduce((sum, value) => sum + value), 1, { absolute: 0.01 });
  });

  it('joins the two ends of a period', () => {
    const dir = scratch({ 'a.csv': { wind: x.map((value) => (714 + 20 * value) % 360) } });
    const [{ modes }] = dir.run('density a.csv --period 360 --json').json.curves;
    expectClose(modes, [354], { absolute: 8 });
  });

  it('gives a warning that many columns share once', () => {
    const rounded = x.map(Math.sign);
    const { stderr } = scratch({ 'a.csv': { a: rounded, b: rounded, x } }).run('density a.csv');
    expect(stderr.match(/.*tied/g)).toEqual([expect.stringMatching(/Columns "a", "b"/)]);
  });

  it('gives the joint density of two columns', () => {
    const dir = scratch({ 'a.csv': { x, y } });
    const { columns } = dir.run('density a.csv --joint --size 80 --plot p.svg');
    const cell = (columns.x[1] - columns.x[0]) * (columns.y[80] - columns.y[0]);
    expectClose(cell * columns.density.reduce((sum, value) => sum + value), 1, { absolute: 0.01 });
    expect(dir.read('p.svg')).toContain('Joint density of x and y');
  });

  it("names the file's line for a bad weight, or a value out of bounds", () => {
    const dir = scratch({ 'a.csv': { g: ['a', 'b', 'b'], x: [1, 2, -3], w: [1, -1, 1] } });
    expect(dir.fail('density a.csv --by g --weights w')).toMatch(/"w" on line 3.*negative/);
    expect(dir.fail('density a.csv --by g --columns x --bounds 0,inf')).toMatch(/"x" on line 4.*bounds/);
  });
});

describe('smooth', () => {
  it("writes the library's band, draws it, and saves a model that applies", () => {
    const dir = scratch({ 'a.csv': { x, y } });
    const { columns } = dir.run('smooth a.csv --level 0.9 --model m.json --plot p.svg');
    const model = fitSmoother(x, y);
    expectClose(
      [columns.fit, columns.lower, columns.upper],
      Object.values(model.band(columns.x, { level: 0.9 })),
      { absolute: 1e-12 },
    );
    expect(dir.read('p.svg')).toContain('90% pointwise');
    expectClose(dir.run('apply m.json a.csv').columns.fit, model.predict(x), { absolute: 1e-12 });
  });

  it('takes dates as x, and bandwidths in days', () => {
    const dir = scratch({ 'a.csv': { day, site, x, y } });
    const { json } = dir.run(
      'smooth a.csv --target y --by site --trim --bandwidth 2w --size 3 -o out.csv --json',
    );
    expect(json.curves).toEqual(['north', 'south'].map((group) => ({ group, count: 100, bandwidth: 14 })));
    expect(dir.read('out.csv')).toMatch(/^site,day,fit,lower,upper\nnorth,2024-01-05,/);
  });

  it("puts each row on its own group's curve, past rows that are left out", () => {
    const dir = scratch({
      'a.csv': { g: ['a', 'b', 'a', 'b', 'a'], x: [0, 0, 1, 1, 2], y: [1, 10, null, 20, 5] },
    });
    expectClose(dir.run('smooth a.csv --by g --fitted --bandwidth 5').columns.fit, [1, 10, null, 20, 5], {
      absolute: 1e-9,
    });
  });

  it('gives two classes a logistic curve, with a band inside 0 to 1, along consecutive doses', () => {
    const random = createRandom(3);
    const dose = Array.from({ length: 60 }, (_, row) => row + 1);
    const died = dose.map((each) => (random.uniform() < 1 / (1 + Math.exp((33 - each) / 5)) ? 'yes' : 'no'));
    const { columns, stderr } = scratch({ 'a.csv': { dose, died } }).run('smooth a.csv --target died');
    expect(stderr).toMatch(/probability of "yes"/);
    expect(Math.min(...columns.lower) >= 0 && Math.max(...columns.upper) <= 1).toBe(true);
    expect([columns.upper[0] > 0.002, columns.fit[0] < 0.05, columns.fit.at(-1) > 0.95]).toEqual([
      true,
      true,
      true,
    ]);
  });

  it('asks which columns to use if there are more than two', () => {
    expect(scratch({ 'a.csv': { x, y, z: x } }).fail('smooth a.csv')).toMatch(/"x", "y", "z".*--target/);
  });
});

it('takes the spellings of one word for one group', () => {
  const tree = Array.from({ length: 60 }, (_, row) => (row === 7 ? 'OAK' : ['Oak', 'Ash'][row % 2]));
  const dir = scratch({
    'a.csv': { x: tree.map((_, row) => row), y: tree.map((_, row) => Math.sin(row)), tree },
  });
  for (const command of ['density a.csv --columns y', 'smooth a.csv --columns x --target y']) {
    expect(new Set(dir.run(`${command} --by tree`).columns.tree)).toEqual(new Set(['Ash', 'Oak']));
  }
});
