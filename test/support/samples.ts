import { createRandom } from '../../src/core/random.ts';

/** Seeded columns of the kinds that break naive numerical code. Each takes the row count. */
export const samples = {
  normal: column((random) => random.normal()),
  logNormal: column((random) => Math.exp(2 * random.normal())),
  cauchy: column((random) => random.normal() / random.normal()),
  farOutlier: column((random, row) => (row === 3 ? 1e9 : random.normal())),
  ties: column((random) => random.index(7) / 10),
  mostlyZeros: column((random) => (random.uniform() < 0.9 ? 0 : random.uniform())),
  timestamps: column((random) => 1.7e12 + Math.round(5000 * random.normal())),
  sorted: column((random, row) => row + random.uniform()),
};

function column(draw) {
  return (rowCount, seed = 1) => {
    const random = createRandom(seed);
    return Float64Array.from({ length: rowCount }, (_, row) => draw(random, row));
  };
}
