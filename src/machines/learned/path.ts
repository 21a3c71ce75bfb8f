// The fits of a learned kernel, by round of its metric and by penalty. The metric and the penalty are found on a
// sample of the rows, and then serve for all: a penalty is a ratio of noise to signal, which more rows do not change.
import { createRandom } from '../../core/random.ts';
import { fitSpace } from '../gram/space.ts';
import { exponential } from '../kernels.ts';
import { type Learner, type Problem, someOf } from './learner.ts';
import { firstMetric, nextMetric, squaredGradients } from './metric.ts';
import { lossOf, takeResponse } from './response.ts';
import { expansionOf, fitLandmarks, withSolver } from './solve.ts';
import { kernelScores, type StretchedKernel, stretch } from './stretched-kernel.ts';

// These were tuned on the tables that docs/prediction.md lists.
/** The kernel's width, over the root mean square distance between rows. */
const WIDTH = 3;
/** The path: after so many rounds of the metric, each of these penalties. */
const ROUNDS = [0, 1, 4];
const PENALTIES = [2, 0.5, 0.12, 0.03, 0.003];
/** The penalty of the fits that the metric is learned from. */
const METRIC_PENALTY = 0.12;
/** The rows that a round is fitted on, and tested on. */
const SAMPLE_ROWS = 1000;

/** The most rows of an exact fit, whose Gram matrix and its factor then take 300 MB. */
const EXACT_ROWS = 5000;
/** Past them, there are as many landmarks as keep rows × landmarks² to this, but no fewer than these. */
const LANDMARK_WORK = 6e9;
const FEWEST_LANDMARKS = 300;

/** A path holds the stretches of each round. */
export function kernelLearner({
  table,
  response,
  seed,
  scale,
}: Problem): Learner<StretchedKernel, Float64Array[]> {
  const first = firstMetric(table, scale === 'none');
  const problemOf = (rows: Int32Array, stretches: Float64Array) => {
    const basis = stretch(table.take(rows), stretches);
    return {
      basis,
      space: fitSpace(basis, exponential({ gamma: 1 / WIDTH })),
      response: takeResponse(response, rows),
    };
  };

  function learnMetric(train: Int32Array, rounds: number, test?: Int32Array) {
    const path = [first.stretches];
    const losses: number[] = [];
    const random = createRandom(seed);
    for (let round = 0; round < rounds || (test && round === rounds); round++) {
      const stretches = path[round];
      const problem = problemOf(someOf(train, SAMPLE_ROWS, seed + round), stretches);
      withSolver(problem, (solve) => {
        if (test && ROUNDS.includes(round)) {
          const expansion = expansionOf(problem, PENALTIES.flatMap(solve));
          const scores = kernelScores({ stretches, expansion }, table.take(test));
          // The scores of classes are not logits yet, so they are judged by their squared error too.
          const heldOut = { ...takeResponse(response, test), isClasses: false };
          for (const k of PENALTIES.keys())
            losses.push(lossOf(heldOut, scores.slice(k * response.columns.length)));
        }
        if (round < rounds)
          path.push(nextMetric(first, stretches, squaredGradients(problem, solve(METRIC_PENALTY), random)));
      });
    }
    return { losses, path };
  }

  return {
    explore: ({ train, test }) =>
      learnMetric(train, ROUNDS[ROUNDS.length - 1], someOf(test, 2 * SAMPLE_ROWS, seed)),
    fit(train, choice, path) {
      const [round, penalty] = [
        ROUNDS[Math.floor(choice / PENALTIES.length)],
        PENALTIES[choice % PENALTIES.length],
      ];
      const stretches = (path ?? learnMetric(train, round).path)[round];
      const problem = problemOf(train, stretches);
      if (table.rowCount <= EXACT_ROWS) {
        return {
          stretches,
          expansion: expansionOf(
            problem,
            withSolver(problem, (solve) => solve(penalty)),
          ),
        };
      }
      const rank = Math.max(FEWEST_LANDMARKS, Math.floor(Math.sqrt(LANDMARK_WORK / table.rowCount)));
      return { stretches, expansion: fitLandmarks(problem, { penalty, rank, seed }) };
    },
  };
}
