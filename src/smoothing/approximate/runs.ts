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

/** The sums of one run as it grows, about its first member so that nothing cancels. */
class Run {
  x = 0;
  y = 0;
  mass = 0;
  squares = 0;
  sumX = 0;
  sumY = 0;
  xx = 0;
  xy = 0;
  yy = 0;

  start(x: number, y: number): void {
    this.x = x;
    this.y = y;
    this.mass = this.squares = this.sumX = this.sumY = this.xx = this.xy = this.yy = 0;
  }

  add(x: number, y: number, mass: number, one: number): void {
    const dx = x - this.x;
    const dy = y - this.y;
    this.mass += mass;
    this.squares += mass * one;
    this.sumX += mass * dx;
    this.sumY += mass * dy;
    this.xx += mass * dx * dx;
    this.xy += mass * dx * dy;
    this.yy += mass * dy * dy;
  }

  write(runs: Float64Array, at: number): void {
    const { mass, sumX, sumY, squares } = this;
    const meanX = sumX / mass;
    const meanY = sumY / mass;
    runs[at + MASS] = mass;
    runs[at + X] = this.x + meanX;
    runs[at + Y] = this.y + meanY;
    runs[at + XX] = this.xx - sumX * meanX;
    runs[at + XY] = this.xy - sumX * meanY;
    runs[at + YY] = this.yy - sumY * meanY;
    runs[at + ONE] = squares === mass * mass ? mass : squares / mass;
  }
}

/** Merges the points into runs no wider than `width`. With a width of 0, only ties are merged. */
export function mergePoints({ x, y, weights }: SortedPoints, width: number): Float64Array {
  const origin = x[x.length >> 1];
  let count = 0;
  for (let i = 0, first = -Infinity; i < x.length; i++) {
    if (x[i] - first <= width) continue;
    first = x[i];
    count++;
  }
  const runs = new Float64Array(count * FIELDS);
  const run = new Run();
  for (let i = 0, at = 0; i < x.length; at += FIELDS) {
    const first = x[i];
    run.start(first - origin, y ? y[i] : 0);
    for (; i < x.length && x[i] - first <= width; i++) {
      const weight = weights ? weights[i] : 1;
      run.add(x[i] - origin, y ? y[i] : 0, weight, weight);
    }
    run.write(runs, at);
  }
  return runs;
}

/** The mean x of each run. */
export function placesOf(runs: Float64Array): Float64Array {
  const places = new Float64Array(runs.length / FIELDS);
  for (let run = 0; run < places.length; run++) places[run] = runs[run * FIELDS + X];
  return places;
}

/** Merges narrower runs into runs whose members' means are within `width`. */
function mergeRuns(fine: Float64Array, width: number): Float64Array {
  const span = fine[fine.length - FIELDS + X] - fine[X];
  const runs = new Float64Array(Math.min(fine.length, FIELDS * Math.ceil(span / width + 1)));
  const run = new Run();
  let at = 0;
  for (let from = 0; from < fine.length; at += FIELDS) {
    run.start(fine[from + X], fine[from + Y]);
    for (; from < fine.length && fine[from + X] - run.x <= width; from += FIELDS) {
      run.add(fine[from + X], fine[from + Y], fine[from + MASS], fine[from + ONE]);
      run.xx += fine[from + XX];
      run.xy += fine[from + XY];
      run.yy += fine[from + YY];
    }
    run.write(runs, at);
  }
  return runs.subarray(0, at);
}

/**
 * Gives runs of which at least `fineness` fit in a bandwidth, and reuses them while bandwidths stay within a factor of
 * two. By default a small sample has more, since single points decide its score and narrow runs cost little.
 */
export function runsFor(
  points: SortedPoints,
  unit: number,
  fineness = Math.min(40, Math.max(3, 20_000 / points.x.length)),
): (bandwidth: number) => Float64Array {
  const none = { width: Infinity, runs: new Float64Array() as Float64Array };
  let [last, finest] = [none, none];
  return (bandwidth) => {
    // The odd factor keeps evenly spaced points off the edges of runs, where rounding would decide.
    const width = unit * 2 ** Math.floor(Math.log2(bandwidth / unit / fineness)) * 0.9876543;
    if (width === last.width) return last.runs;
    // The points are read again only to go finer than ever, and a search that does so once will go on.
    const ahead = finest === none ? 2 : 32;
    if (width < finest.width) finest = { width: width / ahead, runs: mergePoints(points, width / ahead) };
    last = {
      width,
      runs: width === finest.width ? finest.runs : mergeRuns(finest.runs, width - finest.width),
    };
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
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let t0 = 0;
  let t1 = 0;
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
