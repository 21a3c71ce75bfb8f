// The methods that a blend is made of.
import type * as v from 'valibot';
import type { Table } from '../../core/table.ts';
import type { Learner, Problem } from '../../machines/learned/learner.ts';
import { kernelLearner } from '../../machines/learned/path.ts';
import type { Scores } from '../../machines/learned/response.ts';
import {
  kernelFits,
  kernelScores,
  LOGIT_UNIT,
  savedStretchedKernel,
} from '../../machines/learned/stretched-kernel.ts';
import { boostedFits, boostedScores, savedBoostedSmoothers } from './boosted-smoothers.ts';
import { boostingLearner } from './boosting.ts';
import { linearLearner } from './linear.ts';
import { linearFits, linearScores, savedLinearMap } from './linear-map.ts';

export interface Member<Fit = unknown> {
  /** Whether it takes the columns after the blend's scaling. */
  isScaled: boolean;
  /** About how many logits one unit of its class scores is worth. */
  logitUnit: number;
  learner(problem: Problem): Learner<Fit>;
  scores(fit: Fit, table: Table): Scores;
  saved: v.GenericSchema<unknown, Fit>;
  /** Whether the parts of a saved fit agree with each other, and with these numbers of columns and outputs. */
  fits(fit: Fit, width: number, outputs: number): boolean;
}

const define = <Fit>(member: Member<Fit>) => member as Member;

/** From the simplest on. */
export const MEMBERS = {
  // Scaling would bend the columns of a spectrum, whose small differences are what predicts.
  linear: define({
    isScaled: false,
    logitUnit: 1,
    learner: linearLearner,
    scores: linearScores,
    saved: savedLinearMap,
    fits: linearFits,
  }),
  'boosted-smoothers': define({
    isScaled: true,
    logitUnit: 1,
    learner: boostingLearner,
    scores: boostedScores,
    saved: savedBoostedSmoothers,
    fits: boostedFits,
  }),
  'learned-kernel': define({
    isScaled: true,
    logitUnit: LOGIT_UNIT,
    learner: kernelLearner,
    scores: kernelScores,
    saved: savedStretchedKernel,
    fits: kernelFits,
  }),
};

export type MemberName = keyof typeof MEMBERS;

export const MEMBER_NAMES = Object.keys(MEMBERS) as MemberName[];
