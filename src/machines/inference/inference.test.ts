import { describe, expect, it } from 'vitest';
import { blobs, directGram, directHsic, directMmd, sparseRows } from '../../../test/oracles/machines.ts';
import { expectClose, expectRefusal } from '../../../test/support/expect.ts';
import { createRandom } from '../../core/random.ts';
import { fitEmbeddings, hsicTest, linear, mmdTest, onSphere, radial, rbf } from '../../index.ts';

const range = (count, value) => Array.from({ length: count }, (_, row) => value(row));

/** Kolmogorov's distance between some p-values and the uniform distribution. 0.115 is its 1% point for 200. */
function distanceFromUniform(test) {
  const sorted = range(200, (seed) => test(createRandom(seed, 7), seed).pValue).sort((a, b) => a - b);
  return Math.max(...sorted.map((p, i) => Math.abs(p - (i + 0.5) / 200)));
}

/** Every labelling of `count` rows with 0 and 1. */
const labellings = (count) => range(2 ** count, (bits) => range(count, (row) => (bits >> row) & 1));

describe('mmdTest', () => {
  it('gives the unbiased MMD² of each pair, and their weighted mean', () => {
    const rows = sparseRows(47, 5, 0.4);
    const labels = range(47, (row) => 'abbccc'[row % 6]);
    const { statistic, pairs, sizes, kernel } = mmdTest(rows, labels, { kernel: onSphere(rbf()) });
    const expected = pairs.map(({ groups }) => directMmd(directGram(rows, kernel), labels, ...groups));
    expectClose(
      pairs.map((pair) => pair.statistic),
      expected,
      { absolute: 1e-13 },
    );
    const weights = [sizes[0] * sizes[1], sizes[0] * sizes[2], sizes[1] * sizes[2]];
    const total = weights.reduce((a, b) => a + b);
    expect(statistic).toBeCloseTo(
      expected.reduce((sum, each, k) => sum + (each * weights[k]) / total, 0),
      13,
    );
  });

  it('never gives a p of zero', () => {
    const groups = range(40, (row) => row < 20);
    expect(
      mmdTest(
        range(40, (row) => row + 1000 * groups[row]),
        groups,
        { permutations: 99 },
      ).pValue,
    ).toBe(0.01);
  });

  it.each([
    ['free', undefined, [0, 0, 0, 0, 1, 1, 1, 1, 1, 1], 210],
    ['within', [0, 0, 1, 1, 2, 2, 3, 3, 3, 3], [0, 1, 0, 1, 1, 0, 0, 0, 1, 1], 48],
    ['whole', [0, 0, 0, 1, 1, 2, 3, 3, 4, 5], [0, 0, 0, 0, 0, 0, 1, 1, 1, 1], 20],
  ])('enumerates a small %s design', (permute, blocks, labels, count) => {
    const rows = sparseRows(10, 3, 0);
    const result = mmdTest(rows, labels, { blocks });
    const ones = (each, block) => each.filter((label, row) => label && blocks?.[row] === block).length;
    const leaders = (each) =>
      each.filter((label, row) => label && blocks.indexOf(blocks[row]) === row).length;
    const allowed = labellings(10).filter((each) =>
      permute === 'whole'
        ? leaders(each) === 3 && each.every((label, row) => label === each[blocks.indexOf(blocks[row])])
        : (blocks ?? [undefined]).every((block) => ones(each, block) === ones(labels, block)),
    );
    const gram = directGram(rows, result.kernel);
    // Whole blocks are compared by their mean embeddings.
    const units =
      permute === 'whole'
        ? range(6, (block) => [...blocks.keys()].filter((row) => blocks[row] === block))
        : range(10, (row) => [row]);
    const mean = (items, value) => items.reduce((sum, item) => sum + value(item), 0) / items.length;
    const matrix = units.map((a) => units.map((b) => mean(a, (i) => mean(b, (j) => gram[i][j]))));
    const mmd = (each) =>
      directMmd(
        matrix,
        units.map(([row]) => each[row]),
        0,
        1,
      );
    expect(result.statistic).toBeCloseTo(mmd(labels), 13);
    const hits = allowed.filter((each) => mmd(each) > result.statistic - 1e-12);
    expect(result).toMatchObject({
      permute,
      exact: true,
      permutations: count - 1,
      pValue: hits.length / count,
    });
  });

  it('counts ties', () => {
    expect(
      mmdTest(
        range(30, () => 3),
        range(30, (row) => row % 2),
      ).pValue,
    ).toBe(1);
    expect(
      mmdTest(
        range(30, (row) => (row % 3) / 10),
        range(30, (row) => row % 2),
      ).pValue,
    ).toBe(1);
  });

  it('has uniform p-values under the null', () => {
    const groups = range(24, (row) => 'aabbbc'[row % 6]);
    const test = (_, seed) =>
      mmdTest(sparseRows(24, 6, 0.6, seed), groups, {
        kernel: onSphere(rbf()),
        permutations: 99,
        pairwise: false,
        seed,
      });
    expect(distanceFromUniform(test)).toBeLessThan(0.115);
  });

  it('stays valid for cages only when it is told of them', () => {
    const cages = range(42, (row) => Math.floor(Math.sqrt(4 * row)));
    const test = (blocks) => (random, seed) => {
      const effects = range(13, random.normal);
      const values = cages.map((cage) => effects[cage] + 0.2 * random.normal());
      return mmdTest(
        values,
        cages.map((cage) => cage % 2),
        { blocks, permutations: 99, seed },
      );
    };
    expect(distanceFromUniform(test(cages))).toBeLessThan(0.115);
    expect(distanceFromUniform(test(undefined))).toBeGreaterThan(0.3);
  });

  it("adjusts the pairs by Holm's method", () => {
    const { rows, labels } = blobs(45, 3, { spread: 1.6 });
    const pairs = mmdTest(rows, labels).pairs.toSorted((a, b) => a.pValue - b.pValue);
    const [a, b, c] = pairs.map(({ pValue }, rank) => (3 - rank) * pValue);
    expect(pairs.map((pair) => pair.adjustedPValue)).toEqual([a, Math.max(a, b), Math.max(a, b, c)]);
  });

  it('permutes each pair at the level where it varies, and gives no p to one that cannot be permuted', () => {
    const blocks = range(22, (row) => row >> 1);
    const groups = blocks.map((subject, row) => (row % 2 ? 'AAAAABBBBBC'[subject] : 'base'));
    groups[20] = 'C';
    const values = groups.map((group, row) => (group === 'A' ? 9 : 1) + Math.sin(row) / 5);
    const { pairs, warnings } = mmdTest(values, groups, { blocks });
    expect(pairs[0]).toMatchObject({ groups: ['A', 'B'], pValue: 2 / 252, exact: true });
    expect(pairs[1]).toMatchObject({ groups: ['A', 'C'], pValue: null, adjustedPValue: null });
    expect(warnings[0]).toMatch(/"A" against "C" has no p-value. A group lies in a single block/);
  });

  it('refuses designs that cannot be tested', () => {
    const values = [1, 2, 3, 4, 5];
    expectRefusal(() => mmdTest(values, [...'aaaab']), 'insufficient-data', /"b" has one row/);
    expectRefusal(() => mmdTest(values, [...'aaaaa']), 'insufficient-data', /two groups/);
    const blocks = [...'xxyyy'];
    expectRefusal(
      () => mmdTest(values, [...'aabbb'], { blocks, permute: 'within' }),
      'insufficient-data',
      /single value/,
    );
    expectRefusal(
      () => mmdTest(values, [...'ababb'], { blocks, permute: 'whole' }),
      'invalid-data',
      /"x" has 2/,
    );
    expect(mmdTest(values, [...'aabbb']).warnings[0]).toMatch(/only 10 arrangements/);
  });
});

describe('hsicTest', () => {
  it('gives the unbiased HSIC', () => {
    const [rows, others] = [sparseRows(23, 5, 0.4), sparseRows(23, 2, 0, 2)];
    const { statistic, kernel, otherKernel } = hsicTest(rows, others, { otherKernel: linear() });
    expect(statistic).toBeCloseTo(directHsic(directGram(rows, kernel), directGram(others, otherKernel)), 13);
  });

  it('finds a dependence that has no correlation', () => {
    const x = range(60, (row) => row - 29.5);
    expect(hsicTest(x, x.map(Math.abs)).pValue).toBe(0.001);
  });

  it('has uniform p-values under the null, for a value that belongs to a subject too', () => {
    const free = (random, seed) =>
      hsicTest(range(20, random.normal), range(20, random.normal), { permutations: 99, seed });
    expect(distanceFromUniform(free)).toBeLessThan(0.115);
    const blocks = range(30, (row) => Math.floor(Math.sqrt(4 * row)));
    const bySubject = (random, seed) => {
      const [level, age] = [range(11, random.normal), range(11, random.normal)];
      const values = blocks.map((subject) => level[subject] + 0.2 * random.normal());
      return hsicTest(
        values,
        blocks.map((subject) => age[subject]),
        { blocks, permutations: 99, seed },
      );
    };
    expect(distanceFromUniform(bySubject)).toBeLessThan(0.115);
  });

  it('refuses a constant, and a variable of another length', () => {
    expectRefusal(() => hsicTest([1, 2, 3, 4], [5, 5, 5, 5]), 'insufficient-data', /same value/);
    expectRefusal(() => hsicTest([1, 2, 3, 4], [1, 2]), 'invalid-data', /2 values/);
  });
});

describe('fitEmbeddings', () => {
  it('gives the distance and difference of the means with the linear kernel', () => {
    const model = fitEmbeddings(
      [
        [0, 0],
        [2, 0],
        [4, 3],
        [4, 5],
      ],
      [...'aabb'],
      { kernel: linear() },
    );
    expectClose(model.distances, [0, 5, 5, 0], { absolute: 1e-12 });
    const [atA, atB] = model.witness([
      [1, 0],
      [4, 4],
    ]);
    expect(atA - atB).toBeCloseTo(25, 10);
  });

  it('is the same on the simplex as on the sphere', () => {
    const [rows, groups] = [sparseRows(30, 6, 0.5), range(30, (row) => row % 3)];
    const onSimplex = fitEmbeddings(rows, groups, { kernel: onSphere(rbf()) });
    expectClose(onSimplex.distances, fitEmbeddings(radial(rows), groups).distances, { absolute: 1e-14 });
  });
});
