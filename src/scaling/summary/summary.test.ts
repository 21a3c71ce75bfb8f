import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { expectClose, expectRefusal } from '../../../test/support/expect.ts';
import { samples } from '../../../test/support/samples.ts';
import { createKdiSummary, fitDensity, fitKdi, loadModel, polyExp, saveModel } from '../../index.ts';

const ROWS = 60_000;
const parts = (x, cuts) => [0, ...cuts].map((cut, i) => x.subarray(cut, cuts[i]));

describe.each(Object.keys(samples))('the summary of %s data', (kind) => {
  const x = samples[kind](ROWS);
  const points = x.subarray(0, 500);
  const whole = createKdiSummary().add(x);

  it('fits as the rows do, at every alpha that it serves', () => {
    const [least] = whole.leastAlphas();
    expect(least).toBeLessThan(0.02);
    const plain = [{ alpha: least }, { alpha: 0.1 }, {}, { alpha: 1e4 }, { kernel: polyExp(1) }];
    const usual = [{}, { alpha: least }, { alpha: 0.1 }, { alpha: 3 }];
    for (const options of [...plain.map((each) => ({ ...each, spread: 'sd' })), ...usual]) {
      expectClose(whole.fit(options).transform(points), fitKdi(x, options).transform(points), {
        absolute: 1e-8,
      });
    }
    expect(whole.fit().warnings).toEqual([]);
  });

  it('is the same however the rows are batched, saved and merged', () => {
    const expected = whole.fit().transform(points);
    fc.assert(
      fc.property(fc.array(fc.nat(ROWS), { minLength: 2, maxLength: 4 }), (cuts) => {
        const batches = parts(
          x,
          cuts.sort((a, b) => a - b),
        );
        const streamed = batches.reduce((summary, batch) => summary.add(batch), createKdiSummary());
        const merged = batches
          .map((batch) => createKdiSummary().add(batch))
          .reduceRight((summary, part) => summary.merge(part));
        for (const summary of [streamed, loadModel(saveModel(merged))]) {
          expect(summary.rowCount).toBe(ROWS);
          expectClose(summary.leastAlphas(), whole.leastAlphas(), { relative: 1e-9 });
          expectClose(summary.fit().transform(points), expected, { absolute: 1e-10 });
        }
      }),
      { numRuns: 2 },
    );
  });

  it('saves in under 1 MB', () => {
    expect(saveModel(whole).length).toBeLessThan(1e6);
  });
});

describe('createKdiSummary', () => {
  const x = samples.normal(ROWS);

  it('is exact for any options while the distinct values are few', () => {
    const few = samples.logNormal(700).map(Math.round);
    const summary = createKdiSummary();
    for (const value of few) summary.add([value]);
    for (const options of [{ alpha: 0 }, { alpha: 1e-7 }, { spread: 'robust' }]) {
      expectClose(summary.fit(options).transform(few), fitKdi(few, options).transform(few), {
        absolute: 1e-10,
      });
    }
  });

  it('refuses an alpha below its resolution, and names one that works', () => {
    const summary = createKdiSummary().add({ x });
    expect(summary.serves({ alpha: 1e-4 })).toBe(false);
    const { message } = expectRefusal(() => summary.fit({ alpha: 1e-4 }), 'limit-exceeded', /"x"/);
    expect(summary.serves({ alpha: Number(message.match(/at least (\S+)/)[1]) })).toBe(true);
  });

  it('says when a robust spread is estimated', () => {
    const model = createKdiSummary().add(x).fit({ spread: 'robust' });
    expectClose(model.bandwidths, fitKdi(x, { spread: 'robust' }).bandwidths, { relative: 1e-3 });
    expect(model.warnings).toEqual([expect.stringContaining('quartiles')]);
  });

  it('finds the default spread of the rows, or says that it may not have', () => {
    for (let sigma = 0.5; sigma < 10; sigma *= 1.2) {
      const skewed = x.map((value) => Math.exp(sigma * value));
      for (const column of [skewed, skewed.map((value, row) => (row % 5 ? 0 : value))]) {
        const model = createKdiSummary().add(column).fit();
        if (model.warnings.length > 0) expect(sigma).toBeGreaterThan(3);
        else expectClose(model.bandwidths, fitKdi(column).bandwidths, { relative: 1e-9 });
      }
    }
  });

  it('keeps the standard deviation as the default of a summary that was saved with it', () => {
    const { halving, checksum, ...state } = JSON.parse(saveModel(createKdiSummary().add([0, 1, 2, 3, 100])));
    const { schema, ...columns } = state.columns;
    const opened = loadModel(JSON.stringify({ ...state, columns, version: 1 }));
    for (const summary of [opened, loadModel(saveModel(opened))])
      expectClose(summary.fit().bandwidths, [Math.sqrt(1941.7)], { relative: 1e-12 });
  });

  it('serves densities', () => {
    const summary = createKdiSummary().add({ x });
    const at = [-3, -1, 0, 0.4, 2];
    const options = { bandwidth: 0.01 };
    expectClose(summary.density('x', options).pdf(at), fitDensity(x, options).pdf(at), { absolute: 1e-8 });
    expectClose(summary.density().bandwidth, fitDensity(x).bandwidth, { relative: 0.01 });
    expectRefusal(() => summary.density('x', { bandwidth: 1e-5 }), 'limit-exceeded', /bandwidth/);
    expectRefusal(() => summary.density('y'), 'column-mismatch');
  });

  it('refuses a rule that its cells are too coarse for, instead of taking them for ties', () => {
    const skewed = samples.normal(400_000).map((value) => Math.exp(2 * value));
    expectRefusal(() => createKdiSummary().add(skewed).density(), 'limit-exceeded', /bandwidth/);
  });

  it('matches columns by name, and loses nothing to a bad batch', () => {
    const summary = createKdiSummary().add({ a: [1, 2], b: [10, null] });
    const before = saveModel(summary);
    expectRefusal(() => summary.add({ a: [3], b: [Infinity] }), 'invalid-data');
    expectRefusal(() => summary.add({ a: x, b: x.with(9, Infinity) }), 'invalid-data');
    expectRefusal(() => summary.merge(createKdiSummary().add({ a: [3] })), 'column-mismatch');
    expect(saveModel(summary)).toBe(before);
    summary.merge(createKdiSummary().add({ b: [30, 90], a: [3, 9] }));
    const data = { a: [1, 2, 3, 9], b: [10, null, 30, 90] };
    expectClose(summary.fit().transform(data), fitKdi(data).transform(data), { absolute: 1e-10 });
  });

  it('opens cells that were saved in format version 1', () => {
    const frozen = `{"format":"kernelkit","version":1,"kind":"kdi-summary",
      "columns":{"names":["x"],"named":true},"rowCount":3,"sketches":[{
      "moments":{"count":3,"min":0.25,"max":6.5,"meanAboveMin":2.25,"rootSquares":4.911720676097125},
      "content":{"width":1,"keys":[0,6],"moments":[2,0,0.125,0,0.0078125,0,0.00048828125,0,1,0,0,0,0,0,0,0]}}]}`;
    const at = [0.3, 0.75, 4];
    expectClose(
      loadModel(frozen).fit().transform(at),
      fitKdi([0.25, 0.75, 6.5], { spread: 'sd' }).transform(at),
      {
        absolute: 1e-9,
      },
    );
  });

  it('refuses a saved summary whose cells are damaged', () => {
    const saved = JSON.parse(saveModel(createKdiSummary().add(x)));
    saved.sketches[0].content.moments[0] += 1;
    expectRefusal(() => loadModel(JSON.stringify(saved)), 'invalid-model');
  });
});
