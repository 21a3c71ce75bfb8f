import { describe, expect, it } from 'vitest';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { samples } from '../../test/support/samples.ts';
import { fitPipeline, loadModel, saveModel } from '../index.ts';

const x = samples.normal(60);
const z = samples.logNormal(60, 2);
const site = Array.from(x, (_, row) => ['north', 'south', 'east'][row % 3]);
const effects = { north: 5, south: -1, east: 2 };
const y = x.map((value, row) => 3 * value - z[row] + effects[site[row]]);

describe('least squares', () => {
  it('recovers a linear rule from numbers and categories, and scores a record by name', () => {
    const model = loadModel(
      saveModel(fitPipeline({ x, site, z }, y, { steps: ['one-hot', 'least-squares'] })),
    );
    expectClose(model.predict({ x, site, z }), y, { absolute: 1e-11 });
    expectClose(model.predict({ z: 1, note: 'new', site: 'north', x: 2 }), [10], { absolute: 1e-11 });
  });

  it('shares the weight between identical columns', () => {
    const { model } = fitPipeline({ a: x, b: x }, x, { steps: ['least-squares'] });
    expectClose(model.weights, [0.5, 0.5], { absolute: 1e-5 });
  });

  it.each([10, 90])('meets the normal equations of the ridge with %d columns', (width) => {
    const columns = Array.from({ length: width }, (_, j) => [`c${j}`, samples.normal(60, j + 5)]);
    const data = Object.fromEntries(columns);
    const pipeline = fitPipeline(data, y, {
      steps: ['standardize', { step: 'least-squares', penalty: 0.3 }],
    });
    const residuals = pipeline.predict(data).map((fitted, row) => y[row] - fitted);
    const pull = pipeline.transform(data).columns.map((c) => c.reduce((s, v, i) => s + v * residuals[i], 0));
    expectClose(
      pull.map((each) => each / (60 * 0.3)),
      pipeline.model.weights,
      { absolute: 1e-9 },
    );
  });
});

describe('Gaussian classifiers', () => {
  const [data, labels] = [{ x: [0, 2, 3, 5, 7] }, ['a', 'a', 'b', 'b', 'b']];
  const density = (at, mean, variance) => Math.exp(-((at - mean) ** 2) / variance / 2) / Math.sqrt(variance);

  it.each([
    [{ step: 'discriminant', penalty: 0 }, 10 / 3, 10 / 3],
    ['gaussian-bayes', 1, 8 / 3],
  ])("follow Bayes' rule: %o", (step, varianceA, varianceB) => {
    const [a, b] = [2 * density(2.5, 1, varianceA), 3 * density(2.5, 5, varianceB)];
    const model = fitPipeline(data, labels, { steps: [step] });
    expectClose(model.predictProba({ x: 2.5 }), [a / (a + b), b / (a + b)], { absolute: 1e-7 });
    expect(model.predict({ x: [-1, 6] })).toEqual(['a', 'b']);
  });
});

describe('columns of categories', () => {
  it('pass the steps before one-hot untouched, and give zeros for an unknown or missing category', () => {
    const model = fitPipeline(
      { size: [1, null, 3], kind: ['b', 'a', 'b'] },
      {
        steps: ['impute', 'standardize', 'one-hot'],
      },
    );
    expect(model.transform({ size: [null, 3, 1], kind: ['a', 'new', null] }).toRecords()).toEqual([
      { size: 0, 'kind=a': 1, 'kind=b': 0 },
      { size: 1, 'kind=a': 0, 'kind=b': 0 },
      { size: -1, 'kind=a': 0, 'kind=b': 0 },
    ]);
  });

  it('may be all the columns, and may be numeric codes', () => {
    const steps = ['standardize', { step: 'one-hot', columns: ['soil'] }, 'least-squares'];
    const model = loadModel(saveModel(fitPipeline({ soil: [1, 2, 3, 2] }, [5, 1, 9, 1], { steps })));
    expectClose(model.predict({ soil: ['3', 2] }), [9, 1], { absolute: 1e-9 });
  });

  it('are cut to the most frequent, with a warning', () => {
    const model = fitPipeline({ id: [...'abbccd'] }, { steps: [{ step: 'one-hot', maxCategories: 2 }] });
    expect(model.transform({ id: 'b' }).names).toEqual(['id=b', 'id=c']);
    expect(model.warnings[0]).toMatch(/"id" has 4 categories/);
  });

  it('are refused before they would fill the memory', () => {
    const id = Array.from({ length: 20_000 }, (_, row) => `row ${row}`);
    const model = fitPipeline({ id }, { steps: [{ step: 'one-hot', maxCategories: 20_000 }] });
    expectRefusal(() => model.transform({ id }), 'limit-exceeded', /20000 columns/);
  });

  it('are refused without a one-hot step, and numbers written as text are numbers', () => {
    expectRefusal(() => fitPipeline({ site }, y, { steps: ['least-squares'] }), 'invalid-data', /one-hot/);
    expect(
      fitPipeline({ x: ['1.5', '2'] }, { steps: ['impute'] })
        .transform({ x: '3.5' })
        .toRows(),
    ).toEqual([[3.5]]);
  });
});

it('undoes steps that can be undone, and says which cannot', () => {
  const model = fitPipeline({ x, z }, { steps: ['impute', 'standardize'] });
  expectClose(model.inverseTransform(model.transform({ x, z })), [x, z], { absolute: 1e-12 });
  const reduced = fitPipeline({ x, z }, { steps: ['pca'] });
  expectRefusal(() => reduced.inverseTransform(reduced.transform({ x, z })), 'invalid-model', /pca/);
});

it('refuses a saved pipeline whose steps do not fit each other', () => {
  const text = saveModel(fitPipeline({ x, site, z }, y, { steps: ['one-hot', 'pca', 'least-squares'] }));
  const damages = [
    (saved) => saved.steps[0].columns[0].categories.pop(),
    (saved) => saved.steps[2].weights.pop(),
    (saved) => saved.steps.splice(1, 1),
    (saved) => saved.steps.reverse(),
    (saved) => saved.columns.names.pop(),
  ];
  for (const damage of damages) {
    const saved = JSON.parse(text);
    damage(saved);
    expectRefusal(() => loadModel(JSON.stringify(saved)), 'invalid-model');
  }
});
