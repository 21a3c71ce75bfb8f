// The scoring of the projection methods, for export.
import { clamp, polynomial, softmax } from '../core/graph/functions.ts';
import { join, type Tensor } from '../core/graph/tensor.ts';
import { channelsFor } from './bayes/likelihood.ts';
import type { ProjectedBayesModel } from './bayes/model.ts';
import type { IcaModel } from './ica/model.ts';
import type { PursuitRegressionModel } from './regression/model.ts';
import type { Curve } from './saved.ts';
import type { Inputs } from './standardise.ts';

export function icaGraph({ means, unmixing }: IcaModel, x: Tensor): Tensor {
  return x.minus(means).product(unmixing);
}

export function pursuitGraph(model: PursuitRegressionModel, x: Tensor): Tensor {
  const { inputs, intercept, terms } = model.toState();
  const projections = standardized(x, inputs).product(terms.map(({ direction }) => direction));
  const [lows, highs] = [0, 1].map((end) => terms.map(({ range }) => range[end]));
  const curves = terms.map(({ curve }) => curve);
  return splines(clamp(projections, lows, highs), curves)
    .reduce('sum')
    .plus(intercept);
}

export function bayesGraph(model: ProjectedBayesModel, x: Tensor): Tensor {
  const { inputs, priors, directions, densities } = model.toState();
  const clamped = standardized(x, inputs);
  const projections = directions.length > 0 ? clamped.product(directions) : clamped;
  const channels = channelsFor(priors.length);
  const logDensities = Array.from(priors, (_, c) => {
    const curves = densities.map((curve) => ({
      ...curve,
      values: curve.values.filter((_, at) => at % channels === c),
    }));
    return splines(projections, curves).map('log').reduce('sum');
  });
  return softmax(join(logDensities).plus(priors.map(Math.log)));
}

function standardized(x: Tensor, { lows, highs, centres, scales }: Inputs): Tensor {
  return clamp(x, lows, highs).minus(centres).times(scales);
}

/** Each column through a quadratic B-spline of its own, as in `binned.ts`. */
function splines(x: Tensor, curves: readonly Curve[]): Tensor {
  const free = x.times(curves.map(({ scale }) => scale)).minus(curves.map(({ first }) => first));
  const place = clamp(
    free,
    1,
    curves.map(({ values }) => values.length - 2),
  ).minus(0.5);
  const piece = place.map('floor');
  const [below, middle, above] = [0, 1, 2].map((step) =>
    piece.lookUp(curves.map(({ values }) => values.subarray(step))),
  );
  const fall = below.minus(middle);
  const bend = above.minus(middle).plus(fall);
  return polynomial(place.minus(piece), [middle.plus(below).times(0.5), fall.times(-1), bend.times(0.5)]);
}
