import { expect, it } from 'vitest';
import { expectClose } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import { median, quantiles } from './quantile.ts';

const PROBABILITIES = [0.75, 0, 0.1, 0.25, 0.25, 0.5, 0.999, 1];

function bySorting(values, probability) {
  const sorted = values.toSorted();
  const position = probability * (values.length - 1);
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below + (position % 1) * (above - below);
}

it.each(Object.keys(samples))('matches a sort on %s data, with equal weights too', (kind) => {
  for (const count of [1, 2, 5, 1000]) {
    const values = samples[kind](count);
    const expected = PROBABILITIES.map((probability) => bySorting(values, probability));
    expect(quantiles(values, PROBABILITIES)).toEqual(expected);
    const weights = new Float64Array(count).fill(0.3);
    expectClose(quantiles(values, PROBABILITIES, weights), expected, { absolute: 1e-9, relative: 1e-8 });
    expect(values).toEqual(samples[kind](count));
  }
});

it('skips missing values and zero weights', () => {
  expect(median([Number.NaN, 1, 3])).toBe(2);
  expect(median([Number.NaN, 1, 3, 100], [5, 1, 1, 0])).toBe(2);
  expect([median([]), median([Number.NaN], [1])]).toEqual([Number.NaN, Number.NaN]);
});

it('leans towards the heavier values', () => {
  expect(median([0, 1], [3, 1])).toBeCloseTo(0.1, 12);
});

it.each(Object.keys(samples))('narrows the search on many %s values without changing the answer', (kind) => {
  const values = samples[kind](40_000);
  // So many probabilities are searched for among all the values.
  const many = [...PROBABILITIES, ...PROBABILITIES];
  const oneHeavy = samples.sorted(40_000).with(77, 2e8);
  for (const weights of [undefined, samples.logNormal(40_000, 3), oneHeavy]) {
    const expected = quantiles(values, many, weights).slice(0, PROBABILITIES.length);
    expectClose(quantiles(values, PROBABILITIES, weights), expected, { absolute: 1e-7, relative: 1e-5 });
  }
});
