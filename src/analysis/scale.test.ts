import { expect, it } from 'vitest';
import { optionsOf } from '../core/decisions.ts';
import { createRandom } from '../core/random.ts';
import { polyExp } from '../index.ts';
import { scan } from '../schema/scan.ts';
import { toSheet } from '../schema/sheet.ts';
import { correlate } from './correlate.ts';
import { scaleScan } from './scale/stream.ts';
import { scale } from './scale.ts';

const random = createRandom(4);
const records = Array.from({ length: 150 }, (_, row) => {
  const y = random.normal();
  return { n: row, x: Math.exp(2 * y), z: random.uniform(), site: 'ab'[row % 2], y: row ? y : null };
});

it('scales as its decisions say, and alike in batches', async () => {
  const options = { target: 'y', alpha: 'auto', kernel: polyExp(2) };
  const { scaled, decisions, tuning } = scale(records, options);
  expect(scaled.names).toEqual(['x', 'z']);
  expect(tuning.best.score).toBeLessThan(tuning.minMax.score / 2);
  expect(scale(records, optionsOf(decisions)).scaled).toEqual(scaled);

  const batches = records.flatMap((_, row) => (row % 3 ? [] : [toSheet(records.slice(row, row + 3))]));
  const input = await scan(() => batches, options);
  const fit = await scaleScan(input, options);
  expect([input.whole, fit.decisions]).toEqual([undefined, decisions]);
  expect(fit.model.transform(records)).toEqual(scaled);
});

it('correlates as its decisions say', () => {
  const { correlations, strongest, decisions } = correlate(records, { alpha: 0 });
  expect(strongest[0]).toEqual({ columns: ['x', 'y'], value: expect.closeTo(1, 3) });
  expect(correlate(records, optionsOf(decisions)).correlations).toEqual(correlations);
});
