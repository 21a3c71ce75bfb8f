// Needs Java and a Python with pyspark, onnxruntime and pyarrow: `python3`, or the one that TEST_PYTHON names.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { toOnnx } from '../../src/onnx/index.ts';
import { tables, testEngine } from '../sql/engine-suite.ts';
import { expectOnnxOutputs } from '../support/exported.ts';
import { newRows, pipelines } from '../support/pipelines.ts';

const folder = mkdtempSync(join(tmpdir(), 'kernelkit-spark-'));
const session = spawn(process.env.TEST_PYTHON ?? 'python3', [resolve('test/spark/session.py')], {
  cwd: folder,
  env: { ...process.env, SPARK_LOCAL_IP: '127.0.0.1', SPARK_WORKER_DIR: folder },
  stdio: ['pipe', 'pipe', 'inherit'],
});
const replies = createInterface(session.stdout)[Symbol.asyncIterator]();

async function ask(request) {
  session.stdin.write(`${JSON.stringify(request)}\n`);
  const { value, done } = await replies.next();
  if (done) throw new Error('Spark stopped. Is pyspark installed?');
  const { result, error } = JSON.parse(value, (_, item) => (item?.number ? Number(item.number) : item));
  if (error) throw new Error(error);
  return result;
}

beforeAll(async () => {
  const typeOf = ([cell]) =>
    typeof cell === 'string' ? 'STRING' : cell instanceof Date ? 'TIMESTAMP' : 'DOUBLE';
  const inMilliseconds = { ...newRows, day: newRows.day.map((day) => day && +day) };
  for (const [view, columns] of Object.entries({ ...tables, inMilliseconds })) {
    const columnData = Object.entries(columns).map(([name, data]) => ({ name, data, type: typeOf(data) }));
    const parquet = join(folder, `${view}.parquet`);
    writeFileSync(parquet, new Uint8Array(parquetWriteBuffer({ columnData })));
    await ask({ view, parquet });
  }
});

afterAll(async () => {
  session.stdin.end();
  if (session.exitCode === null) await once(session, 'exit');
  rmSync(folder, { recursive: true, force: true });
});

it('runs on two executors', async () => {
  expect(await ask({})).toBe(2);
});

testEngine('spark', (sql) => ask({ sql }));

it.each(['the default regression', 'the default classifier'])(
  'scores %s in onnxruntime on its executors',
  async (name) => {
    const model = pipelines[name]();
    const onnx = join(folder, 'model.onnx');
    writeFileSync(onnx, toOnnx(model));
    const records = (await ask({ onnx, view: 'inMilliseconds' })).sort((a, b) => a.id - b.id);
    const cellsOf = (key) => records.map((record) => record[key]);
    const results = Object.fromEntries(['predicted', 'lower', 'upper'].map((key) => [key, cellsOf(key)]));
    results.probabilities = model.classes?.map((_, k) => cellsOf('probabilities').map((row) => row[k]));
    expectOnnxOutputs(results, model, newRows);
  },
);
