// Kernel sums at equally spaced points, from binned values and a table of the kernel.
import type { Extent } from '../../numeric/moments.ts';
import { addFiltered } from '../../numeric/simd/generated/binning.ts';
import { f64s, withWorkspace } from '../../numeric/simd/workspace.ts';
import type { Interval } from '../density/input.ts';
import { mirrorsOf } from '../density/reflection.ts';
import type { SmoothingKernel } from '../kernels.ts';
import { binLinear } from './binning.ts';
import { heightAt, type KernelTable, tabulate } from './kernel-table.ts';

/** The kernel's table is finer than the bins, which leaves them nearly all of the allowed error. */
const TABLE_REFINEMENT = 3;
/** A quintic through this many knots a bandwidth errs by 1e-4 of a Gaussian's peak at most. */
const KNOTS = 3;
/** Under this many values, the errors of binning do not average out, so the bins are as fine as the table. */
const FEW_VALUES = 1000;
/** Adding one value's kernel directly takes as long as filtering about this many bins (measured). */
const BINS_PER_VALUE = 32;

let gaussianTable: KernelTable | undefined;

export function tableOf(kernel: SmoothingKernel): KernelTable {
  if (kernel !== 'gaussian') return tabulate(kernel, 1e-6, TABLE_REFINEMENT);
  gaussianTable ??= tabulate(kernel, 1e-6, TABLE_REFINEMENT);
  return gaussianTable;
}

/** Weighted values; or with a `step`, the masses of bins that far apart from `origin` on. */
interface Sources {
  values: Float64Array;
  weights?: Float64Array;
  origin?: number;
  step?: number;
}

/** Where points `gap` apart are closer than the curve needs, it is summed at knots: one point in this many. */
function pointsPerKnot(gap: number, size: number, bandwidth: number, table: KernelTable): number {
  return (
    Math.min(size, Math.floor(bandwidth / (table === gaussianTable ? KNOTS : table.fineness) / gap)) || 1
  );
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
  const { origin = 0 } = sources;
  const first = points[0];
  const size = points.length;
  const gap = (points[size - 1] - first) / (size - 1);
  const perKnot = pointsPerKnot(gap, size, bandwidth, table);
  const step = perKnot * gap;
  const density = withWorkspace({ knots: f64s(Math.ceil(size / perKnot) + 5) }, ({ knots }) => {
    for (const { edge, sign, shift } of mirrorsOf(bounds, table.reach * bandwidth)) {
      // The first point's image, from the sources' origin. Two knots come before it.
      const start = sign > 0 ? first - origin + shift : edge - origin + (edge - first) + shift;
      (sources.step ? convolve : spread)(
        sources,
        start - 2 * sign * step,
        sign * step,
        bandwidth,
        table,
        knots,
      );
    }
    return interpolate(knots, perKnot, size, 1 / count / bandwidth);
  });
  for (let i = 0; points[i] < bounds[0]; i++) density[i] = 0;
  for (let i = size - 1; points[i] > bounds[1]; i--) density[i] = 0;
  return density;
}

/** `size` points from the third knot on, each on the quintic through the six knots around it, times `scale`. */
function interpolate(knots: Float64Array, perKnot: number, size: number, scale: number): Float64Array {
  const values = new Float64Array(size);
  for (let first = 0; first < perKnot; first++) {
    // Lagrange's weights, which are the same for every point that is as far past a knot.
    const t = first / perKnot;
    const before = (t + 2) * (t + 1) * t * scale;
    const after = (t - 1) * (t - 2) * (t - 3) * scale;
    const a = (-after * (t + 1) * t) / 120;
    const b = (after * (t + 2) * t) / 24;
    const c = (-after * (t + 2) * (t + 1)) / 12;
    const d = (before * (t - 2) * (t - 3)) / 12;
    const e = (-before * (t - 1) * (t - 3)) / 24;
    const f = (before * (t - 1) * (t - 2)) / 120;
    for (let i = first, k = 0; i < size; i += perKnot, k++) {
      const value =
        a * knots[k] +
        b * knots[k + 1] +
        c * knots[k + 2] +
        (d * knots[k + 3] + e * knots[k + 4] + f * knots[k + 5]);
      if (value > 0) values[i] = value;
    }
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
  const fineness = table.fineness / (values.length < FEW_VALUES ? 1 : TABLE_REFINEMENT);
  const gap = (extent[1] - extent[0]) / (size - 1);
  const knotStep = gap * pointsPerKnot(gap, size, bandwidth, table);
  const step = knotStep / Math.ceil((knotStep / bandwidth) * fineness);
  const start = Math.max(range.min, extent[0] - table.reach * bandwidth);
  const end = Math.min(range.max, extent[1] + table.reach * bandwidth);
  const bins = Math.max(0, Math.floor((end - start) / step)) + 3;
  // The routine numbers every bin of the extent and of a kernel, occupied or not, in 32 bits.
  const numbered = (size * gap + table.reach * bandwidth) / step;
  if (!(bins <= Math.min(BINS_PER_VALUE * values.length, 2 * fineness * size) && numbered < 2 ** 22))
    return undefined;
  return { values: binLinear(values, { start, step, size: bins }, weights), origin: start, step };
}

/** As {@link spread}, for bins of which a whole number lie between the points. One set of heights then serves all. */
function convolve(
  { values, step: binStep = 1 }: Sources,
  start: number,
  step: number,
  bandwidth: number,
  { heights, fineness, reach }: KernelTable,
  sums: Float64Array,
): void {
  const centre = start / binStep;
  const radius = (reach * bandwidth) / binStep;
  const first = Math.ceil(centre - radius);
  const span = Math.floor(centre + radius) - first + 1;
  // Points that reach no bin may be too far away to number.
  if (!(Math.abs(first) < 2 ** 30)) return;
  const layout = { masses: f64s(values.length + 3), taps: f64s(span + 3) };
  withWorkspace(layout, ({ masses, taps }) => {
    masses.set(values);
    const stride = (binStep / bandwidth) * fineness;
    for (let i = 0; i < span; i++) taps[i] = heightAt(heights, Math.abs(first + i - centre) * stride);
    addFiltered(masses, values.length, taps, span, first, Math.round(step / binStep), sums, sums.length);
  });
}

/** Adds each source's kernel to the points `start + i × step` that it reaches. */
function spread(
  { values: positions, weights }: Sources,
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
