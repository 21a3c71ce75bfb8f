import * as v from 'valibot';
import { completeTable, requireRows } from '../core/checks.ts';
import { firstFolds, testedRows } from '../core/folds.ts';
import type { Label } from '../core/labels.ts';
import { described } from '../core/options.ts';
import type { Plan } from '../core/plan.ts';
import type { Table } from '../core/table.ts';
import { chooseAlong, scaleColumns, scaleOption } from '../machines/learned/learner.ts';
import { probabilitiesOf, takeScores, toResponse } from '../machines/learned/response.ts';
import { combine, type Stack } from '../machines/learned/stacking.ts';
import { ENOUGH_HELD_OUT } from '../machines/selection.ts';
import { affine } from '../numeric/standardize.ts';
import { sumOf } from '../numeric/vectors.ts';
import {
  type Candidate,
  planCandidates,
  planFoldFits,
  stackOn,
  withoutRedundant,
} from './blend/candidates.ts';
import { MEMBER_NAMES, MEMBERS, type MemberName } from './blend/members.ts';
import { BlendModel } from './blend/model.ts';
import { planFitted } from './blend/task.ts';
import { poolFolds, type Validated, type ValidationSettings, wholeFold } from './validated.ts';

export interface BlendOptions {
  /** The methods to try: any of `'linear'`, `'boosted-smoothers'` and `'learned-kernel'`. Default: all. */
  members?: readonly MemberName[];
  /** `'none'` keeps the distances between rows as they are, as a composition needs. Default `'kdi'`. */
  scale?: 'kdi' | 'none';
}

export const blendOptions = {
  members: v.optional(
    described(
      v.pipe(v.array(v.picklist(MEMBER_NAMES)), v.minLength(1)),
      `an array of any of ${MEMBER_NAMES.join(', ')}`,
    ),
  ),
  scale: scaleOption,
};

/** With this many held-out rows in the first folds, members that are redundant there skip the other folds. Empirical. */
const SCREENING_ROWS = 4000;

/**
 * Fits a few unlike methods, and adds their scores with the weights that predict held-out rows best (stacking).
 * One pass over the folds gives the weights, the calibration and honest held-out predictions: a fold's own rows
 * have no part in the weights that predict them.
 *
 * @see Breiman, "Stacked regressions", Machine Learning 1996
 */
export function* planBlend(
  table: Table,
  target: Float64Array | Label[],
  { folds, weights, seed, members = MEMBER_NAMES, scale = 'kdi' }: ValidationSettings & BlendOptions,
): Plan<Validated & { model: BlendModel }> {
  requireRows(completeTable(table), 2);
  const { response, classes, centre, unit } = toResponse(
    target,
    table.rowCount,
    Array.isArray(target),
    weights,
  );
  const { scaling, scaled } = scaleColumns(table, scale);
  const problem = { raw: table.columns, scaled: scaled.columns, response, scale, seed };
  const whole = wholeFold(table.rowCount);

  yield { stage: 'Tuning the members', fraction: 0 };
  const first = firstFolds(folds, ENOUGH_HELD_OUT, table.rowCount);
  let tried = yield* planCandidates(
    problem,
    MEMBER_NAMES.filter((name) => members.includes(name)),
    first,
  );
  yield { stage: 'Cross-validating the members', fraction: 0.3 };
  if (testedRows(first).length >= SCREENING_ROWS) {
    yield* planFoldFits(problem, tried, first);
    const useful = withoutRedundant(tried, testedRows(first), response);
    // The linear member costs little, and is the baseline.
    tried = tried.filter((each) => useful.includes(each) || each.name === 'linear');
  }
  yield* planFoldFits(problem, tried, folds);
  const kept = withoutRedundant(tried, whole.train, response);
  yield { stage: 'Fitting the members on every row', fraction: 0.8 };
  const fitted = yield* planFitted(
    problem,
    kept.map(({ name, explored }) => ({ name, fold: whole, choice: chooseAlong(explored) })),
  );

  const toModel = ({ multipliers, offsets }: Stack, fits: unknown[]) => {
    const shares = multipliers.map((multiplier, m) => multiplier / kept[m].unit);
    const total = sumOf(shares);
    return new BlendModel({
      columns: table,
      classes,
      scaling: kept.some(({ name }) => MEMBERS[name].isScaled) ? scaling : undefined,
      members: kept.map(({ name }, m) => ({
        name,
        weight: total ? shares[m] / total : 1 / kept.length,
        multiplier: multipliers[m] * unit,
        fit: fits[m],
      })),
      offsets: affine(offsets, 0, unit, centre),
    });
  };
  const crossFit = (candidates: Candidate[]) =>
    folds.map(({ train }) => stackOn(train, candidates, response));
  const heldOut = (candidates: Candidate[], stacks?: Stack[]) => {
    const outcomes = stacks?.map((stack, k) => {
      const members = candidates.map(({ scores }) => takeScores(scores, folds[k].test));
      return combine(stack, members);
    });
    const sums = outcomes ? poolFolds(outcomes, folds, table.rowCount) : candidates[0].scores;
    return classes ? probabilitiesOf(sums) : [affine(sums[0], 0, unit, centre)];
  };
  const stacks = crossFit(kept);
  const model = toModel(
    stackOn(whole.train, kept, response),
    fitted.map(({ fit }) => fit),
  );
  return {
    model,
    heldOut: heldOut(kept, stacks),
    members: tried.map((each) => ({
      name: each.name,
      weight: model.members.find(({ name }) => name === each.name)?.weight ?? 0,
      heldOut: heldOut([each], each.unit === 1 ? undefined : crossFit([each])),
    })),
    foldModel: (k) =>
      toModel(
        stacks[k],
        kept.map(({ fits }) => fits[k]),
      ),
  };
}
