import { describe, expect, it } from 'vitest';
import { expectClose } from '../../test/support/expect.ts';
import { runPlan } from '../core/plan.ts';
import { minimiseLbfgs } from './lbfgs.ts';

function minimise(objective, start, limits) {
  const all = { tolerance: 1e-14, maxIterations: 200, ...limits };
  return runPlan(minimiseLbfgs(objective, Float64Array.from(start), all));
}

function rosenbrock([x, y], gradient) {
  gradient.set([-2 * (1 - x) - 400 * x * (y - x * x), 200 * (y - x * x)]);
  return (1 - x) ** 2 + 100 * (y - x * x) ** 2;
}

describe('minimiseLbfgs', () => {
  it("follows Rosenbrock's valley to its end", () => {
    const { point, converged } = minimise(rosenbrock, [-1.2, 1]);
    expect(converged).toBe(true);
    expectClose(point, [1, 1], { absolute: 1e-5 });
  });

  it('says when it ran out of steps', () => {
    expect(minimise(rosenbrock, [-1.2, 1], { maxIterations: 3 }).converged).toBe(false);
  });

  it('backs away from points that are out of bounds', () => {
    const barrier = ([x], gradient) => {
      gradient[0] = 10 - 1 / x;
      return x > 0 ? 10 * x - Math.log(x) : Infinity;
    };
    expectClose(minimise(barrier, [3], { maxStep: 100 }).point, [0.1], { absolute: 1e-6 });
  });

  it('solves a quadratic in one step, given its inverse Hessian', () => {
    const bowl = ([x, y], gradient) => {
      gradient.set([x, 1e6 * y]);
      return (x * x + 1e6 * y * y) / 2;
    };
    const precondition = (vector) => vector.set([vector[0], vector[1] / 1e6]);
    expectClose(minimise(bowl, [0.5, 0.5], { maxIterations: 1, precondition }).point, [0, 0], {
      absolute: 1e-12,
    });
  });
});
