// The built command line, from file to file, in a process of its own and with its start-up.
import { closeSync, existsSync, fsyncSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createRandom } from '../../src/core/random.ts';
import { readFileBatches, type Sheet, toSheet, writeFileSheet } from '../../src/io/node.ts';
import { sharedPath } from '../../test/support/shared.ts';
import { runCommand } from '../harness/command.ts';
import { type Agreement, defineJob, type Job, type Peer, type Work, within } from '../harness/job.ts';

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

/** An identifier, a time, a category, a name and four measurements, of which one has gaps. */
async function* mixedBatches(rows: number) {
  const random = createRandom(2);
  const kinds = ['oak', 'beech', 'spruce, Norway', 'Föhre'];
  const each = <Value>(make: (row: number) => Value) =>
    Array.from({ length: BATCH_ROWS }, (_, row) => make(row));
  const measured = (draw: () => number) => Float64Array.from(each(() => Math.round(1e4 * draw()) / 1e4));
  for (let done = 0; done < rows; done += BATCH_ROWS) {
    yield toSheet({
      a: measured(() => Math.exp(random.normal())),
      b: measured(random.normal),
      c: measured(() => random.index(20)),
      d: measured(() => (random.uniform() < 0.1 ? Number.NaN : random.uniform())),
      id: Int32Array.from(each((row) => done + row)),
      time: each((row) => new Date(1.6e12 + 60_000 * (done + row)).toISOString().slice(0, 19)),
      kind: each(() => kinds[random.index(kinds.length)]),
      name: each(() => `u${random.index(2 ** 28).toString(16)}`),
    });
  }
}

async function* wideBatches(columns: number, rows: number) {
  const random = createRandom(3);
  const draw = () => Math.round(Math.exp(2 + 2 * random.normal()));
  yield toSheet(
    Object.fromEntries(
      Array.from({ length: columns }, (_, j) => [`g${j}`, new Float64Array(rows).map(draw)]),
    ),
  );
}

/** The command on so many threads. With one, it also reads and writes its files in that thread. */
function scale({ source, output }: Files, threads = 1): Work {
  const work: Work = async () => {
    work.peakMb = runCommand(['scale', source, '-o', output, '--threads', String(threads)]).peakMb;
    return [];
  };
  work.answer = async () => {
    const first: number[] = [];
    for await (const { fields } of readFileBatches(output)) {
      first.push(...fields[0].numbers().subarray(0, COMPARED_ROWS - first.length));
      if (first.length === COMPARED_ROWS) break;
    }
    return first;
  };
  return work;
}

/** Replacing a file makes the system send the new one to the disk, which no thread can hasten. So the old one goes first. */
function scaleAfresh(files: Files, threads: number): Work {
  const scaled = scale(files, threads);
  const work: Work = async () => {
    rmSync(files.output, { force: true });
    const answer = await scaled();
    work.peakMb = scaled.peakMb;
    return answer;
  };
  return Object.assign(work, { answer: scaled.answer });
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

const polars: Peer<Files> = {
  name: 'polars, QuantileTransformer',
  run: 'files.py:with_polars',
  agree: sameOrder,
};

const oneThread: Peer<Files> = {
  name: 'the same, on one thread',
  run: (files) => scaleAfresh(files, 1),
  target: 1.6,
  agree: within(0),
};

/** A peer as a user's script would run it: in a new process, with Python's start and its imports. */
const fromCold = (peer: Peer<Files>): Peer<Files> => ({
  ...peer,
  name: `${peer.name}, in a new process as ours is`,
  run: `${peer.run}_from_cold`,
});

const ENDINGS = { CSV: 'csv', Parquet: 'parquet', Arrow: 'arrow', 'JSON Lines': 'jsonl' };

function generated(
  format: keyof typeof ENDINGS,
  shape: string,
  batches: () => AsyncIterable<Sheet>,
  peers: Peer<Files>[],
  threads = 1,
): Job {
  return defineJob({
    name: `\`scale\`, ${format} to the same, ${shape}${threads > 1 ? `, ${threads} threads` : ''}`,
    async inputs(folder) {
      const [source, output] = ['source', 'output'].map((name) => join(folder, `${name}.${ENDINGS[format]}`));
      await writeFileSheet(source, batches());
      // The system would otherwise be writing it out while the first side is timed.
      const file = openSync(source, 'r+');
      fsyncSync(file);
      closeSync(file);
      return { source, output };
    },
    run: threads > 1 ? (files) => scaleAfresh(files, threads) : scale,
    peers,
    slow: shape.startsWith('20e6'),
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
    peers: [fromCold(pandas)],
  }),
  generated('CSV', '1e6 × 8', () => logNormalBatches(1e6), [pandas, pyarrow, polars]),
  generated('Parquet', '1e6 × 8', () => logNormalBatches(1e6), [pandas, polars]),
  generated('CSV', '20e6 × 8', () => logNormalBatches(20e6), [pyarrow, polars]),
  generated('Parquet', '20e6 × 8', () => logNormalBatches(20e6), [pandas]),
  generated('CSV', '300 × 5,000', () => wideBatches(5000, 300), [pyarrow, polars]),
  ...(['CSV', 'Parquet', 'Arrow', 'JSON Lines'] as const).map((format) =>
    generated(format, '5e5 rows of 4 numbers, an id and 3 texts', () => mixedBatches(5e5), [
      pyarrow,
      polars,
      ...(format === 'CSV' ? [fromCold(polars)] : []),
    ]),
  ),
  generated('CSV', '5e6 × 8', () => logNormalBatches(5e6), [oneThread], 2),
  generated(
    'JSON Lines',
    '4e6 rows of 4 numbers, an id and 3 texts',
    () => mixedBatches(4e6),
    [oneThread],
    2,
  ),
];
