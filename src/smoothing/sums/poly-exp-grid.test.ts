import fc from 'fast-check';
import { expect, it } from 'vitest';
import { directSum, directTerm } from '../../../test/oracles/kernel-sum.ts';
import { expectClose } from '../../../test/support/expect.ts';
import { samples } from '../../../test/support/samples.ts';
import { poissonForm, polyExp } from '../kernels.ts';
import { prepareSums } from './index.ts';
import { PolyExpGrid } from './poly-exp-grid.ts';

const ROWS = 33_000;

it('gives the direct sums of many sources that are only grouped, near them and far away', () => {
  const kernels = fc.constantFrom(polyExp(0), polyExp(1), polyExp(4), polyExp([0, 0, 1]));
  const terms = fc.constantFrom({ derivative: 0 }, { derivative: 1 }, { moment: 2 }, 'integral');
  const offsets = fc.constantFrom(0, 1e9);
  fc.assert(
    fc.property(
      kernels,
      terms,
      fc.constantFrom(0.8, 3, 1e4),
      offsets,
      fc.boolean(),
      (kernel, term, h, offset, weighted) => {
        const x = samples.normal(ROWS).map((value) => offset + Math.round(value * 4096) / 4096);
        const weights = weighted ? samples.normal(ROWS, 2) : undefined;
        const points = Float64Array.of(x[0], offset, offset + 0.1234, offset - 4.5, offset + 9, offset - 20);
        expect(PolyExpGrid.build(x, weights, poissonForm(kernel).rate / h, 2)).toBeDefined();
        const [[sums]] = prepareSums(x, [weights], kernel, h).at(points, [term]);
        const height = directTerm(kernel, term);
        const size = (u) =>
          Math.abs(height(u)) + directTerm(kernel, { derivative: 0 })(u) * (h < 1e4 ? 0 : 1);
        for (const [i, t] of points.entries()) {
          const absolute = 1e-12 * directSum(x, weights?.map(Math.abs), size, h, t);
          expectClose(sums[i], directSum(x, weights, height, h, t), { absolute });
        }
      },
    ),
    { numRuns: 12 },
  );
});

it('passes a missing point through, and leaves long tails and heavy ties to the sorted table', () => {
  const sums = prepareSums(samples.normal(ROWS), [undefined], polyExp(1), 1);
  const [[found]] = sums.at(Float64Array.of(Number.NaN, Infinity, -Infinity), ['integral']);
  expectClose(found, [Number.NaN, ROWS, 0], {});
  for (const kind of ['cauchy', 'ties'])
    expect(PolyExpGrid.build(samples[kind](ROWS), undefined, 2, 2)).toBeUndefined();
});
