import { heightAt, type KernelTable } from './kernel-table.ts';

/** Points in ascending order of x. */
export interface SortedPoints {
  x: Float64Array;
  y?: Float64Array;
  weights?: Float64Array;
}

// Runs of neighbouring points are kept in one array, FIELDS numbers each. A lone point loses nothing.
export const FIELDS = 7;
/** Σw */
export const MASS = 0;
/** The means of x, from the middle point's, and of y. */
export const X = 1;
export const Y = 2;
/** Sums of squares and products about those means. */
export const XX = 3;
export const XY = 4;
export const YY = 5;
/** Σw² / Σw: the weight that leaving one point out takes away. */
export const ONE = 6;

/** Merges the points into runs no wider than `width`. With a width of 0, only ties are merged. */
export function mergeRuns({ x, y, weights }: SortedPoints, width: number): Float64Array {
  const origin = x[x.length >> 1];
  let count = 0;
  for (let i = 0, first = -Infinity; i < x.length; i++) {
    if (x[i] - first <= width) continue;
    first = x[i];
    count++;
  }
  const runs = new Float64Array(count * FIELDS);
  for (let i = 0, at = 0; i < x.length; at += FIELDS) {
    const firstX = x[i];
    const firstY = y ? y[i] : 0;
    let [mass, squares, sumX, sumY, xx, xy, yy] = [0, 0, 0, 0, 0, 0, 0];
    for (; i < x.length && x[i] - firstX <= width; i++) {
      const weight = weights ? weights[i] : 1;
      const dx = x[i] - firstX;
      const dy = y ? y[i] - firstY : 0;
      mass += weight;
      squares += weight * weight;
      sumX += weight * dx;
      sumY += weight * dy;
      xx += weight * dx * dx;
      xy += weight * dx * dy;
      yy += weight * dy * dy;
    }
    runs[at + MASS] = mass;
    runs[at + X] = firstX - origin + sumX / mass;
    runs[at + Y] = firstY + sumY / mass;
    runs[at + XX] = xx - (sumX * sumX) / mass;
    runs[at + XY] = xy - (sumX * sumY) / mass;
    runs[at + YY] = yy - (sumY * sumY) / mass;
    runs[at + ONE] = squares === mass * mass ? mass : squares / mass;
  }
  return runs;
}

/** Gives runs narrow enough for a bandwidth, and reuses them while bandwidths stay within a factor of two. */
export function runsFor(points: SortedPoints, unit: number): (bandwidth: number) => Float64Array {
  // In a small sample single points decide the score, and narrow runs cost little.
  const fineness = points.x.length > 2000 ? 6 : 40;
  let last = { width: 0, runs: new Float64Array() as Float64Array };
  return (bandwidth) => {
    // The odd factor keeps evenly spaced points off the edges of runs, where rounding would decide.
    const width = unit * 2 ** Math.floor(Math.log2(bandwidth / unit / fineness)) * 0.9876543;
    if (width !== last.width) last = { width, runs: mergeRuns(points, width) };
    return last.runs;
  };
}

/**
 * Fills `sums` with ΣwK, ΣwKu, ΣwKu², ΣwKy and ΣwKuy about the run at index `at`, where u = (x − its x) /
 * bandwidth. The run itself counts with the mass `own`.
 */
export function sumAround(
  runs: Float64Array,
  at: number,
  own: number,
  { heights, fineness, reach }: KernelTable,
  bandwidth: number,
  sums: Float64Array,
): void {
  const centre = runs[at + X];
  const scale = 1 / bandwidth;
  let other = at;
  while (other > 0 && (centre - runs[other - FIELDS + X]) * scale < reach) other -= FIELDS;
  let [s0, s1, s2, t0, t1] = [0, 0, 0, 0, 0];
  for (; other < runs.length; other += FIELDS) {
    const u = (runs[other + X] - centre) * scale;
    if (u >= reach) break;
    const height = heightAt(heights, Math.abs(u) * fineness);
    const mass = height * (other === at ? own : runs[other + MASS]);
    s0 += mass;
    s1 += mass * u;
    s2 += mass * u * u + height * scale * (scale * runs[other + XX]);
    t0 += mass * runs[other + Y];
    t1 += mass * u * runs[other + Y] + height * scale * runs[other + XY];
  }
  sums[0] = s0;
  sums[1] = s1;
  sums[2] = s2;
  sums[3] = t0;
  sums[4] = t1;
}
