import * as v from 'valibot';
import { completeTable } from '../../core/checks.ts';
import type { ColumnSpec, Data } from '../../core/columns.ts';
import { matchTable, specOf } from '../../core/input.ts';
import { defineLoader, type Model, savedFinite, savedIntegers, savedNumbers } from '../../core/model.ts';
import { readOnly } from '../../core/read-only.ts';
import { Table } from '../../core/table.ts';
import { dot, normalise } from '../../numeric/vectors.ts';
import { allOfLength, consistent, savedFit, savedInputs } from '../saved.ts';
import { projectInputs } from '../standardise.ts';

const savedHyperplane = v.pipe(
  v.object({
    ...savedFit,
    inputs: savedInputs,
    direction: savedNumbers,
    threshold: savedFinite,
    labels: savedIntegers,
    bandwidth: savedFinite,
    depth: savedFinite,
  }),
  consistent(({ columns, inputs, direction }) =>
    allOfLength([...Object.values(inputs), direction], columns.names.length),
  ),
);

type HyperplaneState = v.InferOutput<typeof savedHyperplane>;

/** A split in two: a row is in cluster 1 if `normal` · row > `offset`, and otherwise in cluster 0. */
export class HyperplaneModel implements Model {
  readonly kind = 'hyperplane';
  readonly columns: ColumnSpec;
  /** The cluster of each training row. */
  readonly labels: Int32Array;
  /** A unit vector, in the data's own units. */
  readonly normal: readonly number[];
  readonly offset: number;
  /** The same direction on the standardised columns, where its weights can be compared. */
  readonly direction: readonly number[];
  /** In standard deviations of a column. */
  readonly bandwidth: number;
  /** How far the density at the split lies below the lower peak beside it: 0 for no valley, near 1 for a gap. */
  readonly depth: number;
  readonly converged: boolean;
  readonly warnings: readonly string[];
  readonly #state: HyperplaneState;

  /** @internal */
  constructor(state: HyperplaneState) {
    const { inputs, direction, threshold } = state;
    const normal = direction.map((weight, j) => weight * inputs.scales[j]);
    const length = normalise(normal);
    this.#state = { ...state, columns: specOf(state.columns) };
    this.columns = specOf(state.columns);
    this.labels = state.labels.slice();
    this.normal = readOnly([...normal]);
    this.offset = threshold / length + dot(normal, inputs.centres);
    this.direction = readOnly([...direction]);
    this.bandwidth = state.bandwidth;
    this.depth = state.depth;
    this.converged = state.converged;
    this.warnings = readOnly(state.warnings);
    Object.freeze(this);
  }

  /** Each row's signed distance from the hyperplane, on the standardised columns. Positive in cluster 1. */
  distance(data: Data): Float64Array {
    return distancesOf(completeTable(matchTable(data, this.columns)), this.#state);
  }

  /** A column for each cluster, of which the higher wins: the distance from the hyperplane, into that side. */
  decision(data: Data): Table {
    const distances = this.distance(data);
    return new Table([distances.map((distance) => -distance), distances], ['0', '1']);
  }

  /** The cluster of each row, 0 or 1. */
  predict(data: Data): Int32Array {
    return sidesOf(this.distance(data));
  }

  /** @internal */
  toState(): object {
    return this.#state;
  }
}

export function distancesOf(
  table: Table,
  { inputs, direction, threshold }: Pick<HyperplaneState, 'inputs' | 'direction' | 'threshold'>,
): Float64Array {
  const [distances] = projectInputs(table, inputs, [direction]);
  for (let row = 0; row < distances.length; row++) distances[row] -= threshold;
  return distances;
}

export function sidesOf(distances: Float64Array): Int32Array {
  const sides = new Int32Array(distances.length);
  for (let row = 0; row < sides.length; row++) sides[row] = distances[row] > 0 ? 1 : 0;
  return sides;
}

export const loadHyperplane = /* @__PURE__ */ defineLoader(
  savedHyperplane,
  (state) => new HyperplaneModel(state),
);
