import * as v from 'valibot';
import { completeTable } from '../../core/checks.ts';
import type { ColumnSpec, Data } from '../../core/columns.ts';
import { matchTable, specOf } from '../../core/input.ts';
import type { Label } from '../../core/labels.ts';
import {
  defineLoader,
  type Model,
  savedColumns,
  savedFinite,
  savedLabels,
  savedNumbers,
} from '../../core/model.ts';
import { readOnly } from '../../core/read-only.ts';
import type { Table } from '../../core/table.ts';
import { outputsFor, predictionsOf, probabilityTable, type Scores } from '../../machines/learned/response.ts';
import { combine } from '../../machines/learned/stacking.ts';
import { type KdiModel, savedKdi } from '../../scaling/kdi-model.ts';
import { MEMBER_NAMES, MEMBERS, type MemberName } from './members.ts';

/** The scores are `offsets` plus each member's scores times its `multiplier`: a prediction, or logits. */
export interface BlendState {
  columns: ColumnSpec;
  classes?: Label[];
  /** What the columns go through on their way to a member that `isScaled`. */
  scaling?: KdiModel;
  members: { name: MemberName; weight: number; multiplier: number; fit: unknown }[];
  offsets: Float64Array;
}

/** A weighted sum of a few models. */
export class BlendModel implements Model {
  readonly kind = 'blend';
  readonly warnings: readonly string[] = Object.freeze([]);
  readonly columns: ColumnSpec;
  /** A classifier's classes, in the order of the columns of `predictProba`. */
  readonly classes: readonly Label[] | undefined;
  /** The members that were kept. Their weights add up to 1. */
  readonly members: readonly { name: MemberName; weight: number }[];
  readonly #state: BlendState;

  /** @internal */
  constructor(state: BlendState) {
    this.#state = state;
    this.columns = specOf(state.columns);
    this.classes = readOnly(state.classes);
    this.members = readOnly(state.members.map(({ name, weight }) => ({ name, weight })));
    Object.freeze(this);
  }

  /** A number, or the most probable class, for each row. */
  predict(data: Data): Float64Array | Label[] {
    return predictionsOf(this.#scores(data), this.classes);
  }

  /** A column of probabilities for each class. */
  predictProba(data: Data): Table {
    return probabilityTable(this.#scores(data), this.classes);
  }

  #scores(data: Data): Scores {
    const { members, offsets, scaling } = this.#state;
    const table = completeTable(matchTable(data, this.columns));
    const scaled = scaling?.transform(table) ?? table;
    return combine(
      { multipliers: Float64Array.from(members, ({ multiplier }) => multiplier), offsets },
      members.map(({ name, fit }) => MEMBERS[name].scores(fit, MEMBERS[name].isScaled ? scaled : table)),
    );
  }

  /** @internal */
  toState() {
    const { classes, scaling, members, offsets } = this.#state;
    return {
      columns: this.columns,
      ...(classes && { classes }),
      ...(scaling && { scaling: scaling.toState() }),
      members,
      offsets,
    };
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

export const loadBlend = defineLoader(
  v.pipe(
    v.object({
      columns: savedColumns,
      classes: v.optional(v.pipe(savedLabels, v.minLength(2))),
      scaling: v.optional(savedKdi),
      members: v.pipe(v.array(savedMember), v.minLength(1)),
      offsets: savedNumbers,
    }),
    v.check(
      ({ columns: { names }, classes, scaling, members, offsets }) =>
        offsets.length === outputsFor(classes) &&
        (scaling?.columns.names ?? names).length === names.length &&
        members.every(({ name, fit }) => MEMBERS[name].fits(fit, names.length, offsets.length)),
      'The parts of the blend disagree',
    ),
  ),
  (state) => new BlendModel(state),
);
