import fc from 'fast-check';
import { expect, it } from 'vitest';
import { scheduler } from './scheduler.ts';

it('gives each worker a run of its own', () => {
  const nextPiece = scheduler(6, 2);
  expect([...'abab'].map(nextPiece)).toEqual([0, 3, 1, 4]);
});

it('deals every index once, whoever asks', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(3), { minLength: 4, maxLength: 60 }), (askers) => {
      const nextPiece = scheduler(askers.length, 4);
      expect(askers.map(nextPiece).sort((a, b) => a - b)).toEqual([...askers.keys()]);
      expect(nextPiece(askers[0])).toBeUndefined();
    }),
  );
});
