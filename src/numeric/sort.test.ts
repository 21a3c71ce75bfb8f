import fc from 'fast-check';
import { expect, it } from 'vitest';
import { samples } from '../../test/support/samples.ts';
import { argsort } from './sort.ts';

function expectSorts(values) {
  const order = [...values.keys()].sort((a, b) => (values[a] < values[b] ? -1 : +(values[a] > values[b])));
  const sorted = argsort(values);
  expect([...sorted.order]).toEqual(order);
  expect([...sorted.values]).toEqual(order.map((index) => values[index]));
}

it.each(Object.keys(samples))('sorts %s data stably', (kind) => expectSorts(samples[kind](20_000)));

it('sorts numbers of any size and sign', () => {
  fc.assert(fc.property(fc.array(fc.double({ noNaN: true }), { maxLength: 600, size: 'max' }), expectSorts));
});
