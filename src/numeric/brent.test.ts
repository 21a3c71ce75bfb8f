import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { findRoot, minimise } from './brent.ts';

const inside = fc.double({ min: -0.99, max: 2.99, noNaN: true });

it('finds the minimum of smooth and kinked functions', () => {
  fc.assert(
    fc.property(inside, fc.constantFrom(1, 2, 4), (centre, power) => {
      expect(minimise((x) => Math.abs(x - centre) ** power, -1, 3).at).toBeCloseTo(centre, 6);
    }),
  );
});

it('closes in on the end when the function only falls', () => {
  expect(minimise((x) => -x, 0, 1, 1e-4).at).toBeGreaterThan(1 - 2e-4);
});

it('finds roots of steep, flat and broken functions in any units', () => {
  const shapes = fc.constantFrom(Math.expm1, Math.cbrt, Math.sign, (x) => x ** 3);
  fc.assert(
    fc.property(inside, shapes, fc.constantFrom(1e-17, 1, 1e17), (root, shape, unit) => {
      expect(findRoot((x) => shape(x / unit - root), -unit, 3 * unit) / unit).toBeCloseTo(root, 12);
    }),
  );
});

it('gives the nearer end when there is no root', () => {
  expect(findRoot((x) => x + 1, 0, 1)).toBe(0);
});

it('needs few evaluations on smooth functions', () => {
  const cosine = vi.fn(Math.cos);
  expect(findRoot(cosine, 0, 3)).toBeCloseTo(Math.PI / 2, 14);
  expect(minimise(cosine, 1, 6, 1e-6).at).toBeCloseTo(Math.PI, 6);
  expect(cosine.mock.calls.length).toBeLessThan(22);
});
