import { createRandom } from '../../src/core/random.ts';
import {
  adjustedRandIndex,
  cluster,
  fitDbscan,
  fitMeanShift,
  histogramScale,
  Table,
} from '../../src/index.ts';
import { type Agreement, defineJob } from '../harness/job.ts';

/** Eight blobs of unit variance with centres in ±10. */
function blobs(rowCount: number, width: number) {
  const random = createRandom(4);
  const centres = Array.from({ length: width }, () =>
    Array.from({ length: 8 }, () => 20 * random.uniform() - 10),
  );
  const truth = Float64Array.from({ length: rowCount }, () => random.index(8));
  return { points: centres.map((column) => truth.map((blob) => column[blob] + random.normal())), truth };
}

const shape = (rowCount: number, width: number) => `${rowCount.toLocaleString('en')} × ${width}`;

/** Border points and the places of seeds may differ, so two partitions need only be nearly the same. */
function samePartition(ours: Float64Array, theirs: Float64Array): Agreement {
  const index = adjustedRandIndex(ours, theirs);
  return { ok: index > 0.98, note: `adjusted Rand index ${index.toFixed(3)}` };
}

function noWorse(ours: Float64Array, theirs: Float64Array, { truth }: { truth: Float64Array }): Agreement {
  const [our, their] = [ours, theirs].map((labels) => adjustedRandIndex(truth, labels));
  return {
    ok: our >= their - 0.02,
    note: `adjusted Rand index to the truth ${our.toFixed(2)} and ${their.toFixed(2)}`,
  };
}

const scaleJob = (rowCount: number, width: number) =>
  defineJob({
    name: `histogramScale, ${shape(rowCount, width)}`,
    inputs: () => ({ points: blobs(rowCount, width).points }),
    run:
      ({ points }) =>
      () => [histogramScale(new Table(points)).candidates[0].bandwidth],
    peers: [
      {
        name: 'scikit-learn estimate_bandwidth',
        run: 'clustering.py:bandwidth',
        target: width === 2 ? 50 : 2,
        agree: ([ours], [theirs]) => ({
          ok: ours > 0,
          note: `another rule: ${ours.toPrecision(2)} and ${theirs.toPrecision(2)}`,
        }),
      },
    ],
  });

const meanShiftJob = (rowCount: number, width: number, bandwidth: number, seeds?: 'all') =>
  defineJob({
    name: `Mean shift, ${shape(rowCount, width)}, bandwidth ${bandwidth}${seeds ? ', all seeds' : ''}`,
    inputs: () => ({ points: blobs(rowCount, width).points, bandwidth }),
    run:
      ({ points }) =>
      () =>
        fitMeanShift(new Table(points), { bandwidth, seeds }).labels,
    peers: [
      {
        name: seeds ? 'scikit-learn' : 'scikit-learn, binned seeds',
        run: `clustering.py:mean_shift${seeds ? '_all_seeds' : ''}`,
        target: 20,
        agree: samePartition,
      },
    ],
  });

const dbscanJob = (rowCount: number, width: number, radius: number) =>
  defineJob({
    name: `DBSCAN, ${shape(rowCount, width)}, radius ${radius}`,
    inputs: () => ({ points: blobs(rowCount, width).points, radius, minPoints: 10 }),
    run:
      ({ points, minPoints }) =>
      () =>
        fitDbscan(new Table(points), { radius, minPoints }).labels,
    peers: [
      { name: 'R dbscan', run: 'clustering.R:dbscan', target: 5, agree: samePartition },
      { name: 'scikit-learn', run: 'clustering.py:dbscan', agree: samePartition },
      { name: 'scikit-learn-intelex', run: 'clustering.py:intelex_dbscan', agree: samePartition },
    ],
  });

const METHODS = {
  'Mean shift': { fit: fitMeanShift, name: 'scikit-learn, binned seeds', run: 'clustering.py:mean_shift' },
  DBSCAN: { fit: fitDbscan, name: 'scikit-learn HDBSCAN', run: 'clustering.py:hdbscan' },
};

function chosenJob(method: keyof typeof METHODS, rowCount: number, width: number) {
  const { fit, ...peer } = METHODS[method];
  return defineJob({
    name: `${method} with no parameters, ${shape(rowCount, width)}`,
    inputs: () => blobs(rowCount, width),
    run:
      ({ points }) =>
      () =>
        fit(new Table(points)).labels,
    peers: rowCount > 10_000 ? [] : [{ ...peer, agree: noWorse }],
  });
}

const clusterJob = (rowCount: number, width: number) =>
  defineJob({
    name: `cluster with nothing set, ${shape(rowCount, width)}`,
    inputs: () => blobs(rowCount, width),
    run:
      ({ points }) =>
      () =>
        cluster(new Table(points)).labels,
    peers:
      rowCount > 10_000
        ? []
        : [
            { name: 'scikit-learn HDBSCAN', run: 'clustering.py:hdbscan', target: 2, agree: noWorse },
            { name: 'k-means by silhouette', run: 'clustering.py:k_means_search', target: 5, agree: noWorse },
          ],
  });

export default [
  clusterJob(10_000, 30),
  clusterJob(1_000_000, 2),
  scaleJob(10_000, 2),
  scaleJob(5000, 8),
  scaleJob(5000, 30),
  meanShiftJob(100_000, 2, 2),
  meanShiftJob(20_000, 8, 5),
  meanShiftJob(1000, 2, 2, 'all'),
  // In 30 columns the centre of a bin is far from its points, and the peer's binned seeds find nothing.
  meanShiftJob(1000, 30, 9, 'all'),
  dbscanJob(100_000, 2, 0.2),
  dbscanJob(20_000, 8, 2),
  dbscanJob(10_000, 30, 6),
  chosenJob('Mean shift', 10_000, 2),
  chosenJob('Mean shift', 1_000_000, 2),
  chosenJob('DBSCAN', 10_000, 2),
  chosenJob('DBSCAN', 10_000, 30),
  chosenJob('DBSCAN', 2000, 600),
  chosenJob('DBSCAN', 1_000_000, 2),
];
