import type { Table } from '../../core/table.ts';
import { deviationOf, momentsOf } from '../../numeric/moments.ts';

/** A column in which a cluster stands out. */
export interface Trait {
  column: string;
  /** Its mean in the cluster, and in all the other rows. */
  mean: number;
  elsewhere: number;
  /** Their difference, in standard deviations of the column. */
  effect: number;
}

/** What a cluster is like. */
export interface Profile {
  cluster: number;
  /** Its rows, or their weight. */
  size: number;
  /** Of each column, in the table's own units; for compositions, of each part's share. */
  means: number[];
  /** The columns that set it apart most, the most telling first. A lone or middling cluster has none. */
  traits: Trait[];
}

/** As many as can be read in a line. */
const MOST_TRAITS = 3;
/** Cohen's medium effect. */
const LEAST_EFFECT = 0.5;

/** A profile for each cluster, and the weight of the noise. `names` are what to call the columns. */
export function profilesOf(
  { columns }: Table,
  names: readonly string[],
  labels: Int32Array,
  weights?: Float64Array,
) {
  const count = labels.reduce((most, label) => Math.max(most, label + 1), 0);
  // The noise comes first.
  const sizes = new Float64Array(count + 1);
  for (let row = 0; row < labels.length; row++) sizes[labels[row] + 1] += weights?.[row] ?? 1;
  const total = sizes.reduce((sum, size) => sum + size);
  const means = columns.map((column) => {
    const sums = new Float64Array(sizes.length);
    for (let row = 0; row < labels.length; row++)
      sums[labels[row] + 1] += ((weights?.[row] ?? 1) / sizes[labels[row] + 1] || 0) * column[row];
    return sums;
  });
  const deviations = columns.map((column) => deviationOf(momentsOf(column)));
  const profiles = Array.from({ length: count }, (_, cluster): Profile => {
    const size = sizes[cluster + 1];
    const traits = means.map((each, j) => {
      const mean = each[cluster + 1];
      const elsewhere = each.reduce(
        (sum, other, k) => (k === cluster + 1 ? sum : sum + (sizes[k] / (total - size)) * other),
        0,
      );
      return { column: names[j], mean, elsewhere, effect: mean / deviations[j] - elsewhere / deviations[j] };
    });
    return {
      cluster,
      size,
      means: traits.map(({ mean }) => mean),
      traits: traits
        .filter(({ effect }) => count > 1 && Math.abs(effect) >= LEAST_EFFECT && Number.isFinite(effect))
        .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
        .slice(0, MOST_TRAITS),
    };
  });
  return { profiles, noise: sizes[0] };
}
