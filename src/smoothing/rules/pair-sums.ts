import { gather } from '../../core/table.ts';
import { argsort } from '../../numeric/sort.ts';
import { binLinear } from '../approximate/binning.ts';
import { type Described, spreadOf } from '../sample.ts';

/** ψᵣ(g) = ΣΣ pᵢ pⱼ φ⁽ʳ⁾((xᵢ − xⱼ)/g) / gʳ⁺¹ over all pairs, i = j too, for even r. Lengths are in spreads. */
export type PairSum = (order: number, width: number) => number;

/** The occupied nodes of a linear binning, as ascending whole numbers of steps from the centre. */
interface Lattice {
  nodes: Float64Array;
  masses: Float64Array;
}

/** Pairs more than this many widths apart add nothing. */
const REACH = 9;
/** Nodes on either side of the centre that are binned without a sort. */
const HALF_WINDOW = 2 ** 15;

/**
 * Sums over all pairs of a sample, from a table of the mass at each lag between binned values. Each width
 * is served by steps from 1 / `fineness` of it down to half that, so no outlier can make the bins coarse.
 */
export function pairSums(sample: Described, fineness: number): PairSum {
  const lagTables = new Map<number, Float64Array>();
  let finest: (Lattice & { level: number }) | undefined;
  const lagsAt = (level: number) => {
    // Linear binning of a finer binning is exact, so the data are read again only to go finer still.
    if (!finest || finest.level > level) {
      finest = { ...binSample(sample, spreadOf(sample) * 2 ** (level - 2)), level: level - 2 };
    }
    const lags = lagMasses(snap(finest, 2 ** (finest.level - level)), 2 * fineness * REACH);
    lagTables.set(level, lags);
    return lags;
  };
  return (order, width) => {
    const level = Math.floor(Math.log2(width / fineness));
    const lags = lagTables.get(level) ?? lagsAt(level);
    // Binning has already smoothed each difference, by a variance of step²/3.
    const steps = Math.sqrt((width / 2 ** level) ** 2 - 1 / 3);
    let sum = 0;
    for (let lag = 0; lag < REACH * steps; lag++) sum += lags[lag] * gaussianDerivative(order, lag / steps);
    return sum / sample.values.length ** 2 / (steps * 2 ** level) ** (order + 1);
  };
}

function gaussianDerivative(order: number, u: number): number {
  let previous = 0;
  let current = Math.exp(-0.5 * u * u) / Math.sqrt(2 * Math.PI);
  for (let k = 0; k < order; k++) {
    const next = -u * current - k * previous;
    previous = current;
    current = next;
  }
  return current;
}

/** The binned values near the centre and the rest as they are, in ascending order. */
function binSample({ values, weights, centre, range }: Described, step: number): Lattice {
  const [below, above] = [centre - range.min, range.max - centre].map((side) => Math.floor(side / step) + 1);
  const first = -Math.min(below, HALF_WINDOW);
  const size = Math.min(above, HALF_WINDOW) - first + 1;
  const binned = binLinear(values, { start: first * step, step, size, origin: centre }, weights);
  const [nodes, masses]: number[][] = [[], []];
  for (let i = 0; i < size; i++) {
    if (binned[i] === 0) continue;
    nodes.push(first + i);
    masses.push(binned[i]);
  }
  const [start, perUnit] = [first * step, 1 / step];
  for (let i = 0; Math.max(below, above) > HALF_WINDOW && i < values.length; i++) {
    const position = (values[i] - centre - start) * perUnit;
    if (position >= 0 && position < size - 1) continue;
    nodes.push(position + first);
    masses.push(weights ? weights[i] : 1);
  }
  const { values: sorted, order } = argsort(nodes);
  return { nodes: sorted, masses: gather(masses, order) };
}

/** Linear binning of ascending positions, after multiplying them by `scale`. */
function snap(from: Lattice, scale: number): Lattice {
  const span = (from.nodes[from.nodes.length - 1] - from.nodes[0]) * scale;
  const nodes = new Float64Array(Math.min(2 * from.nodes.length, Math.ceil(span) + 3));
  const masses = new Float64Array(nodes.length);
  let count = 0;
  for (let i = 0; i < from.nodes.length; i++) {
    const position = from.nodes[i] * scale;
    const node = Math.floor(position);
    if (count === 0 || node > nodes[count - 1]) nodes[count++] = node;
    if (node === nodes[count - 1]) nodes[count++] = node + 1;
    masses[count - 2] += from.masses[i] * (1 - (position - node));
    masses[count - 1] += from.masses[i] * (position - node);
  }
  return { nodes: nodes.subarray(0, count), masses };
}

/** For each lag below `count`, the summed products of masses that far apart, counting both orders. */
function lagMasses({ nodes, masses }: Lattice, count: number): Float64Array {
  const lags = new Float64Array(count);
  for (let i = 0; i < nodes.length; i++) {
    const node = nodes[i];
    const twice = 2 * masses[i];
    lags[0] += masses[i] * masses[i];
    for (let j = i + 1; j < nodes.length && nodes[j] - node < count; j++) {
      lags[(nodes[j] - node) | 0] += twice * masses[j];
    }
  }
  return lags;
}
