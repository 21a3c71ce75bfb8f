import { expect, it } from 'vitest';
import { createKdiSummary, fitDiscretizer, fitKdi } from '../../src/index.ts';
import { expectClose } from '../support/expect.ts';
import { readShared } from '../support/shared.ts';

it('matches direct sums on California housing, at each alpha', () => {
  const { MedHouseVal: _, ...housing } = readShared('data/tabular/california_housing.csv');
  const { alpha: alphas, row: rows, ...expected } = readShared('reference/kdi_california.csv');
  const summary = createKdiSummary().add(housing);
  expect(new Set(alphas).size).toBe(4);
  for (const alpha of new Set(alphas)) {
    const own = (column) => column.filter((_, i) => alphas[i] === alpha);
    const options = { alpha, spread: 'sd' };
    const models = [fitKdi(housing, options), ...(alpha >= 0.1 ? [summary.fit(options)] : [])];
    for (const model of models) {
      expectClose(model.transform(housing).take(own(rows)), Object.values(expected).map(own), {
        absolute: 1e-9,
      });
    }
  }
});

it("regression check: splits Old Faithful's short and long eruptions", () => {
  const { edges } = fitDiscretizer(readShared('data/tabular/faithful.csv').eruptions);
  expectClose(edges, [1.6, 3, 5.1], { absolute: 0.2 });
});
