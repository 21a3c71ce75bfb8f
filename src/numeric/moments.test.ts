import { expect, it } from 'vitest';
import { expectClose } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import { deviationOf, meanOf, momentsOf } from './moments.ts';

it.each(Object.keys(samples))('matches the two-pass formula on %s data, skipping the missing', (kind) => {
  const values = samples[kind](5001).map((value, row) => (row % 9 === 4 ? NaN : value));
  const kept = values.filter((value) => !Number.isNaN(value));
  const offset = kept.reduce((sum, value) => sum + (value - kept[0]), 0) / kept.length;
  const squares = kept.reduce((sum, value) => sum + (value - kept[0] - offset) ** 2, 0);
  const moments = momentsOf(values);
  expect(moments).toMatchObject({ count: kept.length, min: Math.min(...kept), max: Math.max(...kept) });
  const expected = [kept[0] + offset, Math.sqrt(squares / (kept.length - 1))];
  expectClose([meanOf(moments), deviationOf(moments)], expected, { relative: 1e-11 });
});

it.each([1e-200, 1e200])('neither overflows nor underflows at %d', (unit) => {
  expectClose(deviationOf(momentsOf(Float64Array.of(unit, 2 * unit, 3 * unit))), unit, { relative: 1e-15 });
});
