import { rotateColumns } from './simd/generated/dense.ts';

/**
 * The eigenvalues of a symmetric tridiagonal matrix, unordered, by QL steps with Wilkinson's shift.
 * `beside[i]` joins rows i and i + 1. Each rotation is also applied to `row`, so that a row of the identity
 * becomes that row of the eigenvectors, and to any `vectors` from a workspace, with room for two `turns` a column.
 */
export function diagonalise(
  diagonal: number[],
  beside: number[],
  row: Float64Array,
  whole?: { vectors: Float64Array; turns: Float64Array },
): Float64Array {
  const size = diagonal.length;
  const d = Float64Array.from(diagonal);
  const e = Float64Array.from(beside);
  const negligible = Number.EPSILON * d.reduce((most, value, i) => Math.max(most, Math.abs(value), e[i]), 0);
  for (let top = 0; top < size; ) {
    let bottom = top;
    while (bottom < size - 1 && Math.abs(e[bottom]) > negligible / 4) bottom++;
    if (bottom === top) {
      top++;
      continue;
    }
    const half = (d[top + 1] - d[top]) / (2 * e[top]);
    let target = d[bottom] - d[top] + e[top] / (half + (half < 0 ? -1 : 1) * Math.hypot(half, 1));
    let sine = 1;
    let cosine = 1;
    let moved = 0;
    for (let i = bottom - 1; i >= top; i--) {
      const bulge = sine * e[i];
      const kept = cosine * e[i];
      const radius = negligible * Math.sqrt((bulge / negligible) ** 2 + (target / negligible) ** 2);
      e[i + 1] = radius;
      sine = radius ? bulge / radius : 0;
      cosine = radius ? target / radius : 1;
      const lower = d[i + 1] - moved;
      const turned = (d[i] - lower) * sine + 2 * cosine * kept;
      moved = sine * turned;
      d[i + 1] = lower + moved;
      target = cosine * turned - kept;
      const left = row[i];
      row[i] = cosine * left - sine * row[i + 1];
      row[i + 1] = sine * left + cosine * row[i + 1];
      if (!whole) continue;
      whole.turns[2 * i] = sine;
      whole.turns[2 * i + 1] = cosine;
    }
    if (whole) rotateColumns(whole.vectors, whole.vectors.length / size, whole.turns, top, bottom);
    d[top] -= moved;
    e[top] = target;
    e[bottom] = 0;
  }
  return d;
}
