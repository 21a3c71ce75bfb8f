import { requireRows } from '../../core/checks.ts';
import type { ColumnSpec, Data } from '../../core/columns.ts';
import { KernelkitError } from '../../core/errors.ts';
import { specOf, toTable } from '../../core/input.ts';
import { encodeLabels, type Label, rowsByClass } from '../../core/labels.ts';
import type { Model } from '../../core/model.ts';
import { parseOptions } from '../../core/options.ts';
import { readOnly } from '../../core/read-only.ts';
import { Table } from '../../core/table.ts';
import { type Expansion, evaluate, toExpansion } from '../gram/expansion.ts';
import { toSample } from '../gram/matrix.ts';
import { fitSpace } from '../gram/space.ts';
import { type Kernel, type KernelOptions, kernelOption } from '../kernels.ts';

export interface EmbeddingsState<L extends Label = Label> {
  expansion: Expansion;
  groups: readonly L[];
  distances: readonly Float64Array[];
}

/** Rows times groups, which is the size of the table that the distances are taken from: 800 MB. */
const MOST_CELLS = 1e8;

/** The mean of each group in a kernel's feature space. */
export class EmbeddingsModel<L extends Label = Label> implements Model {
  readonly kind = 'embeddings';
  readonly warnings: readonly string[] = [];
  readonly columns: ColumnSpec;
  /** The kernel, with its defaults filled in. */
  readonly kernel: Kernel;
  readonly groups: readonly L[];
  /** The distance between each two groups' means, with rows and columns in the order of `groups`. */
  readonly distances: Table;
  readonly #state: EmbeddingsState<L>;

  /** @internal */
  constructor(state: EmbeddingsState<L>) {
    this.#state = state;
    this.columns = specOf(state.expansion.columns);
    this.kernel = readOnly(state.expansion.kernel);
    this.groups = readOnly(state.groups);
    this.distances = new Table(readOnly(state.distances), Object.freeze(state.groups.map(String)));
    Object.freeze(this);
  }

  /** A column for each group: a row's mean kernel value with the group's rows. */
  transform(data: Data): Table {
    return this.distances.withColumns(evaluate(this.#state.expansion, data));
  }

  /** The witness function: positive where group `first` is denser than `second`. By default the first two. */
  witness(data: Data, first: L = this.groups[0], second: L = this.groups[1]): Float64Array {
    const means = this.transform(data);
    const subtracted = means.column(String(second));
    return means.column(String(first)).map((mean, row) => mean - subtracted[row]);
  }

  /** @internal */
  toState(): EmbeddingsState<L> {
    return this.#state;
  }
}

/**
 * Kernel mean embeddings of groups of rows. Time grows with rows², and memory with the rows.
 *
 * @example fitEmbeddings(counts, site, { kernel: onSphere(rbf()) }).distances
 */
export function fitEmbeddings<L extends Label>(
  data: Data,
  groups: ArrayLike<L>,
  options?: KernelOptions,
): EmbeddingsModel<L> {
  const { kernel } = parseOptions({ kernel: kernelOption }, options);
  const table = toTable(data);
  requireRows(table);
  const labels = encodeLabels(groups, table.rowCount, 'groups');
  const { classes } = labels;
  if (classes.length * table.rowCount > MOST_CELLS) {
    const message = `${classes.length} groups are too many for ${table.rowCount} rows. Merge some.`;
    throw new KernelkitError('limit-exceeded', message);
  }
  const means = rowsByClass(labels).map((indices) => ({
    indices,
    values: new Float64Array(indices.length).fill(1 / indices.length),
    offset: 0,
  }));
  const expansion = toExpansion(table, toSample(table, fitSpace(table, kernel)), means);
  const products = evaluate(expansion, table).map((values) =>
    Float64Array.from(
      means,
      ({ indices }) => indices.reduce((sum, row) => sum + values[row], 0) / indices.length,
    ),
  );
  const distances = products.map((column, g) =>
    column.map((product, h) =>
      Math.sqrt(Math.max(0, column[g] + products[h][h] - (product + products[h][g]))),
    ),
  );
  return new EmbeddingsModel({ expansion, groups: classes, distances });
}
