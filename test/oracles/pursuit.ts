// The objectives of src/pursuit/ by direct sums over pairs of rows, with the order-1 poly-exponential kernel.

function kernel(distance, bandwidth) {
  const u = (2 * Math.abs(distance)) / bandwidth;
  return ((1 + u) * Math.exp(-u)) / (2 * bandwidth);
}

const sum = (values, term) => values.reduce((total, value, i) => total + term(value, i), 0);

export function directDensity(values, at, bandwidth) {
  return sum(values, (value) => kernel(value - at, bandwidth)) / values.length;
}

export function directEntropy(values, bandwidth) {
  return -sum(values, (at) => Math.log(directDensity(values, at, bandwidth))) / values.length;
}

/** The mean of −log P(own class) under naive Bayes at bandwidth 1, each row left out. `floor` is added to densities. */
export function directLogLoss(projections, codes, floor) {
  const classes = [...new Set(codes)];
  const loss = (code, row) => {
    const joint = classes.map((each) =>
      projections.reduce(
        (product, values) => {
          const others = values.filter((_, i) => codes[i] === each && i !== row);
          return product * (directDensity(others, values[row], 1) + floor);
        },
        codes.filter((other) => other === each).length,
      ),
    );
    return -Math.log(joint[classes.indexOf(code)] / sum(joint, (value) => value));
  };
  return sum(codes, loss) / codes.length;
}

/** The mean squared error of a local polynomial of degree 0 or 1, each row left out. */
export function directLeaveOneOut(x, y, bandwidth, degree) {
  const error = (at, row) => {
    const moment = (power, values) =>
      sum(x, (value, i) =>
        i === row ? 0 : kernel(value - at, bandwidth) * (value - at) ** power * (values?.[i] ?? 1),
      );
    const [s0, s1, s2, t0, t1] = [moment(0), moment(1), moment(2), moment(0, y), moment(1, y)];
    return (y[row] - (degree ? (s2 * t0 - s1 * t1) / (s0 * s2 - s1 * s1) : t0 / s0)) ** 2;
  };
  return sum(x, error) / x.length;
}

/** The gradient by central differences. */
export function finiteDifferences(objective, point, step = 1e-6) {
  const spare = point.slice();
  return point.map(
    (value, j) =>
      (objective(point.with(j, value + step), spare) - objective(point.with(j, value - step), spare)) /
      (2 * step),
  );
}
