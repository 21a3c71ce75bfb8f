import erfc from '@stdlib/math-base-special-erfc';
import { expect, it } from 'vitest';
import { expectClose } from '../../test/support/expect.ts';
import { normalCdf, normalQuantile } from './normal.ts';

const steps = (from, to) => Array.from({ length: 20_001 }, (_, i) => from + ((to - from) * i) / 20_000);

it("gives stdlib's distribution function, far into the tail", () => {
  const expected = (z) => erfc(-z / Math.SQRT2) / 2;
  expectClose(steps(-3, 9).map(normalCdf), steps(-3, 9).map(expected), { absolute: 0, relative: 4e-15 });
  expectClose(steps(-37, -3).map(normalCdf), steps(-37, -3).map(expected), { absolute: 0, relative: 5e-13 });
  expect([-Infinity, 0, Infinity, Number.NaN].map(normalCdf)).toEqual([0, 0.5, 1, Number.NaN]);
});

it('inverts that distribution function', () => {
  const scores = steps(-37, 2);
  expectClose(
    scores.map((z) => normalQuantile(erfc(-z / Math.SQRT2) / 2)),
    scores,
    { absolute: 2e-15, relative: 4e-15 },
  );
  expect([0, 0.5, 1, Number.NaN].map(normalQuantile)).toEqual([-Infinity, 0, Infinity, Number.NaN]);
});
