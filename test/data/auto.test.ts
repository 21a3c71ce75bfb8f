import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { writeSplit } from '../../bench/auto-tables.ts';
import { classify, logLoss, regress, rmse } from '../../src/index.ts';
import { readFileSheet } from '../../src/io/node.ts';
import { readShared, sharedPath } from '../support/shared.ts';

async function testLoss(name, isClasses) {
  const path = sharedPath(`data/mixed/${isClasses ? 'classification' : 'regression'}/${name}.csv`);
  const folder = mkdtempSync(join(tmpdir(), 'kernelkit-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeSplit(folder, name, readFileSync(path, 'utf8').trimEnd().split('\n'));
  const [train, test] = await Promise.all(
    ['train', 'test'].map((part) => readFileSheet(join(folder, `${name}.${part}.csv`))),
  );
  const target = test.field('target');
  if (isClasses) return logLoss(target.labels(), classify(train, 'target').model.predictProba(test));
  return rmse(target.numbers(), regress(train, 'target').model.predict(test));
}

// The defaults were tuned on these tables, so this guards against getting worse. It says nothing of other tables.
it("regression check: the default has at most 0.97 of CatBoost's loss over 14 tables, and 1.15 on each", {
  timeout: 600_000,
}, async () => {
  const { table, loss, catboost } = readShared('reference/mixed_losses.csv');
  const ratios = [];
  for (const [k, name] of table.entries())
    ratios.push((await testLoss(name, loss[k] === 'log loss')) / catboost[k]);
  expect(Math.max(...ratios)).toBeLessThanOrEqual(1.15);
  expect(ratios.reduce((product, ratio) => product * ratio) ** (1 / 14)).toBeLessThanOrEqual(0.97);
});
