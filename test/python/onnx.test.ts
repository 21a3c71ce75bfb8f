// Needs a Python with onnx, onnxruntime and scikit-learn: `python3`, or the one that TEST_PYTHON names.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { fitKdi, loadModel } from '../../src/index.ts';
import { toOnnx } from '../../src/onnx/index.ts';
import { CLI, scratch } from '../support/cli.ts';
import { expectClose } from '../support/expect.ts';
import { expectOnnxOutputs, isExportable } from '../support/exported.ts';
import { newRows, pipelines } from '../support/pipelines.ts';

const python = (args, options = {}) =>
  JSON.parse(
    execFileSync(process.env.TEST_PYTHON ?? 'python3', args, {
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
      ...options,
    }),
  );

it("passes onnx.checker, and scores the same in Python's onnxruntime, for every kind of model", () => {
  const frozen = readdirSync('test/fixtures', { recursive: true })
    .filter((path) => /^format-.*\.json$/.test(path))
    .map((path) => JSON.parse(readFileSync(`test/fixtures/${path}`, 'utf8')))
    .map(({ model, data }) => ({ model: loadModel(JSON.stringify(model)), data }));
  const mixed = Object.values(pipelines).map((fit) => ({ model: fit(), data: newRows }));
  const cases = [...frozen, ...mixed].filter(({ model }) => isExportable(model));
  const { folder, write } = scratch();
  for (const [k, { model, data }] of cases.entries()) {
    write(`${k}.onnx`, toOnnx(model));
    write(`${k}.json`, JSON.stringify({ ...data, day: data.day?.map((day) => day && +day) }));
  }
  const results = python(['test/python/run.py', folder]);
  expect(Object.keys(results).length).toBeGreaterThan(30);
  for (const [k, { model, data }] of cases.entries()) expectOnnxOutputs(results[k], model, data);
});

it('has a scikit-learn transformer that works in a pipeline', () => {
  const { folder, path } = scratch({ kernelkit: `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n` });
  chmodSync(path('kernelkit'), 0o755);
  const rows = [
    [1, 5],
    [2, 3],
    [4, 4],
    [90, 0],
  ];
  const program = `
import json
from onnx_transformer import KdiTransformer
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
print(json.dumps(clone(make_pipeline(KdiTransformer(alpha=0.5))).fit_transform(${JSON.stringify(rows)}).T.tolist()))`;
  const env = {
    ...process.env,
    PATH: folder + delimiter + process.env.PATH,
    PYTHONPATH: resolve('examples'),
  };
  expectClose(python(['-B', '-c', program], { env }), fitKdi(rows, { alpha: 0.5 }).transform(rows), {
    absolute: 1e-9,
  });
});
