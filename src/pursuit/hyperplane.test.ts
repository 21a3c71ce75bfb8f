import { describe, expect, it } from 'vitest';
import { createRandom } from '../core/random.ts';
import { adjustedRandIndex, fitHyperplane } from '../index.ts';

/** Normal noise in ten columns of unlike units, with a share of the rows moved by `shift`. */
function twoGroups(rows, share, shift) {
  const random = createRandom(1);
  const groups = Array.from({ length: rows }, () => +(random.uniform() < share));
  const data = groups.map((group) =>
    Array.from({ length: 10 }, (_, j) => 3 ** j * (5 + random.normal() + group * shift(j))),
  );
  return { data, groups };
}

describe('fitHyperplane', () => {
  it.each([
    ['groups apart along a diagonal', twoGroups(600, 0.5, () => 2)],
    ['groups apart in one column', twoGroups(600, 0.5, (j) => (j === 4 ? 7 : 0))],
    ['a small group', twoGroups(1000, 0.05, () => 3)],
    ['more rows than it samples', twoGroups(5000, 0.3, () => 2)],
  ])('splits %s', (_, { data, groups }) => {
    const model = fitHyperplane(data);
    expect(adjustedRandIndex(groups, model.labels)).toBeGreaterThan(0.97);
    expect(model.warnings).toEqual([]);
  });

  it('labels each row by the side of its normal and offset', () => {
    const { data } = twoGroups(300, 0.4, () => 2);
    const { normal, offset, labels, ...model } = fitHyperplane(data);
    const sides = data.map((row) => +(row.reduce((sum, value, j) => sum + value * normal[j], 0) > offset));
    expect([...labels]).toEqual(sides);
    expect(Math.hypot(...normal)).toBeCloseTo(1, 12);
    expect(model.depth).toBeGreaterThan(0.7);
  });

  it('warns of one group, and does not cut off a tail', () => {
    const { labels, warnings } = fitHyperplane(twoGroups(1000, 0, () => 0).data);
    expect(warnings.join()).toMatch(/No clear valley/);
    expect(Math.abs(labels.reduce((a, b) => a + b) - 500)).toBeLessThan(400);
  });
});
