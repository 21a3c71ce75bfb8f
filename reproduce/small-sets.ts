// Mean AUROC over many small classification sets, after each transform.
import { spawnSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';
import { encodeLabels } from '../src/core/labels.ts';
import { sequence } from '../src/core/random.ts';
import { auroc, type Data, fitKdiEach, fitPipeline, fitSvm, makeFolds, tuneKdi } from '../src/index.ts';
import { MEASUREMENTS, type Rows, readSets, split, take } from './data.ts';
import { difference, FIXED, meanAt, type Section, TRANSFORMS, table } from './report.ts';

const FOLDS = 4;
export const MOST_ROWS = 600;
/** A smaller class is left out, so that every inner and outer fold has each class. */
const LEAST_CLASS = 8;
/** AUROCs that differ by less than this are called a tie. */
const TIE = 0.001;

const SOURCES =
  `banknote breast_cancer digits ecoli glass haberman hawks ionosphere iris new_thyroid pendigits
  penguins phoneme pima satimage seeds sonar vehicle wine wine_quality_red yeast`
    .split(/\s+/)
    .map((name) => ({ name, columns: MEASUREMENTS[name as keyof typeof MEASUREMENTS] }));

/** One fold after one transform. */
interface Problem {
  train: Rows;
  test: Rows;
}

/** Gives the test rows' class probabilities for each problem, or nothing if the learner is not installed. */
type Learner = (problems: Problem[]) => Data[] | undefined;

export const linearSvm = (folder: string) =>
  compare(folder, (problems) =>
    problems.map(({ train, test }) =>
      fitSvm(train.x, train.y, { kernel: 'linear', cost: 'auto' }).predictProba(test.x),
    ),
  );

export const perceptron = (folder: string) =>
  compare(folder, (problems) => {
    const input = problems.map(({ train, test }) => {
      // A network's training depends on its inputs' size too, and only their shape is under test.
      const standard = fitPipeline(train.x, { steps: ['standardize'] });
      const [x, fresh] = [train, test].map((rows) => standard.transform(rows.x).toRows());
      return { x, y: [...encodeLabels(train.y, x.length).codes], fresh };
    });
    const script = fileURLToPath(new URL('perceptron.py', import.meta.url));
    const env = { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' };
    for (const python of (process.env.BENCH_PYTHON ?? 'python3').split(delimiter)) {
      const { status, stdout, stderr } = spawnSync(python, [script], {
        input: JSON.stringify(input),
        env,
        encoding: 'utf8',
        maxBuffer: 2 ** 28,
      });
      if (status === 0) return JSON.parse(stdout);
      if (stderr && !stderr.includes('ModuleNotFoundError')) throw new Error(stderr);
    }
    return undefined;
  });

async function compare(folder: string, learn: Learner): Promise<Section> {
  const { sets, skipped } = await readSets(folder, SOURCES);
  const scores: number[][] = [];
  for (const set of sets) {
    const problems = problemsOf(thinned(set));
    const answers = learn(problems);
    if (!answers)
      return { markdown: '', skipped: ['scikit-learn is not installed. BENCH_PYTHON can name its Python.'] };
    const areas = problems.map(({ test }, k) => auroc(test.y, answers[k]));
    const byFold = Array.from({ length: FOLDS }, (_, fold) => areas.slice(fold * TRANSFORMS.length));
    scores.push(TRANSFORMS.map((_, k) => meanAt(byFold, k)));
  }
  if (scores.length === 0) return { markdown: '', skipped };
  const means = TRANSFORMS.map((_, k) => `**${meanAt(scores, k).toFixed(4)}**`);
  const bySet = sets.map(({ name }, i) => [name, ...scores[i].map((score) => score.toFixed(4))]);
  const pairs = [2, 3].flatMap((kdi) => [0, 1].map((limit) => duel(scores, kdi, limit)));
  return {
    markdown: table(
      ['Paired over the sets', 'Difference in AUROC', 'Wins', 'Ties', 'Losses'],
      [...pairs, duel(scores, 3, 2)],
    ),
    details: table(['Data', ...TRANSFORMS], [[`**Mean of ${sets.length}**`, ...means], ...bySet]),
    skipped,
  };
}

function duel(scores: number[][], first: number, second: number): string[] {
  const gaps = scores.map((row) => row[first] - row[second]);
  const [wins, losses] = [1, -1].map((sign) => gaps.filter((gap) => sign * gap >= TIE).length);
  const tally = [wins, gaps.length - wins - losses, losses].map(String);
  return [
    `${TRANSFORMS[first]} against ${TRANSFORMS[second]}`,
    difference(scores, first, second, 4),
    ...tally,
  ];
}

/** At most {@link MOST_ROWS} random rows, without those of any class that is then too small. */
export function thinned(all: Rows): Rows {
  const [rows] = split(all, MOST_ROWS, 0);
  const { codes, counts } = encodeLabels(rows.y, rows.y.length);
  return take(
    rows,
    sequence(codes.length).filter((row) => counts[codes[row]] >= LEAST_CLASS),
  );
}

/** Fold by fold, and within a fold in the order of the transforms. */
function problemsOf(rows: Rows): Problem[] {
  return makeFolds(rows.y.length, { folds: FOLDS, labels: rows.y }).flatMap((fold) => {
    const [train, test] = [take(rows, fold.train), take(rows, fold.test)];
    const tuned = tuneKdi(train.x, train.y, { steps: ['discriminant'], folds: FOLDS }).model;
    return [...fitKdiEach(train.x, FIXED), tuned].map((kdi) => ({
      train: { ...train, x: kdi.transform(train.x) },
      test: { ...test, x: kdi.transform(test.x) },
    }));
  });
}
