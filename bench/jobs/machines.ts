import { createRandom } from '../../src/core/random.ts';
import { sampleRows } from '../../src/core/sample-rows.ts';
import {
  accuracy,
  fitKernelPca,
  fitKernelRidge,
  fitSvm,
  fitSvr,
  gram,
  mmdTest,
  onSphere,
  rbf,
  Table,
} from '../../src/index.ts';
import { defineJob, type Job, type Peer, within } from '../harness/job.ts';

type Rows = { x: Float64Array[]; y: Float64Array; gamma: number };

type SomePeer = Partial<Peer<Rows>> & Pick<Peer<Rows>, 'run' | 'agree'>;

const FEW = 200;

/** Counts of which three quarters are zeros, in two groups that differ a little in some parts. */
function counts(rowCount: number, width: number): Rows {
  const random = createRandom(1);
  const y = new Float64Array(rowCount).map((_, row) => row % 2);
  const x = Array.from({ length: width }, (_, j) => {
    const level = random.normal() / 2;
    return y.map((group) =>
      random.uniform() < 0.75
        ? 0
        : Math.ceil(20 * Math.exp(level + random.normal() + (j % 10 ? 0 : group / 2))),
    );
  });
  return { x, y, gamma: 1 };
}

/** Overlapping Gaussian classes or, with no classes, a smooth function with noise. */
function measurements(rowCount: number, width: number, classCount: number): Rows {
  const random = createRandom(2);
  const labels = new Float64Array(rowCount).map((_, row) => row % (classCount || 1));
  const x = Array.from({ length: width }, () => {
    const centres = Array.from({ length: classCount || 1 }, random.normal);
    return labels.map((label) => centres[label] * 0.7 + random.normal());
  });
  const smooth = x[0].map((first, row) => Math.sin(2 * first) + x[1][row] * x[2][row] + random.normal() / 4);
  return { x, y: classCount ? labels : smooth, gamma: 0.5 / width };
}

const firstRows = (x: Float64Array[]) => new Table(x.map((column) => column.subarray(0, FEW)));
const sphere = (gamma: number) => onSphere(rbf({ gamma }));
const sizes = (scores: Table) => scores.columns.map((column) => column.map(Math.abs));

function sameLabels(ours: Float64Array, theirs: Float64Array) {
  const share = accuracy(ours, theirs);
  return { ok: share >= 0.97, note: `${(100 * share).toFixed(1)}% of labels agree` };
}

function job(
  name: string,
  inputs: () => Rows,
  prepare: Job<Rows>['run'],
  given: SomePeer | SomePeer[],
  slow = false,
) {
  const peers = [given]
    .flat()
    .map((peer) => ({ name: 'scikit-learn', ...peer, run: `machines.py:${peer.run}` }));
  return defineJob({ name, inputs, run: prepare, peers, slow });
}

/** A peer, and the same on scikit-learn-intelex, whose target is the usual one. */
const withIntelex = (peer: SomePeer): SomePeer[] => [
  peer,
  { name: 'scikit-learn-intelex', run: `intelex_${peer.run}`, agree: peer.agree },
];

const sparse = () => counts(3000, 1000);

/** The same compositions, in numbers that cannot be multiplied as integers. */
function fractions(): Rows {
  const rows = sparse();
  return { ...rows, x: rows.x.map((column) => column.map((count) => count / 7)) };
}

export default [
  job(
    'Gram matrix, 3,000 × 1,000 counts, 75% zeros',
    () => ({ ...sparse(), gamma: 1e-6 }),
    ({ x, gamma }) =>
      () =>
        gram(new Table(x), { kernel: rbf({ gamma }) }).column(7),
    { run: 'gram', agree: within(1e-12), target: 0.5 },
  ),
  job(
    'Gram matrix, 3,000 × 100, dense',
    () => measurements(3000, 100, 2),
    ({ x, gamma }) =>
      () =>
        gram(new Table(x), { kernel: rbf({ gamma }) }).column(7),
    { run: 'gram', agree: within(1e-12) },
  ),
  ...Object.entries({ counts: sparse, fractions }).map(([kind, inputs]) =>
    job(
      `Kernel PCA on the sphere, 3,000 × 1,000 ${kind}`,
      inputs,
      ({ x, gamma }) =>
        () =>
          sizes(fitKernelPca(new Table(x), { kernel: sphere(gamma) }).scores),
      { run: 'kernel_pca', agree: within(1e-6) },
    ),
  ),
  job(
    'SVM on the sphere, 3,000 × 1,000 counts',
    sparse,
    ({ x, y, gamma }) =>
      () => [fitSvm(new Table(x), y, { kernel: sphere(gamma) }).support.length],
    withIntelex({ run: 'sphere_svm', agree: within(0.01), target: 5 }),
  ),
  job(
    'SVM, 10,000 × 8',
    () => measurements(10_000, 8, 2),
    ({ x, y, gamma }) =>
      () =>
        fitSvm(new Table(x), y, { kernel: rbf({ gamma }) }).predict(firstRows(x)),
    withIntelex({ run: 'svm', agree: sameLabels }),
  ),
  job(
    'SVM, 10 classes, 5,000 × 20',
    () => measurements(5000, 20, 10),
    ({ x, y, gamma }) =>
      () =>
        fitSvm(new Table(x), y, { kernel: rbf({ gamma }) }).predict(firstRows(x)),
    [
      ...withIntelex({ run: 'svm', agree: sameLabels }),
      { name: 'scikit-learn, calibrated as ours is', run: 'svm_with_probabilities', agree: sameLabels },
    ],
  ),
  job(
    'SVM predictions, 10 classes, 5,000 × 20',
    () => measurements(5000, 20, 10),
    ({ x, y, gamma }) => {
      const model = fitSvm(new Table(x), y, { kernel: rbf({ gamma }) });
      return () => model.predict(new Table(x));
    },
    withIntelex({ run: 'svm_predictions', agree: sameLabels }),
  ),
  job(
    'Support vector regression, 5,000 × 8',
    () => measurements(5000, 8, 0),
    ({ x, y, gamma }) =>
      () =>
        fitSvr(new Table(x), y, { kernel: rbf({ gamma }), cost: 1, epsilon: 0.1 }).predict(firstRows(x)),
    withIntelex({ run: 'svr', agree: within(2e-3) }),
  ),
  job(
    'Kernel ridge, 2,000 × 8',
    () => measurements(2000, 8, 0),
    ({ x, y, gamma }) =>
      () =>
        fitKernelRidge(new Table(x), y, { kernel: rbf({ gamma }), penalty: 0.1 }).predict(firstRows(x)),
    { run: 'ridge', agree: within(0.05) },
  ),
  job(
    'Kernel ridge, penalty by cross-validation, 2,000 × 8',
    () => measurements(2000, 8, 0),
    ({ x, y, gamma }) =>
      () =>
        fitKernelRidge(new Table(x), y, { kernel: rbf({ gamma }) }).predict(firstRows(x)),
    { run: 'tuned_ridge', agree: within(0.05) },
  ),
  job(
    'Permutation test, 1,000 samples, 9,999 permutations',
    () => counts(1000, 200),
    ({ x, y, gamma }) =>
      () => [mmdTest(new Table(x), y, { kernel: sphere(gamma), permutations: 9999 }).pValue],
    { name: 'scikit-bio PERMANOVA', run: 'permanova', agree: within(0.2) },
  ),
  job(
    'Kernel PCA at rank 500, 100,000 × 500',
    () => ({ ...counts(100_000, 500), landmarks: Float64Array.from(sampleRows(100_000, 500)) }),
    ({ x, gamma }) =>
      () =>
        fitKernelPca(new Table(x), { kernel: sphere(gamma), rank: 500 }).eigenvalues,
    { run: 'nystrom_pca', agree: within(1e-5) },
    true,
  ),
];
