// Kernel sums at equally spaced points, from binned values and a table of the kernel.
import type { Extent } from '../../numeric/moments.ts';
import type { Interval } from '../density/input.ts';
import { mirrorsOf } from '../density/reflection.ts';
import { evenPoints } from '../grid-axis.ts';
import type { SmoothingKernel } from '../kernels.ts';
import { binLinear } from './binning.ts';
import { heightAt, type KernelTable, tabulate } from './kernel-table.ts';

/** The kernel's table is finer than the bins, which leaves them nearly all of the allowed error. */
const TABLE_REFINEMENT = 3;
/** A cubic through this many knots a bandwidth errs by 1.2e-4 of a Gaussian's peak at most. */
const KNOTS = 5;

let gaussianTable: KernelTable | undefined;

export function tableOf(kernel: SmoothingKernel): KernelTable {
  if (kernel !== 'gaussian') return tabulate(kernel, 1e-6, TABLE_REFINEMENT);
  gaussianTable ??= tabulate(kernel, 1e-6, TABLE_REFINEMENT);
  return gaussianTable;
}

/** Weighted points at `origin` + `positions`. */
interface Sources {
  positions: Float64Array;
  weights: Float64Array | undefined;
  origin: number;
}

/** The density of sources that weigh `count` in all, at equally spaced points. */
export function sumAt(
  points: Float64Array,
  sources: Sources,
  count: number,
  bandwidth: number,
  bounds: Interval,
  table: KernelTable,
): Float64Array {
  const [first, size] = [points[0], points.length];
  const gap = (points[size - 1] - first) / (size - 1);
  // Where the points are much closer than the curve needs, it is summed at fewer knots, from one before the first.
  const knotted = table === gaussianTable && 1.5 * KNOTS * gap < bandwidth;
  const [step, lead] = knotted ? [bandwidth / KNOTS, bandwidth / KNOTS] : [gap, 0];
  const sums = new Float64Array(knotted ? Math.ceil((size * gap) / step) + 4 : size);
  for (const { edge, sign, shift } of mirrorsOf(bounds, table.reach * bandwidth)) {
    // The first point's image, from the sources' origin.
    const start = sign > 0 ? first - sources.origin + shift : edge - sources.origin + (edge - first) + shift;
    spread(sources, start - sign * lead, sign * step, bandwidth, table, sums);
  }
  const density = knotted ? interpolate(sums, gap / step, size) : sums;
  const scale = 1 / count / bandwidth;
  const [low, high] = bounds;
  for (let i = 0; i < size; i++)
    density[i] = points[i] < low || points[i] > high || density[i] < 0 ? 0 : density[i] * scale;
  return density;
}

/** `size` points, `gap` knots apart from the second knot on, each on the cubic through the four knots around it. */
function interpolate(knots: Float64Array, gap: number, size: number): Float64Array {
  const values = new Float64Array(size);
  for (let i = 0; i < size; i++) {
    const k = (i * gap) | 0;
    const t = i * gap - k;
    const rise = knots[k + 2] - knots[k + 1];
    const bends = (2 - t) * (knots[k] - knots[k + 1] + rise) + (1 + t) * (knots[k + 3] - knots[k + 2] - rise);
    values[i] = knots[k + 1] + t * (rise - (1 - t) * bends * (1 / 6));
  }
  return values;
}

/** The values that reach the extent, in bins much finer than the bandwidth; `undefined` if that would be more work. */
export function binNear(
  sample: { values: ArrayLike<unknown>; weights?: Float64Array; range: Pick<Extent, 'min' | 'max'> },
  extent: Interval,
  size: number,
  bandwidth: number,
  table: KernelTable,
) {
  const { values, weights, range } = sample;
  const fineness = table.fineness / TABLE_REFINEMENT;
  const step = bandwidth / fineness;
  const start = Math.max(range.min, extent[0] - table.reach * bandwidth);
  const end = Math.min(range.max, extent[1] + table.reach * bandwidth);
  const bins = Math.max(0, Math.floor((end - start) / step)) + 3;
  if (bins > Math.min(values.length, 2 * fineness * size)) return undefined;
  const masses = binLinear(values, { start, step, size: bins }, weights);
  return { positions: evenPoints([0, (bins - 1) * step], bins), weights: masses, origin: start };
}

/** Adds each source's kernel to the points `start + i × step` that it reaches. */
function spread(
  { positions, weights }: Sources,
  start: number,
  step: number,
  bandwidth: number,
  { heights, fineness, reach }: KernelTable,
  sums: Float64Array,
): void {
  const perUnit = 1 / step;
  const radius = Math.abs(reach * bandwidth * perUnit);
  const stride = Math.abs(step / bandwidth) * fineness;
  for (let source = 0; source < positions.length; source++) {
    const centre = (positions[source] - start) * perUnit;
    const weight = weights ? weights[source] : 1;
    const first = Math.max(0, Math.ceil(centre - radius));
    const last = Math.min(sums.length - 1, Math.floor(centre + radius));
    if (!(first <= last) || weight === 0) continue;
    for (let i = first | 0, end = last | 0; i <= end; i++)
      sums[i] += weight * heightAt(heights, Math.abs(i - centre) * stride);
  }
}
