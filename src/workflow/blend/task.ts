// The fits of a blend's members, as pieces of work for any thread.
import type { Fold } from '../../core/folds.ts';
import { inPieces, type Plan, type Task } from '../../core/plan.ts';
import { Table } from '../../core/table.ts';
import type { Learner, Problem } from '../../machines/learned/learner.ts';
import type { Scores } from '../../machines/learned/response.ts';
import { MEMBERS, type MemberName } from './members.ts';

export interface BlendProblem extends Omit<Problem, 'table'> {
  raw: readonly Float64Array[];
  scaled: readonly Float64Array[];
}

interface Piece {
  name: MemberName;
  fold: Fold;
}

/** A fit at one place on a member's path. `path` is from exploring the same fold. */
export interface FitPiece extends Piece {
  choice: number;
  path?: unknown;
}

export type Explored = ReturnType<Learner<unknown>['explore']>;

export interface Fitted {
  fit: unknown;
  /** Of the fold's test rows. */
  scores: Scores;
}

/** A learner bins or decomposes its table once, for all the batches of one blend. */
const learners = new WeakMap<BlendProblem, Partial<Record<MemberName, Learner<unknown>>>>();

export const memberTask: Task<BlendProblem, Piece | FitPiece, Explored | Fitted> = {
  name: 'blend member',
  isLong: ({ raw }) => raw[0].length >= 3000,
  prepare(problem) {
    const { raw, scaled, ...common } = problem;
    const made = learners.get(problem) ?? {};
    learners.set(problem, made);
    return (piece) => {
      const { name, fold } = piece;
      const table = new Table(MEMBERS[name].isScaled ? scaled : raw);
      made[name] ??= MEMBERS[name].learner({ table, ...common });
      if (!('choice' in piece)) return made[name].explore(fold);
      const fit = made[name].fit(fold.train, piece.choice, piece.path);
      return { fit, scores: MEMBERS[name].scores(fit, table.take(fold.test)) };
    };
  },
};

export const planExplored = (problem: BlendProblem, pieces: Piece[]) =>
  inPieces(memberTask, problem, pieces) as Plan<Explored[]>;

export const planFitted = (problem: BlendProblem, pieces: FitPiece[]) =>
  inPieces(memberTask, problem, pieces) as Plan<Fitted[]>;
