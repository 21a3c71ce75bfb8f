// Vecchia's approximation, in blocks: the joint density of the sites is a product over small groups, each
// conditioned on the nearest of the sites before it. One block of all the sites is the exact density.
import { createRandom, sequence } from '../../core/random.ts';
import { sampleRows } from '../../core/sample-rows.ts';
import { gather } from '../../core/table.ts';
import { extentOf } from '../../numeric/moments.ts';
import { crossColumns } from '../../numeric/products.ts';
import { withWorkspace } from '../../numeric/simd/workspace.ts';
import { withIndex } from '../../numeric/spatial-index.ts';
import { boundsOf } from './sites.ts';
import { type Field, factorise, systemLayout, whitenColumns } from './system.ts';

/** Some sites, of which the first `given` are conditioned on. */
export interface Block {
  sites: Int32Array;
  given: number;
}

/**
 * The most sites in a group, and the number that it is conditioned on. Half of all the sites so far are earlier
 * than a group's own level, so its neighbours cover three times its area or more. Empirical.
 */
const [GROUP, CONDITIONED] = [16, 48];

/**
 * Orders the sites at random, so that early ones span the map, and cuts that order into levels that double in
 * size. The first level, of `exact` sites, is one block.
 *
 * @see Guinness, "Permutation and Grouping Methods for Sharpening Gaussian Process Approximations", 2018
 */
export function vecchiaLevels(positions: readonly Float64Array[], exact: number): Block[][] {
  const order = createRandom(0).shuffle(sequence(positions[0].length));
  const unit = boundsOf(positions).radius;
  const levels: Block[][] = [[{ sites: order.slice(0, exact), given: 0 }]];
  for (let start = exact; start < order.length; start *= 2) {
    const earlier = order.subarray(0, start);
    const columns = positions.map((column) => gather(column, earlier));
    const level = withIndex({ columns, unit }, (index) =>
      compactGroups(positions, order.slice(start, 2 * start)).map((group) => {
        const { centre } = boundsOf(positions.map((column) => gather(column, group)));
        const near = index.nearestTo(centre, CONDITIONED).rows.map((row) => earlier[row]);
        return { sites: Int32Array.of(...near, ...group), given: near.length };
      }),
    );
    levels.push(level);
  }
  return levels;
}

/** Halves some sites across their longest axis until the parts are small. */
function compactGroups(positions: readonly Float64Array[], sites: Int32Array): Int32Array[] {
  if (sites.length <= GROUP) return [sites];
  const lengths = positions.map((column) => extentOf(gather(column, sites))).map(({ min, max }) => max - min);
  const axis = positions[lengths.indexOf(Math.max(...lengths))];
  sites.sort((a, b) => axis[a] - axis[b]);
  const half = GROUP * Math.ceil(sites.length / GROUP / 2);
  return [sites.subarray(0, half), sites.subarray(half)].flatMap((part) => compactGroups(positions, part));
}

/** At most `most` blocks of each level. Each is a true conditional density, so estimates from them stay consistent. */
export function sampleBlocks(levels: readonly Block[][], most: number): Block[] {
  return levels.flatMap((level) => Array.from(sampleRows(level.length, most), (index) => level[index]));
}

/** The sufficient statistics of a Gaussian likelihood, for columns Z with covariance matrix K. */
interface Whitened {
  /** ZᵀK⁻¹Z. */
  products: Float64Array;
  /** ½ log det K. */
  logVolume: number;
  count: number;
}

/** `undefined` if the covariance of some block is singular. */
export function whitenBlocks(
  blocks: readonly Block[],
  field: Field,
  columns: readonly Float64Array[],
): Whitened | undefined {
  const most = blocks.reduce((size, { sites }) => Math.max(size, sites.length), 0);
  const count = blocks.reduce((sum, { sites, given }) => sum + sites.length - given, 0);
  const innovations = columns.map(() => new Float64Array(count));
  return withWorkspace(systemLayout(most, columns.length), (system) => {
    let [filled, logVolume] = [0, 0];
    for (const { sites, given } of blocks) {
      if (!factorise(system, field, sites)) return undefined;
      whitenColumns(system, columns, sites);
      const size = sites.length;
      for (let i = given; i < size; i++, filled++) {
        logVolume += Math.log(system.factor[i * size + i]);
        for (let j = 0; j < columns.length; j++) innovations[j][filled] = system.whitened[j * size + i];
      }
    }
    return { products: crossColumns(innovations, innovations), logVolume, count };
  });
}
