import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { directSum, directTerm } from '../../../test/oracles/kernel-sum.ts';
import { expectClose } from '../../../test/support/expect.ts';
import { samples } from '../../../test/support/samples.ts';
import { polyExp } from '../kernels.ts';
import { prepareSums, VALUE } from './index.ts';

const TERMS = [VALUE, { derivative: 1 }, { derivative: 2 }, { moment: 1 }, { moment: 2 }];
const kernels = [
  ['Gaussian', 'gaussian', 1e-9],
  ['Laplace', polyExp(0), 1e-12],
  ['order 1', polyExp(1), 1e-12],
  ['order 4', polyExp(4), 1e-12],
  ['hollow', polyExp([0, 2, 0, 1]), 1e-12],
];

describe.each(kernels)('the %s kernel', (_name, kernel, tolerance) => {
  const height = directTerm(kernel, VALUE);

  /** Plain sums of positive weights have relative accuracy; others are measured against their terms' sizes. */
  function expectDirect(sums, x, weights, term, bandwidth, points, skip = () => -1) {
    const f = directTerm(kernel, term);
    const size = (u) => Math.abs(f(u)) + (term === VALUE || term === 'integral' ? 0 : 10 * height(u));
    const magnitudes = weights?.map(Math.abs);
    for (let i = 0; i < points.length; i += Math.ceil(points.length / 25)) {
      const error = Math.abs(sums[i] - directSum(x, weights, f, bandwidth, points[i], skip(i)));
      const allowed = tolerance * directSum(x, magnitudes, size, bandwidth, points[i], skip(i)) + 1e-280;
      if (!(error <= allowed)) expect(error, `${JSON.stringify(term)} at ${points[i]}`).toBeLessThan(allowed);
    }
  }

  it.each(Object.keys(samples))('matches direct sums on %s data', (kind) => {
    const x = samples[kind](600);
    const vectors = [undefined, samples.normal(600, 7)];
    for (const bandwidth of [0.003, 0.4, 900]) {
      const sums = prepareSums(x, vectors, kernel, bandwidth);
      const points = x.slice(0, 24).map((value, i) => value + bandwidth * (i - 12) * Math.abs(i - 12) * 0.23);
      const [at, own, others] = [
        sums.at(points, [...TERMS, 'integral']),
        sums.atSources(TERMS),
        sums.atSources([VALUE], true),
      ];
      for (const [vector, weights] of vectors.entries()) {
        for (const [index, term] of TERMS.entries()) {
          expectDirect(at[vector][index], x, weights, term, bandwidth, points);
          expectDirect(own[vector][index], x, weights, term, bandwidth, x);
        }
        expectDirect(at[vector][TERMS.length], x, weights, 'integral', bandwidth, points);
        expectDirect(others[vector][0], x, weights, VALUE, bandwidth, x, (i) => i);
      }
    }
  });

  it('gathers no rounding bias over many equal steps', () => {
    const x = Float64Array.from({ length: 200_000 }, (_, i) => i);
    const weights = x.map(() => 0.1);
    const sums = prepareSums(x, [weights], kernel, 30_000);
    const points = Float64Array.of(199_999, 150_000.5, -600_000);
    const expected = points.map((t) => directSum(x, weights, height, 30_000, t));
    expectClose(sums.at(points, [VALUE]), expected, { relative: tolerance });
    expectClose(sums.atSources([VALUE])[0][0][199_999], expected[0], { relative: tolerance });
  });

  it('matches direct sums on any small input, and gives a point the same bits alone', () => {
    const pairs = fc.array(fc.tuple(fc.integer({ min: -40, max: 40 }), fc.constantFrom(0, 1, 1e-9, 3e7)), {
      size: 'medium',
    });
    fc.assert(
      fc.property(pairs, fc.constantFrom(0.1, 1, 30), (rows, bandwidth) => {
        const [x, weights] = [0, 1].map((field) => Float64Array.from(rows, (row) => row[field]));
        const points = Float64Array.of(-70, -3, 0.5, 41);
        const [[sums]] = prepareSums(x, [weights], kernel, bandwidth).at(points, [VALUE, 'integral']);
        expectDirect(sums, x, weights, VALUE, bandwidth, points);
        expect(prepareSums(x, [weights], kernel, bandwidth).at(points.slice(2, 3), [VALUE])[0][0][0]).toBe(
          sums[2],
        );
      }),
    );
  });

  it('takes logarithms in tails where the sum underflows', () => {
    const x = samples.normal(2000).map(Math.tanh);
    const sums = prepareSums(x, [undefined], kernel, 0.5);
    const near = Float64Array.of(0, 3, -15);
    expectClose(
      sums.logAt(near),
      near.map((t) => Math.log(directSum(x, undefined, height, 0.5, t))),
      { absolute: 1e-9 },
    );
    const far = sums.logAt(Float64Array.of(1e3, 1e6, 1e12, Infinity, NaN));
    expect(far[0]).toBeLessThan(-800);
    expect(far[0] > far[1] && far[1] > far[2] && Number.isFinite(far[2])).toBe(true);
    expect([far[3], far[4]]).toEqual([-Infinity, NaN]);
  });

  it('passes missing points through, and is flat at infinity', () => {
    const sums = prepareSums(samples.normal(100), [undefined], kernel, 1);
    expectClose(
      sums.at(Float64Array.of(NaN, -Infinity, Infinity), [VALUE, 'integral']),
      [NaN, 0, 0, NaN, 0, 100],
      {},
    );
  });
});

it('gets the logarithm of a far Gaussian tail of dense data right', () => {
  const x = samples.normal(5000).map(Math.tanh);
  const nearest = Math.max(...x);
  for (const t of [12, 40, 1000]) {
    const relative = x.reduce(
      (sum, value) => sum + Math.exp(((value - nearest) * (2 * t - nearest - value)) / 2),
      0,
    );
    const expected = Math.log(relative / Math.sqrt(2 * Math.PI)) - (t - nearest) ** 2 / 2;
    expectClose(prepareSums(x, [undefined], 'gaussian', 1).logAt(Float64Array.of(t)), expected, {
      absolute: 1e-9,
    });
  }
});
