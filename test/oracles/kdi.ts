import { directSum, directTerm } from './kernel-sum.ts';

/** Five-point Gauss-Legendre nodes and weights on [0, 1]. */
const RULE = [
  [0.5, 128 / 450],
  ...[-1, 1].flatMap((side) =>
    [-1, 1].map((inner) => [
      0.5 + (side * Math.sqrt(5 + 2 * inner * Math.sqrt(10 / 7))) / 6,
      (322 - 13 * inner * Math.sqrt(70)) / 1800,
    ]),
  ),
];

export function deviation(x) {
  const mean = x.reduce((sum, value) => sum + (value - x[0]), 0) / x.length;
  return Math.sqrt(x.reduce((sum, value) => sum + (value - x[0] - mean) ** 2, 0) / (x.length - 1));
}

/** (F(t) − F(min)) / (F(max) − F(min)) at each point, by direct sums over every value. */
export function directKdi(x, bandwidth, points, kernel = 'gaussian') {
  const min = x.reduce((least, value) => Math.min(least, value));
  const max = x.reduce((most, value) => Math.max(most, value));
  let cdf = directTerm(kernel, 'integral');
  if (max - min < 1e-3 * bandwidth) {
    // Differences from a half would cancel, so the kernel is integrated from its centre.
    const height = directTerm(kernel, { derivative: 0 });
    cdf = (u) => u * RULE.reduce((sum, [node, weight]) => sum + weight * height(node * u), 0);
  }
  const [low, high] = [min, max].map((t) => directSum(x, undefined, cdf, bandwidth, t));
  return Array.from(points, (t) => (directSum(x, undefined, cdf, bandwidth, t) - low) / (high - low));
}
