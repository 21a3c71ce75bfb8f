import * as v from 'valibot';
import { concatenate } from '../../core/arrays.ts';
import { completeTable } from '../../core/checks.ts';
import type { ColumnSpec, Data } from '../../core/columns.ts';
import { KernelkitError, show } from '../../core/errors.ts';
import { matchTable, specOf } from '../../core/input.ts';
import { defineLoader, type Model, savedNumbers } from '../../core/model.ts';
import { readOnly } from '../../core/read-only.ts';
import { numberedNames, Table, tableLike } from '../../core/table.ts';
import { multiplyColumns } from '../../numeric/products.ts';
import { addScaled } from '../../numeric/vectors.ts';
import { allOfLength, consistent, savedFit } from '../saved.ts';

const savedIca = v.pipe(
  v.object({
    ...savedFit,
    means: savedNumbers,
    /** For each source, a value for each column. */
    unmixing: v.array(savedNumbers),
    mixing: v.array(savedNumbers),
    loadings: v.optional(v.array(savedNumbers)),
    negentropies: savedNumbers,
    rank: v.number(),
  }),
  consistent(
    ({ columns, means, unmixing, mixing, loadings = mixing, negentropies }) =>
      allOfLength([means, ...unmixing, ...mixing, ...loadings], columns.names.length) &&
      allOfLength([unmixing, mixing, loadings], negentropies.length),
  ),
);

type IcaState = v.InferOutput<typeof savedIca>;

/**
 * Independent sources `ic1`, `ic2`, … of mean 0 and variance 1. They are in order of the variance that they
 * bring to the standardized columns, and each is signed so that its largest loading there is positive.
 */
export class IcaModel implements Model {
  readonly kind = 'ica';
  readonly columns: ColumnSpec;
  /** The names of the sources. */
  readonly components: readonly string[];
  readonly means: readonly number[];
  /** A row for each source: sources = unmixing × (row − means). */
  readonly unmixing: readonly (readonly number[])[];
  /** A row for each column of the data: row = means + mixing × sources. */
  readonly mixing: readonly (readonly number[])[];
  /**
   * A row for each source: its standard deviation in each column, over that column's own, after any high-pass
   * filter. The square is its share of the column's variance. A model saved in format 1 has none.
   */
  readonly loadings: readonly (readonly number[])[] | undefined;
  /** How far each source is from normal, in nats: 0 for normal noise. */
  readonly negentropies: readonly number[];
  /** The number of linearly independent columns, after centring. Of over 256 columns, only as many as there are sources are counted. */
  readonly rank: number;
  readonly converged: boolean;
  readonly warnings: readonly string[];
  readonly #state: IcaState;

  /** @internal */
  constructor(state: IcaState) {
    this.#state = state;
    this.columns = specOf(state.columns);
    this.components = readOnly(numberedNames('ic', state.unmixing.length));
    this.means = readOnly([...state.means]);
    this.unmixing = readOnly(state.unmixing.map((weights) => [...weights]));
    this.mixing = readOnly(this.means.map((_, j) => state.mixing.map((loadings) => loadings[j])));
    this.loadings = readOnly(state.loadings?.map((row) => [...row]));
    this.negentropies = readOnly([...state.negentropies]);
    this.rank = state.rank;
    this.converged = state.converged;
    this.warnings = readOnly(state.warnings);
    Object.freeze(this);
  }

  /** The sources of each row. */
  transform(data: Data): Table {
    const { columns } = completeTable(matchTable(data, this.columns));
    const { unmixing, means } = this.#state;
    return new Table(multiplyColumns(columns, concatenate(unmixing), { centres: means }), this.components);
  }

  /** The columns that these sources mix into. */
  inverseTransform(sources: Data): Table {
    const { columns } = completeTable(matchTable(sources, { names: this.components, named: true }));
    const mixed = multiplyColumns(columns, concatenate(this.mixing));
    return tableLike(
      this.columns,
      mixed.map((column, j) => column.map((value) => value + this.means[j])),
    );
  }

  /**
   * The data less what some sources, by name or zero-based index, bring to them. Everything else stays,
   * including whatever lies outside the fitted components.
   *
   * @example model.remove(channels, ['ic1', 'ic2'])
   */
  remove(data: Data, components: readonly (string | number)[]): Table {
    if (!Array.isArray(components)) {
      throw new KernelkitError(
        'invalid-option',
        `Give the sources to remove as an array, not ${show(components)}.`,
      );
    }
    const table = matchTable(data, this.columns);
    const sources = this.transform(table);
    const cleaned = table.columns.map((column) => column.slice());
    for (const source of new Set(components.map((component) => sources.column(component)))) {
      const loadings = this.#state.mixing[sources.columns.indexOf(source)];
      for (const [j, column] of cleaned.entries()) addScaled(column, -loadings[j], source);
    }
    return table.withColumns(cleaned);
  }

  /** @internal */
  toState(): object {
    return this.#state;
  }
}

export const loadIca = /* @__PURE__ */ defineLoader(savedIca, (state) => new IcaModel(state));
