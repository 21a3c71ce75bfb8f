import { expect, it } from 'vitest';
import { samples } from '../../test/support/samples.ts';
import { fitKdi, loadModel, saveModel, Table } from '../index.ts';
import { throughValues } from './through-values.ts';

const longTailed = samples.normal(100).map((z) => Math.round(Math.exp(2 + 2 * z)));

it('is the same on the fitted rows, also once saved', () => {
  const table = new Table([longTailed, samples.normal(100), samples.ties(100), new Float64Array(100)]);
  const model = fitKdi(table, { spread: 'robust' });
  const smaller = throughValues(model, table);
  expect(smaller.transform(table).columns).toEqual(model.transform(table).columns);
  expect(loadModel(saveModel(smaller), 'kdi').transform(table).columns).toEqual(
    model.transform(table).columns,
  );
});

it('shrinks the curve of a short column with a long tail, and keeps an ordinary one', () => {
  const sizesOf = (column) => {
    const model = fitKdi(column, { spread: 'robust' });
    return [model, throughValues(model, new Table([column]))].map((each) => saveModel(each).length);
  };
  const [before, after] = sizesOf(longTailed);
  expect(after).toBeLessThan(before / 10);
  expect(new Set(sizesOf(samples.normal(100))).size).toBe(1);
});
