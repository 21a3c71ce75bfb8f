import * as v from 'valibot';
import { requireFinite } from '../core/checks.ts';
import type { ColumnSpec, Data } from '../core/columns.ts';
import { matchTable } from '../core/input.ts';
import { defineLoader, type Model, savedNumber, savedNumbers, savedText } from '../core/model.ts';
import { Table } from '../core/table.ts';
import { Locator } from '../numeric/locator.ts';
import type { ColumnScale } from './column-scale.ts';
import { savedAscending } from './curves/saved.ts';
import { type KdiModel, savedKdi } from './kdi-model.ts';

/** The bins of one column. */
export interface Bins {
  /** Where one bin ends and the next begins, in data units. */
  cuts: Float64Array;
  centers: readonly number[];
  /** For each cut, how fast the log-odds of the upper bin rise with the transformed value. */
  sharpness: Float64Array;
}

interface DiscretizerState {
  scaler: KdiModel;
  bins: readonly Bins[];
  warnings: readonly string[];
}

/** Ordinal bins for each column, numbered from 0. Missing values pass through. */
export class DiscretizerModel implements Model {
  readonly kind = 'discretizer';
  readonly columns: ColumnSpec;
  /** For each column: its least value, the cuts and its greatest value. A value on a cut is in the upper bin. */
  readonly edges: readonly (readonly number[])[];
  /** For each column, the most typical value of each bin, in data units. */
  readonly centers: readonly (readonly number[])[];
  readonly warnings: readonly string[];
  readonly #state: DiscretizerState;
  readonly #locators: Locator[];

  /** @internal */
  constructor(state: DiscretizerState) {
    const { scaler, bins, warnings } = state;
    this.columns = scaler.columns;
    this.edges = Object.freeze(
      scaler.curves.map(({ min, max }, j) => Object.freeze([min, ...bins[j].cuts, max])),
    );
    this.centers = Object.freeze(bins.map(({ centers }) => Object.freeze(centers)));
    this.warnings = Object.freeze(warnings);
    this.#state = state;
    this.#locators = bins.map(({ cuts }) => new Locator(cuts, 64 * cuts.length + 1));
    Object.freeze(this);
  }

  /** The bin of each value. Values outside the fitted range are in the first or last. */
  transform(data: Data): Table {
    const table = matchTable(data, this.columns);
    return table.withColumns(
      table.columns.map((values, j) => {
        requireFinite(values, table.names[j]);
        return binNumbers(values, this.#locators[j]);
      }),
    );
  }

  /** The probability of each bin, in columns named `NAME_0`, `NAME_1`, … A value's own bin is the most probable. */
  predictProba(data: Data): Table {
    const { scaler, bins } = this.#state;
    const { columns, names } = scaler.transform(data);
    return new Table(
      columns.flatMap((levels, j) => memberships(levels, scaler.curves[j], bins[j])),
      names.flatMap((name, j) => bins[j].centers.map((_, bin) => `${name}_${bin}`)),
    );
  }

  /** @internal */
  toState() {
    return { ...this.#state, scaler: this.#state.scaler.toState() };
  }
}

function binNumbers(values: Float64Array, cuts: Locator): Float64Array {
  const bins = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) {
    bins[row] = Number.isNaN(values[row]) ? Number.NaN : cuts.countUpTo(values[row]);
  }
  return bins;
}

/** The odds of each bin against the one below are even at their cut, and log-linear in the level. */
function memberships(
  levels: Float64Array,
  scale: ColumnScale,
  { cuts, centers, sharpness }: Bins,
): Float64Array[] {
  const dips = cuts.map((cut) => scale.at(cut));
  const shares = centers.map(() => new Float64Array(levels.length));
  const scores = new Float64Array(centers.length);
  for (let row = 0; row < levels.length; row++) {
    let best = Number.isNaN(levels[row]) ? Number.NaN : 0;
    scores[0] = 0;
    for (let k = 0; k < dips.length; k++) {
      scores[k + 1] = scores[k] + sharpness[k] * (levels[row] - dips[k]);
      best = Math.max(best, scores[k + 1]);
    }
    let total = 0;
    for (let k = 0; k < scores.length; k++) {
      scores[k] = Math.exp(scores[k] - best);
      total += scores[k];
    }
    for (let k = 0; k < scores.length; k++) shares[k][row] = scores[k] / total;
  }
  return shares;
}

const savedBins = v.pipe(
  v.object({ cuts: savedAscending, centers: v.array(savedNumber), sharpness: savedNumbers }),
  v.check(
    ({ cuts, centers, sharpness }) => centers.length === cuts.length + 1 && sharpness.length === cuts.length,
    'Expected one bin more than there are cuts',
  ),
);

export const loadDiscretizer = defineLoader(
  v.pipe(
    v.object({ scaler: savedKdi, bins: v.array(savedBins), warnings: savedText }),
    v.check(({ scaler, bins }) => scaler.curves.length === bins.length, 'Expected bins for each column'),
  ),
  (state) => new DiscretizerModel(state),
);
