import * as v from 'valibot';
import { defineLoader, type Model, savedFinite } from '../../core/model.ts';
import { readOnly } from '../../core/read-only.ts';
import type { Table } from '../../core/table.ts';
import {
  Predictor,
  type PredictorState,
  predictorFits,
  savedPredictor,
} from '../../machines/learned/predictor.ts';
import type { Scores } from '../../machines/learned/response.ts';
import { combine } from '../../machines/learned/stacking.ts';
import { MEMBER_NAMES, MEMBERS, type MemberName } from './members.ts';

/** The scores are `offsets` plus each member's scores times its `multiplier`. */
interface BlendState extends PredictorState {
  members: { name: MemberName; weight: number; multiplier: number; fit: unknown }[];
}

/** A weighted sum of a few models. */
export class BlendModel extends Predictor implements Model {
  readonly kind = 'blend';
  /** The members that were kept. Their weights add up to 1. */
  readonly members: readonly { name: MemberName; weight: number }[];
  readonly #state: BlendState;

  /** @internal */
  constructor(state: BlendState) {
    super(state);
    this.#state = state;
    this.members = readOnly(state.members.map(({ name, weight }) => ({ name, weight })));
    Object.freeze(this);
  }

  /** @internal */
  protected scores(scaled: Table, raw: Table): Scores {
    const { members, offsets } = this.#state;
    return combine(
      { multipliers: Float64Array.from(members, ({ multiplier }) => multiplier), offsets },
      members.map(({ name, fit }) => MEMBERS[name].scores(fit, MEMBERS[name].isScaled ? scaled : raw)),
    );
  }

  /** @internal */
  toState() {
    return { ...this.sharedState(), members: this.#state.members };
  }
}

const savedMember = v.variant(
  'name',
  MEMBER_NAMES.map((name) =>
    v.object({
      name: v.literal(name),
      weight: savedFinite,
      multiplier: savedFinite,
      fit: MEMBERS[name].saved,
    }),
  ),
);

export const loadBlend = /* @__PURE__ */ defineLoader(
  v.pipe(
    v.object({ ...savedPredictor, members: v.pipe(v.array(savedMember), v.minLength(1)) }),
    v.check(
      (state) =>
        predictorFits(state) &&
        state.members.every(({ name, fit }) =>
          MEMBERS[name].fits(fit, state.columns.names.length, state.offsets.length),
        ),
      'The parts of the blend disagree',
    ),
  ),
  (state) => new BlendModel(state),
);
