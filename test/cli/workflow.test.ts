import { expect, it } from 'vitest';
import { fitPipeline, regress, saveModel } from '../../src/index.ts';
import { scratch } from '../support/cli.ts';
import { expectClose } from '../support/expect.ts';
import { samples } from '../support/samples.ts';

const [a, b] = [1, 2].map((seed) => Array.from(samples.normal(60, seed)));
const site = a.map((_, row) => ['north', 'south', 'east'][row % 3]);
const name = a.map((_, row) => `plot ${row}`);
const y = a.map((x, row) => 2 * x - b[row] + (row % 3));
const kind = a.map((x) => (x > 0 ? 'high' : 'low'));

it('classifies held-out rows, predicts those without a label, and applies the saved model', () => {
  const dir = scratch({ 'a.csv': { name, a, b: b.with(2, null), site, kind: kind.with(5, null) } });
  const { columns, stderr } = dir.run('classify a.csv --target kind --model m.json --plot p.svg --folds 3');
  expect(columns.name).toEqual(name);
  expect(columns.predicted[2]).toBe(kind[2]);
  expect(columns.predicted.filter((label, row) => label === kind[row]).length).toBeGreaterThan(50);
  expect(stderr).toMatch(
    /Not used.*"name".*Left out 1 of 60.*\nblend +[01]\.\d+ ± .*commonest class.*shuffled: a /s,
  );
  expect(dir.read('p.svg')).toMatch(/Rows by class.*Effect of a/s);
  const applied = dir.run('apply m.json a.csv').columns;
  expect(applied.probability_high[5]).toBe(columns.probability_high[5]);
  expect(applied.probability_high[6]).not.toBe(columns.probability_high[6]);
});

it('regresses on category codes, and matches them and their letter case in new rows', () => {
  const code = a.map((_, row) => [7, 1, 4][row % 3]);
  const dir = scratch({
    'a.csv': { a, b, code, site, y },
    'new.csv': 'SITE,a,b,code\nSouth,1,0,1.0\nwest,0,0,7\n',
  });
  const { json } = dir.run(
    'regress a.csv --target y --method least-squares --categories code --model m.json --plot p.svg --json',
  );
  expect(json.scores.rmse).toBeLessThan(1e-6);
  const { columns, stderr } = dir.run('apply m.json new.csv');
  expectClose(columns.predicted[0], 3, { absolute: 1e-6 });
  expect(stderr).toMatch(/Warning: .*"site".*"west" \(1 row\)/);
});

it('takes spellings of a word as one class, but keeps genotypes apart', () => {
  const genotype = a.map((_, row) => ['AA', 'Aa', 'aa'][row % 3]);
  const typed = kind.map((label, row) => (row % 9 ? label : `${label.toUpperCase()}.`));
  const dir = scratch({ 'a.csv': { a, genotype, kind: typed } });
  const { json } = dir.run('classify a.csv --target kind --method discriminant --json');
  expect(json.classes).toEqual(['high', 'low']);
  expect(json.warnings).toEqual([expect.stringMatching(/"genotype".*kept apart/)]);
});

it('keeps groups whole, so that remembering a subject earns nothing', () => {
  const subject = a.map((_, row) => row % 20);
  const dir = scratch({
    'a.csv': {
      subject,
      a: subject.map((s, row) => a[s] + 1e-4 * b[row]),
      b: subject.map((s) => b[s]),
      kind: subject.map((s) => s % 2),
    },
  });
  const accuracy = (flags) =>
    dir.run(`classify a.csv --target kind --columns a,b --method svm --cost 1000000 --json${flags}`).json
      .scores.accuracy;
  expect(accuracy(' --group none')).toBeGreaterThan(0.9);
  expect(accuracy(' --group subject')).toBeLessThan(0.75);
  expect(accuracy('')).toBe(accuracy(' --group subject'));
});

it('groups by a column within which the target never varies, or warns if it must predict', () => {
  const station = a.map((_, row) => row % 20);
  const dir = scratch({ 'a.csv': { station, a, kind: station.map((s) => s % 2) } });
  const run = (flags) => dir.run(`classify a.csv --target kind --method discriminant --json${flags}`).json;
  expect(run('')).toMatchObject({ group: 'station', columns: ['a'] });
  expect(run(' --columns station,a').warnings.join()).toMatch(/--group station/);
});

it('predicts from a few codes and from a depth of litter, and takes a sparse count for no subject', () => {
  const status_code = a.map((_, row) => [200, 500, 404][row % 3]);
  const litter = a.map((_, row) => row % 10);
  const dir = scratch({
    'a.csv': { status_code, litter, y: litter.map((depth, row) => depth + (row % 3)) },
    'b.csv': { a, count: a.map((x, row) => (x > 0 ? 1 + (row % 12) : 0)), kind },
  });
  const { json } = dir.run(
    'regress a.csv --target y --method least-squares --categories status_code --model m.json --json',
  );
  expect(json.columns).toEqual(['status_code', 'litter']);
  expectClose(dir.run('apply m.json a.csv').columns.predicted.slice(0, 3), [0, 2, 4], { absolute: 1e-6 });
  expect(dir.run('classify b.csv --target kind --method discriminant').stderr).not.toMatch(/never varies/);
});

it('fills gaps, and flags rows beyond the training range', () => {
  const dir = scratch({
    'a.csv': { a, b: b.map((value, row) => (row % 4 ? null : value)), y },
    'new.csv': { a: [0, 50], b: [null, 0] },
  });
  expect(dir.run('regress a.csv --target y --terms 1 --no-validate --model m.json --json').json.rows).toBe(
    60,
  );
  expect(dir.run('apply m.json new.csv').columns.outside).toEqual([0, 1]);
});

it('saves intervals, and gives the numbers that the library does', () => {
  const day = a.map((_, row) => `2024-0${1 + (row % 9)}-${10 + Math.floor(row / 9)}`);
  const table = { day, a, b: b.with(3, null), site, y: y.map((value, row) => value + b[59 - row]) };
  const dir = scratch({ 'a.csv': table });
  const { json } = dir.run('regress a.csv --target y --model m.json --json');
  const { model, importance, contenders } = regress(table, 'y');
  expect([json.importance, json.scores]).toEqual([importance, contenders[0].scores]);
  const { lower, upper } = dir.run('apply m.json a.csv --level 0.8').columns;
  const bounds = model.predictInterval(table, { level: 0.8 });
  expect([lower, upper]).toEqual([[...bounds.lower], [...bounds.upper]]);
});

it('applies a saved threshold, after a fit with a column of weights', () => {
  const w = a.map((_, row) => 1 + (row % 2));
  const dir = scratch({ 'a.csv': { b, w, y, kind } });
  const flags = '--method discriminant --weights w --positive low --threshold 0.1 --model m.json --json';
  expect(dir.run(`classify a.csv --target kind ${flags}`).json).toMatchObject({
    columns: ['b', 'y'],
    positive: 'low',
  });
  const { predicted, probability_low } = dir.run('apply m.json a.csv').columns;
  expect(predicted).toEqual(probability_low.map((p) => (p >= 0.1 ? 'low' : 'high')));
});

it('applies a pipeline of transforms, and undoes it', () => {
  const model = fitPipeline({ a, b }, { steps: ['kdi', 'standardize'] });
  const dir = scratch({ 'm.json': saveModel(model), 'a.csv': { name, a, b } });
  const forward = dir.run('apply m.json a.csv');
  expect(forward.columns.a).toEqual([...model.transform({ a, b }).column('a')]);
  expectClose(dir.run('apply m.json - --inverse', forward.stdout).columns.b, b, { absolute: 1e-9 });
});

it.each([
  ['classify a.csv', /--target.*"kind"/],
  ['regress a.csv --target kind', /use classify/],
  ['classify a.csv --target kind --method discriminant --cost 3', /--cost does not apply.*--method svm/],
  ['classify a.csv --target kind --threads 0', /--threads must be/],
])('explains %s', (args, message) => {
  expect(scratch({ 'a.csv': { a, y, kind } }).fail(args)).toMatch(message);
});
