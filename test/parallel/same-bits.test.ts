// The built pool, with every batch sent to two real workers, against the library in this thread.
import { afterAll, expect, it } from 'vitest';
import { createPool } from '../../dist/parallel/node.js';
import { samples } from '../support/samples.ts';

const library = await import('../../dist/index.js');
const pool = createPool({ threads: 2, eager: true });
afterAll(() => pool.close());

const data = { a: samples.logNormal(150), b: samples.normal(150, 2), c: samples.ties(150, 3) };
const y = data.b.map((b, row) => Math.sin(2 * b) + data.c[row]);
const labels = Array.from(y, (value) => (value > 0.3 ? 'high' : 'low'));
const site = labels.map((_, row) => 'xyz'[row % 3]);

/** A result with its models as saved state and its sheets as text, so that it can be compared whole. */
const plain = (result) =>
  JSON.parse(
    JSON.stringify(result, (_, value) => {
      if (value?.fields) return value.fields.map((field) => [field.name, field.texts()]);
      return value?.toState ? JSON.parse(library.saveModel(value)) : value;
    }),
  );

it.each([
  ['fitKdi', [{ ...data, flat: y.map(() => 1) }, { alpha: { a: 0, b: 0.3 } }]],
  ['tuneKdi', [data, y, { alphas: [0.2, 1, 5] }]],
  ['tune', [data, labels, { steps: ['pca', 'discriminant'], grid: { 'pca.components': [1, 2] } }]],
  ['classify', [{ ...data, site }, labels, { method: 'svm', folds: 2 }]],
  ['regress', [data, y, { terms: 1, groups: site }]],
  ['regress', [{ ...data, site }, y, {}]],
  ['fitMeanShift', [{ b: data.b, y }, { bandwidth: 0.5 }]],
  ['fitKernelPca', [data, {}]],
  ['hsicTest', [data, y, { permutations: 199, blocks: site }]],
  ['mmdTest', [data, site, { permutations: 199 }]],
])('%s gives the same bits on two threads as on one', async (name, args) => {
  expect(plain(await pool[name](...args))).toEqual(plain(library[name](...args)));
});

it('gives the same bits for a Gram matrix that is long enough to share', async () => {
  const wide = new library.Table(Array.from({ length: 3000 }, (_, j) => samples.sorted(1700, j)));
  const stages = new Set();
  const shared = await pool.gram(wide, { onProgress: ({ stage }) => stages.add(stage) });
  expect([...stages]).toEqual(['kernel matrix']);
  const rows = wide.take([0, 777, 1699]);
  expect(shared.take([0, 777, 1699])).toEqual(library.gram(rows, { against: wide }));
}, 60_000);

it("passes on a worker's refusal with its code and the caller's row", async () => {
  const spoilt = { a: data.a.with(61, Infinity), b: data.b };
  await expect(pool.crossValidate(spoilt, y, { steps: ['impute', 'least-squares'] })).rejects.toMatchObject({
    name: 'KernelkitError',
    code: 'invalid-data',
    row: 61,
  });
});
