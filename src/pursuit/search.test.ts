import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  directDensity,
  directEntropy,
  directLeaveOneOut,
  directLogLoss,
  finiteDifferences,
} from '../../test/oracles/pursuit.ts';
import { expectClose } from '../../test/support/expect.ts';
import { blendedSources } from '../../test/support/pursuit.ts';
import { createRandom } from '../core/random.ts';
import { splitColumns } from '../numeric/products.ts';
import { createClassSearch, leaveOneOutLogLoss, likelihoodCriterion } from './bayes/likelihood.ts';
import { valleyCriterion, valleyOf } from './hyperplane/valley.ts';
import { entropy, entropyCriterion } from './ica/entropy.ts';
import { createRidgeSearch, leaveOneOutError, ridgeCriterion } from './regression/ridge-smoother.ts';
import { createSearch, objectiveOf, projectRows } from './search.ts';
import { standardise } from './standardise.ts';

const ROWS = 301;
const COUNTS = Int32Array.of(150, 100, 51);
const codes = Array.from({ length: ROWS }, (_, row) => +(row >= 150) + +(row >= 250));
const columns = blendedSources(ROWS, 4, 1).sources.map(
  (source, j) => standardise(source.map((value, row) => value + (j % 2) * codes[row])).values,
);
const responses = columns[0].map((value, row) => Math.sin(2 * value) + 0.5 * columns[3][row]);

function ridgeSearch(degree) {
  const search = createRidgeSearch(columns, degree, Float64Array.of(0.1, 0, 0.2, 0.3));
  search.responses.set(responses);
  return search;
}

const objectives = {
  entropy: [createSearch(columns, 4, 2, {}), (search) => entropyCriterion(search, [0.2, 0.3, 0.5, 1])],
  'class likelihood': [createClassSearch(columns, 3, COUNTS), (search) => likelihoodCriterion(search, 0.01)],
  'local-linear error': [ridgeSearch(1), (search) => ridgeCriterion(search, 0.3)],
  'Nadaraya-Watson error': [ridgeSearch(0), (search) => ridgeCriterion(search, 0.3)],
  'valley held near the mean': [
    createSearch(columns, 1, 2, {}),
    (search) => valleyCriterion(search, 0.3, 0.1),
  ],
  'free valley': [createSearch(columns, 1, 2, {}), (search) => valleyCriterion(search, 0.05, 1)],
};

describe('gradients', () => {
  it.each(Object.keys(objectives))('of the %s agree with finite differences', (name) => {
    const [search, criterionOf] = objectives[name];
    const objective = objectiveOf(search, criterionOf(search));
    const agrees = (seed) => {
      const point = new Float64Array(4 * search.count).map(createRandom(seed).normal);
      const gradient = new Float64Array(point.length);
      objective(point, gradient);
      expectClose(gradient, finiteDifferences(objective, point), { absolute: 1e-5, relative: 1e-4 });
    };
    fc.assert(fc.property(fc.nat(), agrees), { numRuns: 10 });
  });
});

describe('binned objectives are near the direct sums', () => {
  const direction = Float64Array.of(0.8, 0, 0, 0.6);

  it('for entropy', () => {
    const search = createSearch(columns, 1, 2, {});
    projectRows(search, direction);
    expectClose(entropy(search, 0, 0.3), directEntropy(search.projected, 0.3), { absolute: 0.003 });
  });

  it('for the class likelihood', () => {
    const search = createClassSearch(columns, 2, COUNTS);
    projectRows(search, Float64Array.of(0, 2, 0, 0, 1, 0, 0, 3));
    // The search's kernel has peak 1, so its floor of 3 rows is in units of a peak height.
    const expected = directLogLoss(splitColumns(search.projected, ROWS), codes, 3 / ROWS / 2);
    expectClose(leaveOneOutLogLoss(search, [0, 1]), expected, { relative: 0.02 });
  });

  it.each([0, 1])('for the leave-one-out error of degree %d', (degree) => {
    const search = ridgeSearch(degree);
    projectRows(search, direction);
    const expected = directLeaveOneOut(search.projected, responses, 0.4, degree);
    expectClose(leaveOneOutError(search, 0.4).error, expected, { relative: 0.02 });
  });

  it('for the place of a valley', () => {
    const search = createSearch(columns, 1, 2, {});
    projectRows(search, Float64Array.of(0, 0, 0, 1));
    const heightAt = (offset) => directDensity(search.projected, offset, 0.1);
    const lowest = Math.min(...Array.from({ length: 101 }, (_, k) => heightAt(k / 100 - 0.5)));
    expect(heightAt(valleyOf(search, 0.1, 0.5).offset)).toBeLessThan(1.01 * lowest);
  });
});
