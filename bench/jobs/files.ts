// The built command line, from file to file, in a process of its own and with its start-up.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createRandom } from '../../src/core/random.ts';
import { readFileBatches, toSheet, writeFileSheet } from '../../src/io/node.ts';
import { sharedPath } from '../../test/support/shared.ts';
import { runCommand } from '../harness/command.ts';
import { type Agreement, defineJob, type Job, type Peer, type Work } from '../harness/job.ts';

type Files = { source: string; output: string };

const COMPARED_ROWS = 1000;
const BATCH_ROWS = 100_000;

/** Eight log-normal columns, to six decimals. */
async function* logNormalBatches(rows: number) {
  const random = createRandom(1);
  const draw = () => Math.round(1e6 * Math.exp(random.normal())) / 1e6;
  for (let done = 0; done < rows; done += BATCH_ROWS) {
    yield toSheet(
      Object.fromEntries([...'abcdefgh'].map((name) => [name, new Float64Array(BATCH_ROWS).map(draw)])),
    );
  }
}

function scale({ source, output }: Files): Work {
  const work: Work = async () => {
    work.peakMb = runCommand(['scale', source, '-o', output]).peakMb;
    return [];
  };
  work.answer = async () => {
    for await (const { fields } of readFileBatches(output))
      return fields[0].numbers().subarray(0, COMPARED_ROWS);
    return [];
  };
  return work;
}

/** The two transforms differ, but both keep the order of the rows. */
function sameOrder(ours: Float64Array, theirs: Float64Array): Agreement {
  const order = [...ours.keys()].sort((a, b) => ours[a] - ours[b] || theirs[a] - theirs[b]);
  const ok =
    ours.length === theirs.length && order.every((row, i) => i === 0 || theirs[order[i - 1]] <= theirs[row]);
  return { ok, note: ok ? 'same order' : 'another order' };
}

const pandas: Peer<Files> = {
  name: 'pandas, QuantileTransformer',
  run: 'files.py:with_pandas',
  agree: sameOrder,
};
const pyarrow: Peer<Files> = {
  name: 'pyarrow, QuantileTransformer',
  run: 'files.py:with_pyarrow',
  agree: sameOrder,
};

function generated(millions: number, ending: 'csv' | 'parquet', peers: Peer<Files>[]): Job {
  return defineJob({
    name: `\`scale\`, ${ending === 'csv' ? 'CSV' : 'Parquet'} to the same, ${millions}e6 × 8`,
    async inputs(folder) {
      const files = { source: join(folder, `source.${ending}`), output: join(folder, `output.${ending}`) };
      await writeFileSheet(files.source, logNormalBatches(millions * 1e6));
      return files;
    },
    run: scale,
    peers,
    slow: millions > 1,
  });
}

export default [
  defineJob({
    name: '`scale`, California housing, with start-up',
    inputs(folder) {
      const source = sharedPath('data/tabular/california_housing.csv');
      return existsSync(source) ? { source, output: join(folder, 'output.csv') } : undefined;
    },
    run: scale,
    peers: [{ ...pandas, run: 'files.py:with_pandas_from_cold' }],
  }),
  generated(1, 'csv', [pandas, pyarrow]),
  generated(1, 'parquet', [pandas]),
  generated(20, 'csv', [pandas, pyarrow]),
  generated(20, 'parquet', [pandas]),
];
