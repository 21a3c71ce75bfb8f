import fc from 'fast-check';
import { expect, it } from 'vitest';
import { dealer } from './dealer.ts';

it('gives each taker a run of its own', () => {
  const deal = dealer(6, 2);
  expect([...'abab'].map(deal)).toEqual([0, 3, 1, 4]);
});

it('deals every index once, whoever asks', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(3), { minLength: 4, maxLength: 60 }), (askers) => {
      const deal = dealer(askers.length, 4);
      expect(askers.map(deal).sort((a, b) => a - b)).toEqual([...askers.keys()]);
      expect(deal(askers[0])).toBeUndefined();
    }),
  );
});
