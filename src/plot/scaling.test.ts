import { expect, it } from 'vitest';
import { samples } from '../../test/support/samples.ts';
import { fitKdi } from '../index.ts';
import { plotScaling } from './node.ts';

it.each([0, 1, Infinity])('counts in each bar the rows that alpha %d scales into it', (alpha) => {
  for (const draw of Object.values(samples)) {
    const x = draw(500, 1);
    const model = fitKdi({ x }, { alpha });
    const scaled = model.transform({ x }).columns[0];
    const bars = plotScaling({ x }, model).panels[2]?.marks[1].data ?? [];
    // A row on an edge may fall either way.
    const within = (low, high) => scaled.filter((value) => value >= low && value <= high).length;
    for (const { x1, x2, y } of bars) {
      expect(y).toBeGreaterThanOrEqual(within(x1 + 1e-6, x2 - 1e-6));
      expect(y).toBeLessThanOrEqual(within(x1 - 1e-6, x2 + 1e-6));
    }
    expect(bars.reduce((sum, { y }) => sum + y, 0)).toBe(new Set(x).size > 1 ? x.length : 0);
  }
});
