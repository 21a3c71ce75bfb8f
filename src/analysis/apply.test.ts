import { expect, it } from 'vitest';
import { createApplier, fitDensity, fitPipeline, loadModel, saveModel } from '../index.ts';
import { readSheet } from '../io/index.ts';

/** A model as format version 1 saved it: with no schema and no checksum. */
function asVersion1(model) {
  const saved = JSON.parse(saveModel(model), (key, value) =>
    /^(?:schema|checksum)$/.test(key) ? undefined : value,
  );
  return loadModel(JSON.stringify({ ...saved, version: 1 }));
}

it('knows respelt and unseen categories in a pipeline of format version 1', async () => {
  const rows = Array.from({ length: 24 }, (_, row) => ({
    smoker: ['yes', 'no'][row % 2],
    code: (row % 3) + 1,
  }));
  const y = rows.map(({ smoker, code }) => (smoker === 'yes' ? 900 : 100) + 10 * code);
  const steps = [{ step: 'one-hot', columns: ['code'] }, 'least-squares'];
  const applier = createApplier(asVersion1(fitPipeline(rows, y, { steps })));
  const result = applier.apply(await readSheet('smoker,code\nYes,2.0\nno,3.0\nmaybe,1.0\n'));
  expect([...result.field('predicted').numbers()].slice(0, 2)).toEqual([
    expect.closeTo(920),
    expect.closeTo(130),
  ]);
  expect(applier.warnings).toEqual([expect.stringContaining('"maybe" (1 row)')]);
});

it('gives a density of dates per day, in format version 1 too', async () => {
  const model = fitDensity({ day: [1, 3, 4, 9].map((day) => new Date(Date.UTC(2024, 0, day))) });
  const sheet = await readSheet('day\n2024-01-03\n');
  for (const each of [model, asVersion1(model)]) {
    const [density] = createApplier(each).apply(sheet).field('density').numbers();
    expect(density).toBeCloseTo(86_400_000 * model.pdf(sheet)[0], 12);
  }
});
