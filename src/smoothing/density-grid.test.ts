import { contours } from 'd3-contour';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { directDensity2d } from '../../test/oracles/smoothing.ts';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import { fitDensity } from './density.ts';
import { densityGrid } from './density-grid.ts';
import { densityGrid2d } from './density-grid-2d.ts';
import { polyExp } from './kernels.ts';

const total = (values) => values.reduce((sum, value) => sum + value);

function expectNearExact(x, options, placing = {}) {
  const grid = densityGrid(x, { ...options, ...placing });
  const model = fitDensity(x, { ...options, warp: 'none', zeroInflated: false });
  expect(grid.bandwidth).toBe(model.bandwidth);
  const peak = Math.max(...model.pdf(grid.x), ...model.pdf(x.slice(0, 100)));
  expectClose(grid.density, model.pdf(grid.x), { absolute: 1e-3 * peak });
}

describe('densityGrid', () => {
  it.each(Object.keys(samples))('is within 1e-3 of the exact peak on %s data', (kind) => {
    for (const x of [samples[kind](40), samples[kind](8000)]) {
      for (const kernel of ['gaussian', polyExp(0), polyExp(1), polyExp(4)]) expectNearExact(x, { kernel });
      expectNearExact(x, { weights: samples.logNormal(x.length, 2), adjust: 3 }, { size: 50 });
    }
  });

  it('is as near for any size, extent, bandwidth and bounds', () => {
    const setting = fc.record({
      rows: fc.constantFrom(1, 30, 1200),
      size: fc.constantFrom(2, 3, 50, 1024),
      bandwidth: fc.constantFrom(0.001, 0.03, 0.4, 9),
      kernel: fc.constantFrom('gaussian', 'gaussian', polyExp(0), polyExp(2)),
      bounds: fc.constantFrom(undefined, [0, null], [0, 1]),
      extent: fc.constantFrom(undefined, [-1, 2], [0.3, 0.300001], [0.5, 1e7]),
    });
    fc.assert(
      fc.property(setting, ({ rows, size, extent, ...options }) =>
        expectNearExact(
          samples.logNormal(rows).map((value) => value % 1),
          options,
          { size, extent },
        ),
      ),
      { numRuns: 30 },
    );
  });

  it('reflects at bounds, and counts the values outside its extent', () => {
    const x = samples.mostlyZeros(3000);
    expectNearExact(x, { bounds: [0, null] });
    expectNearExact(x, { bounds: [0, 1], bandwidth: 0.8 }, { extent: [-1, 2] });
    expectNearExact(x, { bandwidth: 0.1 }, { extent: [0.1, 0.2] });
    expect(densityGrid(x, { extent: [50, 60] }).density.some(Boolean)).toBe(false);
  });

  it('skips missing values and refuses infinite ones when the bandwidth and the extent are given', () => {
    const x = samples.normal(3000);
    const [options, placing] = [{ bandwidth: 0.3 }, { extent: [-5, 5] }];
    expectNearExact(x, options, placing);
    expectNearExact(
      x.map((value, row) => (row > 2000 ? Number.NaN : value)),
      options,
      placing,
    );
    expectNearExact(Array.from(x).fill(null, 2000), options, placing);
    expectRefusal(() => densityGrid([...x, '1'], { ...options, ...placing }), 'invalid-data', /Row 3001/);
    expectRefusal(
      () => densityGrid(x.with(9, Infinity), { ...options, ...placing }),
      'invalid-data',
      /Row 10/,
    );
  });

  it('has no area below zero for values that pile up there', () => {
    const { x, density } = densityGrid(samples.mostlyZeros(300));
    expect(x[0]).toBe(0);
    expectClose((total(density) - density[0] / 2) * x[1], 1, { absolute: 2e-3 });
  });

  it('gives each group of some records its own curve on shared points, as plain records', () => {
    const mass = samples.normal(90);
    const rows = Array.from(mass, (value, row) => ({
      mass: value + (row % 3 ? 0 : 9),
      kind: row % 3 ? 'b' : 'a',
    }));
    const grid = densityGrid([...rows, { mass: 1 }, { kind: 'c' }], {
      value: 'mass',
      by: (row) => row.kind,
      size: 99,
    });
    expect(grid.groups.map(({ group, share }) => [group, share])).toEqual([
      ['a', 1 / 3],
      ['b', 2 / 3],
    ]);
    const extent = [grid.x[0], grid.x[98]];
    const alone = densityGrid(
      rows.filter(({ kind }) => kind === 'b'),
      { value: (row) => row.mass, extent, size: 99 },
    );
    expect(grid.toRecords().slice(99)).toEqual(
      alone.toRecords().map((record) => ({ group: 'b', ...record })),
    );
    expectClose(total(grid.density) * (grid.x[1] - grid.x[0]), 1, { absolute: 2e-3 });
    expectRefusal(() => densityGrid(rows, { value: 'Mass' }), 'invalid-option', /value.*"Mass"/);
    expectRefusal(() => densityGrid(mass, { by: 'kind' }), 'invalid-option', /by.*records/);
  });

  it('is not inflated when it is coarse, and says that it is', () => {
    const grid = densityGrid([0, 1, 2, 3, 4, 1e6], { bandwidth: 1, extent: [2, 1e6] });
    expectClose(grid.density[0], 0.1651442771, { absolute: 1e-4 });
    expect(grid).toMatchObject({ coarse: true, warnings: [expect.stringMatching(/coarse/)] });
  });
});

describe('densityGrid2d', () => {
  function expectNearDirect(x, y, options) {
    const grid = densityGrid2d(x, y, { size: [31, 24], ...options });
    const direct = (s, t) => directDensity2d(x, y, options.weights, grid.bandwidth, s, t);
    const expected = grid.density.map((_, at) => direct(grid.x[at % 31], grid.y[Math.floor(at / 31)]));
    expectClose(grid.density, expected, { absolute: 1e-3 * Math.max(...expected, direct(x[0], y[0])) });
  }

  it.each(Object.keys(samples))('is within 1e-3 of the exact peak on %s data', (kind) => {
    const [x, y] = [samples[kind](101), samples.normal(101, 2)];
    expectNearDirect(x, y, { bandwidth: 'sheather-jones' });
    expectNearDirect(y, x, { bandwidth: 'sheather-jones', weights: samples.logNormal(101, 3) });
  });

  it('counts the points outside its extent, at any coarseness', () => {
    const [x, y] = [samples.cauchy(600), samples.cauchy(600, 2)];
    for (const [bandwidth, reach] of [
      [0.5, 1],
      [0.3, 30],
      [[2, 0.3], 24],
    ]) {
      expectNearDirect(x, y, {
        bandwidth,
        extent: [
          [-reach, reach],
          [0, 2 * reach],
        ],
      });
    }
  });

  it('is as near with so many points that they are binned linearly', () => {
    const copies = (values) => new Float64Array(18_000).map((_, row) => values[row % values.length]);
    const extent = [
      [-1, 1],
      [0, 1],
    ];
    // One heavy point, at several places between the nodes, is the worst case.
    const lone = [0.5, 0.52, 0.54, 0.56].map((at) => [[at, 0], [at, 0], Float64Array.of(1e6, 1)]);
    for (const [x, y, weights] of [...lone, [samples.cauchy(9), samples.normal(9), samples.logNormal(9)]]) {
      const options = { bandwidth: 1, extent, size: 9 };
      const grid = densityGrid2d(copies(x), copies(y), { ...options, weights: copies(weights) });
      const direct = (_, at) =>
        directDensity2d(x, y, weights, [1, 1], grid.x[at % 9], grid.y[Math.floor(at / 9)]);
      const expected = grid.density.map(direct);
      expectClose(grid.density, expected, { absolute: 1e-3 * Math.max(...expected) });
    }
  });

  it('does not let a cap on one axis narrow its bandwidth to streaks', () => {
    const [x, y] = [samples.normal(20_000), samples.normal(20_000, 2).map((value) => Math.min(value, 1.8))];
    const [across, up] = densityGrid2d(x, y, { warp: 'none' }).bandwidth;
    expect(up / across).toBeGreaterThan(0.4);
  });

  it.each(Object.keys(samples))(
    'has an area of 1 by default on %s data, and none below zero if they have none',
    (kind) => {
      const x = samples[kind](500);
      const grid = densityGrid2d(x, samples.logNormal(500, 2));
      expectClose(total(grid.density) * (grid.x[1] - grid.x[0]) * (grid.y[1] - grid.y[0]), 1, {
        absolute: 0.01,
      });
      expect(grid.warp[1]).not.toBe('none');
      expectClose(
        total(grid.density.filter((_, at) => grid.y[at >> 7] < 0)) *
          (grid.x[1] - grid.x[0]) *
          (grid.y[1] - grid.y[0]),
        0,
        { absolute: 1e-9 },
      );
    },
  );

  it('is the direct sum on the log scale, over the Jacobian', () => {
    const [x, y] = [samples.normal(60), samples.normal(60, 2)];
    const extent = [
      [0.3, 3],
      [-2, 2],
    ];
    const grid = densityGrid2d(x.map(Math.exp), y, {
      warp: ['log', 'none'],
      bandwidth: 0.4,
      size: 50,
      extent,
    });
    const expected = grid.density.map((_, at) => {
      const [s, t] = [grid.x[at % 50], grid.y[Math.floor(at / 50)]];
      return directDensity2d(x, y, undefined, [0.4, 0.4], Math.log(s), t) / s;
    });
    expectClose(grid.density, expected, { absolute: 0.01 * Math.max(...expected) });
  });

  it('drops into d3-contour', () => {
    const grid = densityGrid2d([0, 10], [0, 3], { bandwidth: 1, size: [60, 40] });
    const [{ coordinates }] = contours().size(grid.size).thresholds([0.04])(grid.density);
    expect(coordinates).toHaveLength(2);
  });

  it('refuses columns of unequal length', () => {
    expectRefusal(() => densityGrid2d([1, 2], [1]), 'invalid-data', /1 values of y for 2 rows/);
  });
});
