import { describe, expect, it } from 'vitest';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { deviations, read, times, vegan } from '../../test/support/studies.ts';
import { optionsOf } from '../core/decisions.ts';
import { createRandom } from '../core/random.ts';
import { fitKernelPca, loadModel, onSphere, saveModel } from '../index.ts';
import { ordinate } from './ordinate.ts';

const random = createRandom(1);
const rows = times(20, () => read(random, 300, deviations(random, 1)));
const otus = Object.fromEntries(rows[0].map((_, j) => [`OTU_${j}`, rows.map((row) => row[j])]));

describe('ordinate', () => {
  it('takes sparse counts to the sphere, with the default power', () => {
    const { scores, geometry } = ordinate(otus);
    expect(geometry).toBe('radial');
    expectClose(scores, fitKernelPca(rows, { kernel: onSphere('rbf', { power: 0.25 }) }).scores, {
      absolute: 1e-12,
    });
  });

  it.each(['Total', 'Summe'])('leaves out a column %s that is the sum of the others', (name) => {
    const { features, decisions } = ordinate({
      ...otus,
      [name]: rows.map((row) => row.reduce((a, b) => a + b)),
    });
    expect(features).toEqual(ordinate(otus).features);
    expect(decisions[0].reason).toContain(`"${name}"`);
  });

  it.each(['age', 'alter'])('leaves out a measurement called %s', (name) => {
    expectClose(
      ordinate({ ...otus, [name]: rows.map((_, row) => 20 + ((7 * row) % 31)) }).scores,
      ordinate(otus).scores,
      {},
    );
  });

  it('takes a sparse column as a part, whatever its name', () => {
    const sparse = rows.map((_, row) => (row % 3 ? 0 : row));
    expectClose(ordinate({ ...otus, class: sparse }).scores, ordinate({ ...otus, OTU_99: sparse }).scores, {
      absolute: 1e-10,
    });
  });

  it("has the eigenvalues of R's cmdscale with Bray-Curtis", () => {
    const { eigenvalues } = ordinate(vegan.counts, { geometry: 'bray-curtis' });
    expectClose(eigenvalues, [0.737128874768558, 0.668627284772313], { absolute: 1e-10 });
  });

  it('recovers points in a plane from their distances', () => {
    const points = times(9, () => [300 * random.normal(), 100 * random.normal()]);
    const distances = (some) => some.map((a) => some.map((b) => Math.hypot(a[0] - b[0], a[1] - b[1])));
    const { scores, geometry, features } = ordinate(distances(points));
    expect([geometry, features]).toEqual(['distances', []]);
    expectClose(distances(scores.toRows()), distances(points), { absolute: 1e-8 });
  });

  it.each(['radial', 'clr', 'none', 'bray-curtis', 'jaccard'])(
    'repeats itself, and saves its model, in the geometry %s',
    (geometry) => {
      const { scores, model, decisions } = ordinate(otus, { geometry });
      expectClose(ordinate(otus, optionsOf(decisions)).scores, scores, {});
      expectClose(loadModel(saveModel(model)).transform(otus), scores, { absolute: 1e-9 });
    },
  );

  it('warns of an axis that follows depth, which thinning removes', () => {
    const uneven = times(40, (row) => read(random, row % 2 ? 200 : 20_000, deviations(random, 0.3)));
    expect(ordinate(uneven, { geometry: 'radial' }).warnings[0]).toMatch(/pc1 follows sequencing depth/);
    const { scores } = ordinate(uneven, { geometry: 'radial', depth: 150 });
    const [deep, shallow] = [0, 1].map((side) => scores.column(0).filter((_, row) => row % 2 === side));
    expect(Math.min(...deep) < Math.max(...shallow) && Math.min(...shallow) < Math.max(...deep)).toBe(true);
  });

  it('blames the cell that is too large, though an earlier row is left out', () => {
    const table = { a: [0.5, null, 2.5, Number.MAX_VALUE, -Number.MAX_VALUE], b: [1.5, 2, 5, 3, 4] };
    expectRefusal(() => ordinate(table), 'invalid-data', /Row 4 of column "a"/);
  });
});
