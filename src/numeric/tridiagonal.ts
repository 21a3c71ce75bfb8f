/**
 * The eigenvalues of a symmetric tridiagonal matrix, unordered, by QL steps with Wilkinson's shift.
 * `beside[i]` joins rows i and i + 1. Each rotation is also applied to the columns of `vectors`, so the
 * identity becomes the eigenvectors, and one row of the identity becomes that row of them.
 */
export function diagonalise(diagonal: number[], beside: number[], vectors: Float64Array): Float64Array {
  const size = diagonal.length;
  const rows = vectors.length / size;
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
      rotate(vectors, i * rows, rows, sine, cosine);
    }
    d[top] -= moved;
    e[top] = target;
    e[bottom] = 0;
  }
  return d;
}

function rotate(vectors: Float64Array, start: number, rows: number, sine: number, cosine: number): void {
  for (let i = start; i < start + rows; i++) {
    const left = vectors[i];
    const right = vectors[i + rows];
    vectors[i] = cosine * left - sine * right;
    vectors[i + rows] = sine * left + cosine * right;
  }
}
