import * as v from 'valibot';
import type { Data } from '../../core/columns.ts';
import type { Label } from '../../core/labels.ts';
import { defineLoader, type Loader, type Model } from '../../core/model.ts';
import type { Settings } from '../../core/options.ts';
import { readOnly } from '../../core/read-only.ts';
import type { Table } from '../../core/table.ts';
import type { PredictionInterval } from '../pipeline/intervals.ts';

/** A fitted step of a pipeline: one of the library's models, or one that exists only in pipelines. */
export interface Stage extends Model {
  readonly classes?: readonly Label[];
  /** The clusters of the training rows. */
  readonly labels?: Int32Array;
  transform?(data: Table): Table;
  inverseTransform?(data: Data): Table;
  predict?(data: Table): Float64Array | Int32Array | Label[];
  predictProba?(data: Table): Table;
  predictInterval?(data: Table, options: { level: number }): PredictionInterval;
}

type StageOf<State, Methods> = Readonly<
  { kind: string } & State & Methods & { warnings: readonly string[]; toState: () => State }
>;

export interface StageKind<State, Methods> {
  kind: string;
  create(state: State, warnings?: readonly string[]): StageOf<State, Methods>;
  loader(width: number): Loader<Stage>;
}

/**
 * Defines a kind of stage that is nothing but its saved state and some functions of it. These stages take
 * columns by position, since the pipeline has matched them by name.
 */
export function defineStage<Entries extends v.ObjectEntries, Methods extends Partial<Stage>>(
  kind: string,
  entries: Entries,
  /** The number of columns that a state takes, or `false` if its parts disagree. */
  widthOf: (state: Settings<Entries>) => number | false,
  methods: (state: Settings<Entries>) => Methods,
): StageKind<Settings<Entries>, Methods> {
  const create = (state: Settings<Entries>, warnings: readonly string[] = []) =>
    Object.freeze({
      kind,
      ...readOnly(state),
      ...methods(state),
      warnings: readOnly(warnings),
      toState: () => state,
    });
  const loader = (width: number) =>
    defineLoader(
      v.pipe(
        v.object(entries),
        v.check((state) => widthOf(state) === width, `The ${kind} step does not fit its ${width} columns`),
      ),
      (state) => create(state),
    );
  return { kind, create, loader };
}

/** The length that some arrays share, or `false`. */
export function commonLength(...arrays: ArrayLike<unknown>[]): number | false {
  return arrays.every(({ length }) => length === arrays[0].length) && arrays[0].length;
}

/** A model's state with its kind, from which it can be restored. */
export const stateOf = (model: Model) => ({ kind: model.kind, ...model.toState() });
