import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import {
  accuracy,
  adjustedRandIndex,
  fitHyperplane,
  fitIca,
  fitProjectedBayes,
  fitPursuitRegression,
  rSquared,
  Table,
} from '../../src/index.ts';
import { decodePng } from '../../src/io/png.ts';
import { dot } from '../../src/numeric/vectors.ts';
import { correlation, heldOut } from '../support/pursuit.ts';
import { readShared, sharedPath } from '../support/shared.ts';

// The defaults were developed on these data, so a regression check guards against getting worse, and no more.

describe('regression check: ICA', () => {
  it("finds the foetal and the mother's heartbeats", () => {
    const { time: _, ...channels } = readShared('data/signals/foetal_ecg.csv');
    const lags = Array.from({ length: 200 }, (_, k) => 70 + k);
    const rates = fitIca(channels)
      .transform(channels)
      .columns.map((source) => {
        const energy = source.map((value) => value * value);
        const echoes = lags.map((lag) => dot(energy.subarray(lag), energy));
        return (60 * 250) / lags[echoes.indexOf(Math.max(...echoes))];
      });
    expect(Math.abs(rates[0] - 80)).toBeLessThan(4);
    expect(rates.some((rate) => Math.abs(rate - 135) < 3)).toBe(true);
  });

  it('unmixes two blends of photos', () => {
    const [cat, coffee] = ['cat', 'coffee'].map(
      (name) => decodePng(readFileSync(sharedPath(`data/signals/${name}_grey.png`))).pixels.columns[0],
    );
    const blends = new Table(
      [0.7, 0.45].map((share) => cat.map((level, i) => Math.round(share * level + (1 - share) * coffee[i]))),
    );
    const { columns } = fitIca(blends, { differences: true }).transform(blends);
    for (const photo of [cat, coffee]) {
      expect(Math.max(...columns.map((source) => correlation(source, photo)))).toBeGreaterThan(0.999);
    }
  });
});

it('regression check: projected naive Bayes has a mean accuracy of at least 0.91 on eight tables', () => {
  const names = ['wine', 'vehicle', 'sonar', 'digits', 'pendigits', 'satimage', 'yale_b_faces', 'phoneme'];
  const scores = names.map((name) => {
    const { x, y, test, actual } = heldOut(`tabular/${name}`);
    return accuracy(actual, fitProjectedBayes(new Table(x), y).predict(new Table(test)));
  });
  expect(scores.reduce((sum, score) => sum + score) / names.length).toBeGreaterThanOrEqual(0.91);
});

it.each([
  ['tabular/concrete', 0.845],
  ['tabular/california_housing', 0.759],
  ['soil/macedonia_soc', 0.281],
])(
  'regression check: pursuit regression on %s, by default and with three terms, beats the R² of FKSUM and ppr',
  (name, theirs) => {
    const { x, y, test, actual } = heldOut(name, ['id', 'X', 'Y']);
    for (const terms of ['auto', 3]) {
      const model = fitPursuitRegression(new Table(x), y, { terms });
      expect(rSquared(actual, model.predict(new Table(test)))).toBeGreaterThan(theirs);
    }
  },
);

it('regression check: pursuit regression finds the fat in a spectrum, as least squares does', () => {
  const { x, y, test, actual } = heldOut('mixed/regression/meat_fat');
  expect(rSquared(actual, fitPursuitRegression(new Table(x), y).predict(new Table(test)))).toBeGreaterThan(
    0.94,
  );
});

it('regression check: the hyperplane parts setosa from the other irises', () => {
  const { class: species, ...measurements } = readShared('data/tabular/iris.csv');
  expect(
    adjustedRandIndex(
      species.map((name) => name === 'setosa'),
      fitHyperplane(measurements).labels,
    ),
  ).toBe(1);
});
