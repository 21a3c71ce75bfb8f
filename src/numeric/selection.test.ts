import { expect, it } from 'vitest';
import { choose } from './selection.ts';

function run(losses, rule?) {
  let tried = 0;
  const { value } = choose([...losses.keys()], (k) => ({ loss: losses[k], tried: ++tried }), rule);
  return [value, tried];
}

it('keeps the earlier candidate unless a later one gains more than the margin', () => {
  expect(run([1, 0.999, 0.9])).toEqual([2, 3]);
  expect(run([1, 0.95], { margin: 0.1 })).toEqual([0, 2]);
  expect(run([-1, -0.5, -2], { margin: 0 })).toEqual([2, 3]);
});

it('stops after two misses in a row, or at a setback', () => {
  expect(run([1, 1, 1, 0])).toEqual([0, 3]);
  expect(run([1, 1.5, 0], { setback: 0.1 })).toEqual([0, 2]);
});
