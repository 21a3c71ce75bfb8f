import { expect, it } from 'vitest';
import { expectClose } from '../../../test/support/expect.ts';
import { samples } from '../../../test/support/samples.ts';
import { binLinear } from './binning.ts';

it('shares each weight between the two nearest grid points', () => {
  const [x, weights] = [samples.normal(2501), samples.normal(2501, 2)];
  const tent = (point) =>
    x.reduce((sum, at, i) => sum + weights[i] * Math.max(0, 1 - Math.abs(at - point) * 4), 0);
  const expected = Array.from({ length: 41 }, (_, i) => tent(-5 + i / 4));
  expectClose(binLinear(x, { start: -5, step: 0.25, size: 41 }, weights), expected, { absolute: 1e-10 });
});

it('leaves out missing values and those beyond the grid', () => {
  const values = Float64Array.of(-0.1, 0, 1.25, Number.NaN, 2, 1e300, -Infinity);
  expect([...binLinear(values, { start: 0, step: 1, size: 3 })]).toEqual([1, 0.75, 0.25]);
});
