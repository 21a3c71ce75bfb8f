import { expect, it } from 'vitest';
import { samples } from '../../test/support/samples.ts';
import { extentOf } from '../numeric/moments.ts';
import { gatherCells } from '../smoothing/sums/cells.ts';
import { gatherNearCells } from './near-cells.ts';

it.each(Object.keys(samples))('numbers the same cells of %s as it looks up', (kind) => {
  for (const count of [5, 2048, 4099]) {
    const values = samples[kind](count).with(1, NaN).with(2, -0);
    const extent = extentOf(values);
    const width = 2 ** Math.floor(Math.log2((extent.max - extent.min || 1) / 100));
    expect(gatherNearCells(values, width, extent)).toEqual(gatherCells(values, undefined, width, 8, count));
  }
});
