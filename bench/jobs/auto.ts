import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRandom, type Random } from '../../src/core/random.ts';
import { loadModel } from '../../src/index.ts';
import { readFileSheet } from '../../src/io/node.ts';
import {
  fitTable,
  geometricMean,
  MIXED,
  splitTables,
  tablesIn,
  testLoss,
  writeSplit,
} from '../auto-tables.ts';
import { defineJob, type Work, within } from '../harness/job.ts';

/** The whole command on each table, with its cross-validation. The answer is each test loss. */
function commands({ tables }: { tables: string }): Work {
  const work: Work = () => {
    work.peakMb = Math.max(...tablesIn(tables).map((name) => fitTable(tables, name).peakMb));
    return [];
  };
  work.answer = () => Promise.all(tablesIn(tables).map((name) => testLoss(tables, name)));
  return work;
}

/** Our losses over the peer's are at most `mean` as a geometric mean, and none is over `worst`. */
function lossWithin(mean: number, worst = mean) {
  return (ours: Float64Array, theirs: Float64Array) => {
    const ratios = ours.map((loss, k) => loss / theirs[k]);
    const [typical, most] = [geometricMean(ratios), Math.max(...ratios)];
    return {
      ok: typical <= mean && most <= worst,
      note: `loss ratio ${typical.toFixed(3)}, at most ${most.toFixed(3)}`,
    };
  };
}

function mixedTables(folder: string) {
  if (!existsSync(MIXED)) return undefined;
  splitTables(MIXED, join(folder, 'tables'));
  return { tables: join(folder, 'tables') };
}

/** Friedman's first function, with two thresholds added. Twelve of the columns are noise. */
function signalOf(x: number[]): number {
  const smooth = 10 * Math.sin(Math.PI * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4];
  return smooth + (x[5] > 0.7 ? 3 : 0) + (x[6] > 0.4 && x[7] < 0.3 ? 4 : 0);
}

const long = (command: string, targetOf: (signal: number, random: Random) => number | string) =>
  defineJob({
    name: `${command} with nothing set, 100,000 × 20`,
    slow: true,
    inputs(folder) {
      const random = createRandom(1);
      const rows = Array.from({ length: 133_334 }, () => {
        const x = Array.from({ length: 20 }, () => Math.round(1e6 * random.uniform()) / 1e6);
        return [...x, targetOf(signalOf(x), random)].join();
      });
      const header = [...Array.from({ length: 20 }, (_, j) => `x${j + 1}`), 'target'].join();
      writeSplit(join(folder, 'tables'), `${command}-long`, [header, ...rows]);
      return { tables: join(folder, 'tables') };
    },
    run: commands,
    peers: [
      { name: 'CatBoost, one fit', run: 'auto.py:catboost', target: 1, agree: lossWithin(1.15) },
      // This peer is here for its loss.
      {
        name: 'HistGradientBoosting, one fit',
        run: 'auto.py:hist_gradient_boosting',
        target: 0,
        agree: lossWithin(1),
      },
    ],
  });

export default [
  defineJob({
    name: 'classify and regress with nothing set, 14 tables with text and gaps',
    slow: true,
    inputs: mixedTables,
    run: commands,
    peers: [{ name: 'CatBoost, one fit', run: 'auto.py:catboost', target: 1, agree: lossWithin(0.97, 1.15) }],
  }),
  long('regress', (signal, random) => (signal + random.normal()).toFixed(4)),
  long('classify', (signal, random) => (signal + 2 * random.normal() > 16 ? 'high' : 'low')),
  defineJob({
    // Under 1 ms a record is under 200 ms here.
    name: 'Score 200 single records, a blend',
    slow: true,
    inputs(folder) {
      const made = mixedTables(folder);
      return made && { ...made, name: 'regress-white_wine', count: 200 };
    },
    async run({ tables, name, count }) {
      fitTable(tables, name);
      const model = loadModel(readFileSync(join(tables, `${name}.json`), 'utf8'), 'pipeline');
      const sheet = await readFileSheet(join(tables, `${name}.test.csv`));
      const records = Array.from({ length: count }, (_, row) =>
        Object.fromEntries(sheet.fields.map((field) => [field.name, field.numbers()[row]])),
      );
      return () => records.map((record) => model.predict(record)[0] as number);
    },
    peers: [{ name: 'CatBoost', run: 'auto.py:single_records', target: 0, agree: within(0.2) }],
  }),
];
