import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { scratch } from '../../test/support/cli.ts';
import { expectRefusal } from '../../test/support/expect.ts';
import { expectSameInOnnx, expectSameInSql } from '../../test/support/exported.ts';
import { runOnnx } from '../../test/support/onnx.ts';
import { newRows, pipelines } from '../../test/support/pipelines.ts';
import { samples } from '../../test/support/samples.ts';
import { fitComposition, fitKdi, fitKernelRidge, onSphere, saveModel } from '../index.ts';
import { toOnnx } from './index.ts';

it.each(Object.keys(pipelines))('scores %s as the library does', (name) =>
  expectSameInOnnx(pipelines[name](), newRows),
);

it('takes the level of its intervals, and refuses one where there are none', async () => {
  await expectSameInOnnx(pipelines['a transformed target'](), newRows, { level: 0.5 });
  expectRefusal(() => toOnnx(fitKdi([1, 2, 3]), { level: 0.5 }), 'invalid-model', /intervals/);
});

it.each([{ alpha: 0 }, { alpha: 0.002, output: 'normal' }, { spread: 'robust', outside: 'extrapolate' }])(
  'has every form of KDI curve, with %j',
  async (options) => {
    const data = {
      heavy: samples.cauchy(200),
      ties: samples.ties(200),
      time: samples.timestamps(200),
      one: Array(200).fill(3),
    };
    const moved = { ...data, heavy: Array.from(data.heavy, (x, row) => (row % 7 ? 1.3 * x : null)) };
    await expectSameInOnnx(fitKdi(data, options), moved);
  },
);

const positive = (seed) => samples.normal(40, seed).map(Math.exp);
const parts = { a: positive(1), b: positive(2).map(Math.floor), c: positive(3) };

it.each([
  'laplacian',
  'polynomial',
  'linear',
  onSphere('geodesic', { power: 0.25 }),
  onSphere('von-mises-fisher'),
])('has the kernel %j, at its own training rows too', async (kernel) => {
  const model = fitKernelRidge(parts, samples.normal(40), { kernel, penalty: 0.01 });
  await expectSameInOnnx(model, parts);
  await expectSameInSql(model, parts);
});

it.each(['multiplicative', 'pseudocount'])('replaces zeros by the method %s', (zeros) =>
  expectSameInOnnx(fitComposition(parts, { map: 'clr', zeros }), parts),
);

it('gives no result for a row that the library refuses', async () => {
  const model = pipelines['the default classifier']();
  const { predicted, probabilities } = await runOnnx(toOnnx(model), {
    ...newRows,
    size: newRows.size.with(0, Infinity),
  });
  expect([predicted[0], probabilities[0][0]]).toEqual(['', Number.NaN]);
  expect(predicted[1]).toBe(model.predict(newRows)[1]);
  const { transformed } = await runOnnx(toOnnx(fitComposition(parts)), {
    a: [0, -1, 3],
    b: [0, 1, 0],
    c: [0, 1, 4],
  });
  expect(transformed[0]).toEqual([Number.NaN, Number.NaN, expect.closeTo(0.6)]);
});

it.each([1, 4096, 4097, 20_011])('scores %i rows, however they divide into blocks', (length) => {
  const columns = (rows) =>
    Object.fromEntries([...'abcdefgh'].map((name, j) => [name, samples.normal(rows, rows + j)]));
  return expectSameInOnnx(fitKdi(columns(50)), columns(length));
});

it('gives no rows for no rows', async () => {
  const none = Object.fromEntries(Object.keys(newRows).map((name) => [name, []]));
  const { predicted } = await runOnnx(toOnnx(pipelines['the default classifier']()), none);
  expect(predicted).toEqual([]);
});

it('refuses a column that has the name of an output', () => {
  expectRefusal(() => toOnnx(fitKdi({ transformed: [1, 2] })), 'invalid-model', /Rename/);
});

it('is what the command writes', async () => {
  const model = fitKdi(parts);
  const folder = scratch({ 'm.json': saveModel(model) });
  folder.run('export m.json --output m.onnx');
  expect(new Uint8Array(readFileSync(folder.path('m.onnx')))).toEqual(toOnnx(model));
  expect(folder.fail('export m.json')).toContain('--output');
});
