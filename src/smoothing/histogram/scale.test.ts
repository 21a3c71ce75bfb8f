import { expect, it } from 'vitest';
import { blobRows } from '../../../test/support/blobs.ts';
import { expectClose, expectRefusal } from '../../../test/support/expect.ts';
import { samples } from '../../../test/support/samples.ts';
import { createRandom } from '../../core/random.ts';
import { Table } from '../../core/table.ts';
import { quantiles } from '../../numeric/quantile.ts';
import { fitDensity } from '../density.ts';
import { histogramScale } from './scale.ts';

const rows = blobRows(600, 2, 10);

/** H(s) by its definition, over many grids at random offsets. */
function directCount(side) {
  const random = createRandom(3);
  const ranges = [0, 1].map((j) =>
    quantiles(
      rows.map((row) => row[j]),
      [0.01, 0.99],
    ),
  );
  const average = ranges.reduce((share, [low, high]) => share / (1 + (high - low) / side), rows.length);
  let above = 0;
  for (let grid = 0; grid < 40; grid++) {
    const shifts = [random.uniform(), random.uniform()];
    const bins = new Map();
    for (const row of rows) {
      const key = row.map((value, j) => Math.floor(value / side + shifts[j])).join();
      bins.set(key, (bins.get(key) ?? 0) + 1);
    }
    above += [...bins.values()].filter((count) => count > average).length;
  }
  return above / 40;
}

it('counts the bins that hold more than the average', () => {
  const { scales, counts } = histogramScale(rows);
  const some = (_, at) => at % 8 === 0;
  expectClose(counts.filter(some), scales.filter(some).map(directCount), { absolute: 0.7, relative: 0.06 });
});

it('ranks its candidates, and multiplies their scales by alpha', () => {
  const { candidates } = histogramScale(rows, { alpha: 0.5 });
  const strengths = candidates.map(({ strength }) => strength);
  expect(strengths).toEqual(strengths.toSorted((a, b) => b - a));
  expect(candidates.every(({ scale, bandwidth }) => bandwidth === scale / 2)).toBe(true);
  expectRefusal(() => histogramScale(rows, { alpha: 1.5 }), 'invalid-option', /alpha/);
});

it.each([2, 8, 30])(
  'has a candidate between the spread of blobs and their distance in %d columns',
  (width) => {
    const perColumn = histogramScale(blobRows(900, width, 10)).candidates.map(
      ({ bandwidth }) => bandwidth / Math.sqrt(width),
    );
    expect(perColumn.some((bandwidth) => bandwidth > 1.2 && bandwidth < 10)).toBe(true);
  },
);

it('follows the units, and ignores a constant column and a far outlier', () => {
  const { scales, candidates } = histogramScale(rows);
  const shifted = histogramScale(rows.map((row) => row.map((value) => 1e-17 * (value + 1e6))));
  expectClose(
    shifted.scales,
    scales.map((scale) => 1e-17 * scale),
    { relative: 1e-6 },
  );
  for (const changed of [rows.map((row) => [...row, 5]), [...rows, [1e12, 0]]]) {
    const ratios = histogramScale(changed).candidates.map(({ scale }) =>
      Math.abs(Math.log(scale / candidates[0].scale)),
    );
    expect(Math.min(...ratios)).toBeLessThan(0.3);
  }
});

it.each(Object.keys(samples))('gives positive bandwidths for %s values', (kind) => {
  const { candidates } = histogramScale(new Table([samples[kind](500)]));
  expect(candidates.length).toBeGreaterThan(0);
  expect(candidates.every(({ bandwidth }) => bandwidth > 0 && bandwidth < Infinity)).toBe(true);
});

it('has no scales for equal rows', () => {
  expect(histogramScale([3, 3, 3])).toMatchObject({ scales: { length: 0 }, candidates: [] });
});

it('is a rule for a density', () => {
  const model = fitDensity(blobRows(900, 1, 8).flat(), { bandwidth: 'histogram-scale' });
  expectClose(model.modes(), [0, 8, 16], { absolute: 0.5 });
});
