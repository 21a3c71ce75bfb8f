import { describe, expect, it } from 'vitest';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { createRandom } from '../core/random.ts';
import { accuracy, fitProjectedBayes, logLoss } from '../index.ts';

/** Rows of normal noise, each with the label that `labelOf` gives it. */
function labelled(rows, width, seed, labelOf) {
  const random = createRandom(seed);
  const data = Array.from({ length: rows }, () => Array.from({ length: width }, random.normal));
  return { data, labels: data.map(labelOf) };
}

const band = ([a, b]) => (Math.abs(a + b) < 0.95 ? 'inside' : 'outside');

describe('fitProjectedBayes', () => {
  const [{ data, labels }, fresh] = [1, 2].map((seed) => labelled(400, 5, seed, band));
  const model = fitProjectedBayes(data, labels);

  it('finds an oblique band that plain naive Bayes cannot', () => {
    const plain = fitProjectedBayes(data, labels, { project: false });
    expect(accuracy(fresh.labels, model.predict(fresh.data))).toBeGreaterThan(0.92);
    expect(accuracy(fresh.labels, plain.predict(fresh.data))).toBeLessThan(0.8);
  });

  it('puts the useful direction first', () => {
    const [first] = model.directions;
    expect(Math.abs(first[0] + first[1]) / Math.SQRT2 / Math.hypot(...first)).toBeGreaterThan(0.97);
  });

  it('predicts the most probable class, however far the row', () => {
    const rows = [...fresh.data.slice(0, 20), [1e300, -1e300, 0, 0, 0], [1e9, 1e9, 1e9, 1e9, 1e9]];
    const probabilities = model.predictProba(rows).toRows();
    expectClose(
      probabilities.map(([a, b]) => a + b),
      rows.map(() => 1),
      { absolute: 1e-12 },
    );
    expect(model.predict(rows)).toEqual(probabilities.map(([a, b]) => (a >= b ? 'inside' : 'outside')));
  });

  it('multiplies the odds by the priors', () => {
    const odds = (priors) => {
      const [[a, b]] = fitProjectedBayes(data, labels, { priors, dimensions: 1 })
        .predictProba([data[0]])
        .toRows();
      return a / b;
    };
    expectClose(odds({ outside: 1, inside: 3 }), 3 * odds('equal'), { relative: 1e-9 });
  });

  it('takes more columns than rows, a constant column and a class of one', () => {
    const wide = (seed) => {
      const { data } = labelled(40, 200, seed, () => 0);
      return data.map((row, i) => row.map((value, j) => (j === 0 ? 7 : value + (j < 40 ? 2 * (i % 2) : 0))));
    };
    const parity = Array.from({ length: 40 }, (_, i) => i % 2);
    const fitted = fitProjectedBayes(wide(1), parity.with(0, 9));
    expect(accuracy(parity, fitted.predict(wide(2)))).toBeGreaterThan(0.94);
    expect(fitted.warnings).toEqual([expect.stringContaining('"x1"'), expect.stringContaining('9')]);
  });

  it('chooses a greater penalty for labels that are noise', () => {
    const random = createRandom(3);
    const [real, noise] = [labels, labels.map(() => random.index(2))].map(
      (target) => fitProjectedBayes(data, target, { penalty: 'auto', dimensions: 3 }).penalty,
    );
    expect(noise).toBeGreaterThan(real);
  });

  it('is not sure of labels that are noise', () => {
    const random = createRandom(4);
    const [noise, other] = [labels, fresh.labels].map((each) => each.map(() => random.index(2)));
    expect(logLoss(other, fitProjectedBayes(data, noise).predictProba(fresh.data))).toBeLessThan(
      Math.LN2 + 0.03,
    );
  });

  it('validates when a fold holds the whole of a class', () => {
    const fitted = fitProjectedBayes(data, labels, { groups: labels });
    expect(accuracy(fresh.labels, fitted.predict(fresh.data))).toBeGreaterThan(0.9);
  });

  it('refuses one class, and says when the search was cut short', () => {
    expectRefusal(
      () =>
        fitProjectedBayes(
          data,
          labels.map(() => 'a'),
        ),
      'insufficient-data',
      /two classes/,
    );
    expect(fitProjectedBayes(data, labels, { maxIterations: 2 })).toMatchObject({
      converged: false,
      warnings: [expect.stringContaining('maxIterations')],
    });
  });
});
