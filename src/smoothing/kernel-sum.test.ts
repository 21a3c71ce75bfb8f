import { expect, it } from 'vitest';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { kernelSum, polyExp } from '../index.ts';

it('takes the bandwidth as the standard deviation of a kernel of area 1', () => {
  expectClose(kernelSum([0, 1, 3], { kernel: polyExp(1), bandwidth: 1, at: [1] }), 0.7487920221, {
    absolute: 1e-10,
  });
  const at = Array.from({ length: 8001 }, (_, i) => (i - 4000) / 100);
  for (const kernel of ['gaussian', polyExp(1), polyExp(7), polyExp([1, 1, 3])]) {
    const heights = kernelSum([0], { kernel, bandwidth: 2, at });
    const moments = [0, 2].map((power) => heights.reduce((sum, y, i) => sum + (y * at[i] ** power) / 100, 0));
    expectClose(moments, [1, 4], { relative: 1e-6 });
  }
});

it.each(['gaussian', polyExp(4)])('differentiates in data units', (kernel) => {
  const sum = (t, derivative) => kernelSum([0, 1, 30], { kernel, bandwidth: 5, at: [t], derivative })[0];
  for (const order of [1, 2]) {
    expectClose(sum(3, order), (sum(3.0001, order - 1) - sum(2.9999, order - 1)) / 0.0002, {
      relative: 1e-7,
    });
  }
});

it.each(['gaussian', polyExp(2)])('is unchanged by units and offsets', (kernel) => {
  const x = [3, -1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3, 8, 4, 6, 2, 6, 4, 3, 3];
  const expected = kernelSum(x, { kernel, bandwidth: 4 });
  for (const unit of [1e-17, 1e17]) {
    const sums = kernelSum(
      x.map((value) => value * unit),
      { kernel, bandwidth: 4 * unit },
    );
    expectClose(
      sums.map((sum) => sum * unit),
      expected,
      { relative: 1e-12 },
    );
  }
  expectClose(
    kernelSum(
      x.map((value) => value + 1.7e15),
      { kernel, bandwidth: 4 },
    ),
    expected,
    { relative: 1e-12 },
  );
});

it('skips missing values and passes them through', () => {
  const [first, last] = kernelSum([0, 2], { weights: [1, -3] });
  expect([...kernelSum([0, null, 2], { weights: [1, 5, -3] })]).toEqual([first, NaN, last]);
  expect([...kernelSum([], { at: [1], kernel: polyExp(1) })]).toEqual([0]);
});

it('refuses nonsense by name', () => {
  for (const bandwidth of [-1, 0, NaN])
    expectRefusal(() => kernelSum([1], { bandwidth }), 'invalid-option', /bandwidth/);
  expectRefusal(() => kernelSum([1], { bandwith: 1 }), 'invalid-option', /bandwith/);
  expectRefusal(() => kernelSum([1], { kernel: 'box' }), 'invalid-option', /kernel/);
  expectRefusal(() => kernelSum([1, Infinity]), 'invalid-data', /Row 2/);
  expectRefusal(() => kernelSum([1, 2], { weights: [1] }), 'invalid-data', /weights/);
  for (const shape of [-1, 1.5, [], [0], [1, -1]]) expectRefusal(() => polyExp(shape), 'invalid-option');
});
