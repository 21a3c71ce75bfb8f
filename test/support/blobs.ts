import { createRandom } from '../../src/core/random.ts';

/** Rows in turn from three unit Gaussians, `gap` apart along each column. Row i is from blob i % 3. */
export function blobRows(rowCount, width, gap, seed = 1) {
  const random = createRandom(seed);
  return Array.from({ length: rowCount }, (_, row) =>
    Array.from({ length: width }, (_, j) => gap * ((row + j) % 3) + random.normal()),
  );
}

export const blobLabels = (rowCount) => Array.from({ length: rowCount }, (_, row) => row % 3);
