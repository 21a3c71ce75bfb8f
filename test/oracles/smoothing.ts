import { directSum, directTerm } from './kernel-sum.ts';

const total = (values) => values.reduce((sum, value) => sum + value, 0);

/** The density at each point by direct sums, with the values mirrored in any bounds. */
export function directDensity(x, { bandwidth, kernel = 'gaussian', weights, bounds = [null, null] }, at) {
  const [low, high] = [bounds[0] ?? -Infinity, bounds[1] ?? Infinity];
  const height = directTerm(kernel, { derivative: 0 });
  const period = 2 * (high - low);
  const turns = period < Infinity ? Math.ceil((60 * bandwidth) / period) : 0;
  const shifts = Array.from({ length: 2 * turns + 1 }, (_, k) => k - turns && (k - turns) * period);
  const edge = [low, high].find(Number.isFinite);
  const scale = (weights ? total(weights) : x.length) * bandwidth;
  return Float64Array.from(at, (t) => {
    if (t < low || t > high) return 0;
    const images = shifts.flatMap((shift) => (edge === undefined ? [t] : [t + shift, 2 * edge - t + shift]));
    return total(images.map((image) => directSum(x, weights, height, bandwidth, image))) / scale;
  });
}

/** The Gaussian density of points in the plane at one point. */
export function directDensity2d(x, y, weights, [across, up], s, t) {
  const heights = y.map((value, i) => (weights?.[i] ?? 1) * Math.exp(-0.5 * ((t - value) / up) ** 2));
  const sum = directSum(x, heights, (u) => Math.exp(-0.5 * u * u), across, s);
  return sum / (2 * Math.PI * across * up * (weights ? total(weights) : x.length));
}

/** The weighted least-squares line, or mean, about `t`, leaving out row `skip`. */
export function directFit(x, y, { bandwidth, kernel = 'gaussian', weights, degree = 1 }, t, skip = -1) {
  const height = directTerm(kernel, { derivative: 0 });
  const shares = x.map((value, i) =>
    i === skip ? 0 : (weights?.[i] ?? 1) * height((t - value) / bandwidth),
  );
  const mass = total(shares);
  const mean = (of) => total(shares.map((share, i) => share * of(i))) / mass;
  const [offset, level] = [mean((i) => x[i] - t), mean((i) => y[i])];
  if (degree === 0) return level;
  const slope = mean((i) => (x[i] - t - offset) * (y[i] - level)) / mean((i) => (x[i] - t - offset) ** 2);
  return level - slope * offset;
}

/** The log-likelihood of each value under the Gaussian density of the others. */
export function directLikelihood(x, bandwidth) {
  const height = directTerm('gaussian', { derivative: 0 });
  return total(x.map((t, i) => Math.log(directSum(x, undefined, height, bandwidth, t, i) / bandwidth)));
}

/** ∫f̂² − 2 × the mean leave-one-out density. */
export function directSquaredError(x, bandwidth) {
  const height = directTerm('gaussian', { derivative: 0 });
  const mean = (width, skip) =>
    total(x.map((t, i) => directSum(x, undefined, height, width, t, skip(i)))) / width / x.length;
  return mean(Math.SQRT2 * bandwidth, () => -1) / x.length - (2 * mean(bandwidth, (i) => i)) / (x.length - 1);
}

/** The probability at `t` by Gaussian-weighted logistic regression with Firth's penalty, from plain Newton steps. */
export function directLogistic(x, y, { bandwidth, weights }, t) {
  const mean = total(weights) / x.length;
  const u = x.map((value) => (value - t) / bandwidth);
  const shares = u.map((each, i) => (weights[i] / mean) * Math.exp(-0.5 * each * each));
  let [level, slope] = [0, 0];
  for (let step = 0; step < 30; step++) {
    const p = u.map((each) => 1 / (1 + Math.exp(-level - slope * each)));
    const information = p.map((each, i) => shares[i] * each * (1 - each));
    const [s0, s1, s2] = [0, 1, 2].map((k) => total(information.map((each, i) => each * u[i] ** k)));
    const determinant = s0 * s2 - s1 * s1;
    const hat = (i) => (information[i] * (s2 - 2 * s1 * u[i] + s0 * u[i] ** 2)) / determinant;
    const scores = p.map((each, i) => shares[i] * (y[i] - each) + hat(i) * (0.5 - each));
    const [g0, g1] = [total(scores), total(scores.map((score, i) => score * u[i]))];
    level += (s2 * g0 - s1 * g1) / determinant;
    slope += (s0 * g1 - s1 * g0) / determinant;
  }
  return 1 / (1 + Math.exp(-level));
}
