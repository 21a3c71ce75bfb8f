import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { deviations, read, series, TAXA, times, turns, vegan, visits } from '../../test/support/studies.ts';
import { optionsOf } from '../core/decisions.ts';
import { createRandom } from '../core/random.ts';
import { testEffect } from './test-effect.ts';

const few = { permutations: 99, geometry: 'radial' };
const halves = (size) => times(size, (row) => (row < size / 2 ? 'a' : 'b'));
const named = (rows) => Object.fromEntries(rows[0].map((_, j) => [`OTU_${j}`, rows.map((row) => row[j])]));
const numbers = ({ selection, decisions, notes, warnings, target, ordinationOptions, ...rest }) => rest;

/** The share of seeded studies in which a test rejects at 0.05. */
function rejections(draws, test) {
  return times(draws, (seed) => test(createRandom(seed, 3)).pValue <= 0.05).filter(Boolean).length / draws;
}

describe('against vegan 2.7', () => {
  const { counts, group, age, sex } = vegan;
  const options = { geometry: 'bray-curtis', depth: 'none', order: 'none', permutations: 4999 };

  it('has the marginal R² and F of adonis2, for each term and a pair', () => {
    const result = testEffect(counts, group, { ...options, covariates: { age, sex } });
    const terms = [result, ...result.covariates, result.pairs[0]];
    expectClose(
      terms.flatMap(({ rSquared, statistic }) => [rSquared, statistic]),
      [
        ...[0.088332142425043, 0.997546156769332, 0.1026067174652268, 2.317501508649816],
        ...[0.0276079022977992, 0.623559127573587, 0.1835548495349733, 2.361081672880258],
      ],
      { absolute: 1e-12 },
    );
    expect(result.df).toEqual([2, 18]);
    expectClose(
      terms.slice(0, 3).map(({ pValue }) => pValue),
      [0.4846, 0.0326, 0.7218],
      { absolute: 0.03 },
    );
  });

  it('has the R² and F of the binary Jaccard distance', () => {
    const { rSquared, statistic } = testEffect(counts, group, {
      ...options,
      geometry: 'jaccard',
      permutations: 9,
    });
    expectClose([rSquared, statistic], [0.0198707397082779, 0.202735909571393], { absolute: 1e-12 });
  });

  it("has the distances and the F of betadisper's centroids", () => {
    const { distances, statistic } = testEffect(counts, group, { ...options, permutations: 9 }).dispersion;
    expectClose(
      [...distances, statistic],
      [0.338201818269994, 0.288968771741755, 0.361327637243892, 3.16505961825296],
      {
        absolute: 1e-12,
      },
    );
  });

  it('takes a distance matrix as distances, even as a precomputed kernel, and less a sample that has no group', () => {
    const shares = counts.map((row) => row.map((count) => count / row.reduce((a, b) => a + b)));
    const matrix = shares.map((a) =>
      shares.map((b) => a.reduce((sum, x, j) => sum + Math.abs(x - b[j]) / 2, 0)),
    );
    const target = group.with(4, null);
    const expected = testEffect(counts, target, { ...options, permutations: 99 });
    for (const kernel of [undefined, 'precomputed']) {
      const result = testEffect(matrix, target, { kernel, order: 'none', permutations: 99 });
      expect(result).toMatchObject({ geometry: 'distances', pValue: expected.pValue, drivers: [] });
      expect(result.statistic).toBeCloseTo(expected.statistic, 10);
    }
    matrix[2][5] += 0.1;
    expectRefusal(() => testEffect(matrix, group, { geometry: 'distances' }), 'invalid-data', /mirror image/);
  });
});

describe('the permutations', () => {
  const orders = (items) =>
    items.length < 2
      ? [items]
      : items.flatMap((item, k) => orders(items.toSpliced(k, 1)).map((rest) => [item, ...rest]));
  const inner = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);
  const without = (values, vector) =>
    values.map((x, i) => x - (vector[i] * inner(values, vector)) / inner(vector, vector));

  it("are Freedman and Lane's, by the direct formula", () => {
    const value = fc.array(fc.integer({ min: -999, max: 999 }), { minLength: 6, maxLength: 6 });
    const ones = times(6, () => 1);
    const [z, x] = [
      [1, 4, 2, 8, 5, 7.5],
      [0, 0, 1, 0, 1, 1],
    ];
    const adjust = (values) => without(without(values, ones), without(z, ones));
    const f = (y) => {
      const rest = without(adjust(y), adjust(x));
      return (inner(adjust(y), adjust(y)) - inner(rest, rest)) / (inner(rest, rest) / 3);
    };
    const property = fc.property(value, (whole) => {
      const y = whole.map((each, i) => each + Math.sqrt(i + 2));
      const result = testEffect({ y }, x, { covariates: { z }, kernel: 'linear', order: 'none' });
      expect(result.statistic / f(y)).toBeCloseTo(1, 6);
      expect(result.pValue).toBe(
        orders(adjust(y)).filter((each) => f(each) > f(y) * (1 - 1e-9)).length / 720,
      );
    });
    fc.assert(property, { numRuns: 10, seed: 1 });
  });

  it('give the same p for groups as for the number that codes them, past one block of tables', () => {
    const random = createRandom(2);
    const [y, x] = [times(141, random.normal), times(141, (row) => +(row % 3 === 0))];
    const [a, b] = ['mmd', 'hsic'].map((method) => testEffect({ y }, x, { method, permutations: 199 }));
    expect([a.pValue, a.pValue > 0.05]).toEqual([b.pValue, true]);
  });

  it('find a shift among abundant taxa that only the plain map sees', () => {
    const random = createRandom(3);
    const group = random.shuffle(halves(16));
    const counts = group.map((label) => [
      ...(label === 'a' ? [3300, 2700] : [2700, 3300]),
      ...times(30, () => 40 * random.index(2)),
    ]);
    const { pValue, powers } = testEffect(counts, group, { ...few, permutations: 1999, depth: 'none' });
    expect([pValue < 0.005, powers[0].pValue > 0.05]).toEqual([true, true]);
  });

  it('count ties, and find nothing in equal rows', () => {
    expect(
      testEffect(
        times(12, () => [3, 4, 0]),
        halves(12),
        few,
      ),
    ).toMatchObject({ pValue: 1, rSquared: 0, drivers: [] });
  });

  it('find a response that rises and falls', () => {
    const x = createRandom(1).shuffle(times(40, (row) => row - 19.5));
    expect(testEffect({ y: x.map(Math.abs) }, x, { permutations: 999 }).pValue).toBeLessThan(0.005);
  });
});

describe('a design', () => {
  const subject = times(20, (row) => `s${row >> 1}`);
  const arm = times(20, (row) => (row % 2 ? 'AB'[+(row >= 10)] : 'base'));
  const x = arm.map((label, row) => (label === 'A' ? 9 : label === 'B' ? 3 : 1) + Math.sin(row) / 5);

  it('has each pair permuted at the level where it varies', () => {
    const { permute, pairs } = testEffect({ subject, arm, x }, 'arm');
    expect([permute, ...pairs.map((pair) => pair.permute)]).toEqual(['within', 'whole', 'within', 'within']);
    expect(pairs.map(({ pValue }) => pValue)).toEqual([2 / 252, 2 / 32, 2 / 32]);
  });

  it('gives no p to a pair that its strata keep apart', () => {
    const { pairs, warnings } = testEffect({ x }, arm, { strata: subject });
    expect(pairs[0]).toMatchObject({
      pValue: null,
      adjustedPValue: null,
      untestable: expect.stringMatching(/Each stratum/),
    });
    expect(warnings.join()).toMatch(/"A" against "B" has no p-value/);
  });

  it('is refused if it cannot test the target', () => {
    const refused = (options, message) =>
      expectRefusal(() => testEffect({ x }, halves(20), options), 'insufficient-data', message);
    const side = times(20, (row) => +(row < 10));
    refused({ covariates: { arm: times(20, Math.cos), side } }, /covariate "side" duplicates "target"/);
    refused(
      { covariates: { u: x, w: x.map((value, row) => value + side[row]) } },
      /Together, the covariates/,
    );
    refused({ strata: side }, /Each stratum holds a single value/);
    refused({ blocks: side }, /no degree of freedom among its 2 blocks/);
  });

  const random = createRandom(5);
  const { subject: ids, counts } = visits(
    random,
    times(16, (index) => 2 + (index % 4)),
  );
  const order = random.shuffle([...ids.keys()]);
  const table = {
    ...named(order.map((row) => counts[row])),
    kit: order.map((row) => `k${ids[row]}`),
    month: order.map((row) => `m${row - ids.indexOf(ids[row])}`),
    diet: order.map((row) => 'ab'[ids[row] % 2]),
  };

  it('has its subjects found under any name, and blocks that they cross taken for strata', () => {
    const options = { ...few, blocks: 'month' };
    const result = testEffect(table, 'diet', options);
    expect(optionsOf(result.decisions)).toMatchObject({ blocks: 'kit', strata: 'month' });
    expect(result).toMatchObject({ permute: 'whole', df: [1, 14] });
    expect(numbers(testEffect(table, 'diet', optionsOf(result.decisions)))).toEqual(numbers(result));
  });

  it('takes repeats for subjects only if their samples are alike', () => {
    const blocksOf = (unit) =>
      optionsOf(testEffect({ ...table, kit: unit }, times(56, Math.sin), few).decisions).blocks;
    expect([blocksOf(table.kit), blocksOf(random.shuffle([...table.kit]))]).toEqual(['kit', 'none']);
  });

  it('gains power from more visits, however unequal', () => {
    const power = (first, second) =>
      rejections(25, (own) => {
        const shift = deviations(own, 0.45);
        const study = visits(own, [...times(12, () => first), ...times(12, () => second)], (index) =>
          shift.map((each) => each * +(index < 12)),
        );
        return testEffect(
          study.counts,
          study.subject.map((index) => index < 12),
          { ...few, blocks: study.subject },
        );
      });
    expect(power(10, 2)).toBeGreaterThan(power(1, 1));
  });

  it('keeps its level for two random walks, which free permutations do not', () => {
    const walks = (order) => (own) =>
      testEffect({ x: series(own, 80, 1) }, series(own, 80, 1), { permutations: 39, order });
    expect(rejections(100, walks())).toBeLessThan(0.1);
    expect(rejections(20, walks('none'))).toBeGreaterThan(0.6);
  });

  it('finds the effect of treatments that take turns, as in a block design', () => {
    const blocks = (own) => {
      const { x, group } = turns(own, 6, 20, 0);
      const data = { x: x.map((value, row) => value + 3 * +(row % 6 < 2)) };
      return testEffect(data, group, { kernel: 'linear', permutations: 39, pairwise: false });
    };
    expect(rejections(20, blocks)).toBeGreaterThan(0.8);
  });

  it('keeps its level for two random walks whose rows take turns', () => {
    const walks = (own) => {
      const { x, group } = turns(own, 2, 50, 1);
      return testEffect({ x }, group, { permutations: 39 });
    };
    expect(rejections(100, walks)).toBeLessThan(0.1);
  });

  it('takes a table that is only sorted by group as independent', () => {
    const sorted = times(60, (row) => random.normal() + 3 * +(row < 30));
    expect(testEffect({ sorted }, halves(60), { permutations: 999 })).toMatchObject({
      permute: 'free',
      pValue: 0.001,
    });
  });
});

describe('depth', () => {
  const random = createRandom(4);
  const run = halves(30);
  const counts = run.map((label) => read(random, label === 'a' ? 10_000 : 500, deviations(random, 0.7)));

  it.each(['radial', 'clr', 'jaccard'])('is evened out where it differs, in the geometry %s', (geometry) => {
    const [thinned, whole] = [undefined, 'none'].map((depth) =>
      testEffect(counts, run, { ...few, geometry, depth }),
    );
    expect([thinned.pValue > 0.05, whole.pValue]).toEqual([true, 0.01]);
    expect(thinned.depth.thinnedTo).toBe(thinned.depth.least[1]);
    expect(whole.warnings[0]).toMatch(/Depth differs/);
  });

  it('is recovered from shares', () => {
    const own = counts.map((row) => [...row, 1]);
    const percentages = own.map((row) =>
      row.map((count) => +((100 * count) / row.reduce((a, b) => a + b)).toPrecision(8)),
    );
    expect(testEffect(percentages, run, few).depth).toEqual(testEffect(own, run, few).depth);
  });

  it('is not set by a nearly empty sample, which is named', () => {
    const table = {
      sample_id: times(30, (row) => `s${row}`),
      ...named(counts.with(3, read(random, 12, deviations(random, 0)))),
    };
    const { depth } = testEffect(table, run, few);
    expect([depth.nearlyEmpty, depth.thinnedTo]).toEqual([['s3'], depth.least[1]]);
  });
});

describe('beside the main test', () => {
  const random = createRandom(6);
  const group = random.shuffle(halves(40));

  it('a difference in spread is reported as one', () => {
    const counts = group.map((label) => read(random, 3000, deviations(random, label === 'a' ? 0.3 : 1.5)));
    const { dispersion, warnings } = testEffect(counts, group, few);
    expect([dispersion.pValue, dispersion.distances[0] < dispersion.distances[1]]).toEqual([0.01, true]);
    expect(warnings.join()).toMatch(/differ in spread/);
  });

  it('rare taxa in a tiny third group do not hide the drivers', () => {
    const three = group.map((label, row) => (row < 2 ? 'c' : label));
    const rare = (row) => times(400, (j) => +(j % 40 === row));
    const counts = three.map((label, row) => [
      5000,
      Math.round(Math.exp(random.normal() + (label === 'a' ? 5 : 2))),
      ...rare(row),
    ]);
    const { drivers } = testEffect(counts, three, {
      ...few,
      permutations: 999,
      depth: 'none',
      pairwise: false,
    });
    expect(drivers.map(({ column }) => column)).toContain('x2');
  });

  it('the drivers are the taxa that were changed, each with its direction and size', () => {
    const shift = times(TAXA, (j) => ({ 20: 2, 25: -2 })[j] ?? 0);
    const counts = group.map((label) =>
      read(
        random,
        3000,
        deviations(random, 0.5),
        shift.map((each) => each * +(label === 'a')),
      ),
    );
    const { drivers } = testEffect(named(counts), group, { ...few, fdr: 0.01 });
    expect(drivers.map(({ name, group, direction }) => [name, direction, group]).sort()).toEqual([
      ['OTU_20', 'higher', 'a'],
      ['OTU_25', 'higher', 'b'],
    ]);
    for (const { difference, means } of drivers)
      expect(difference).toBeCloseTo(Math.abs(means[0] - means[1]), 12);
    const all = testEffect(named(counts), group, { ...few, fdr: 1 }).drivers.map(({ qValue }) => qValue);
    expect([all.length > 50, all]).toEqual([true, all.toSorted((a, b) => a - b)]);
  });
});
