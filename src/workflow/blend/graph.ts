// The scoring of a blend, for export.
import { clamp } from '../../core/graph/functions.ts';
import { join, type Tensor } from '../../core/graph/tensor.ts';
import { kernelGraph, resultGraph, scalingGraph } from '../../machines/learned/graph.ts';
import { splitColumns } from '../../numeric/products.ts';
import { sumOf } from '../../numeric/vectors.ts';
import { type BoostedSmoothers, type Step, splitSteps } from './boosted-smoothers.ts';
import type { LinearMap } from './linear-map.ts';
import { MEMBERS, type MemberName } from './members.ts';
import type { BlendModel } from './model.ts';

const GRAPHS: Record<MemberName, (fit: never, x: Tensor) => Tensor> = {
  linear: linearGraph,
  'boosted-smoothers': boostedGraph,
  'learned-kernel': kernelGraph,
};

export function blendGraph(model: BlendModel, x: Tensor): Tensor {
  const { scaling, members, offsets } = model.toState();
  const scaled = scalingGraph(scaling, x);
  const terms = members.map(({ name, fit, multiplier }) =>
    GRAPHS[name](fit as never, MEMBERS[name].isScaled ? scaled : x).times(multiplier),
  );
  return resultGraph(model, terms.reduce((sum, term) => sum.plus(term)).plus(offsets));
}

function linearGraph({ lows, highs, centres, weights, offsets }: LinearMap, x: Tensor): Tensor {
  return clamp(x, lows, highs).minus(centres).product(splitColumns(weights, x.width)).plus(offsets);
}

/** Steps are scored this many at a time, which bounds the width of a tensor. */
const STEPS_AT_ONCE = 64;

function boostedGraph(model: BoostedSmoothers, x: Tensor): Tensor {
  const outputs = model.offsets.length;
  const steps = splitSteps(model);
  let sum = x.pick([0]).times(0).plus(model.offsets);
  for (const depth of new Set(model.depths)) {
    const alike = steps.filter(({ columns }) => columns.length === depth);
    for (let first = 0; first < alike.length; first += STEPS_AT_ONCE) {
      sum = sum.plus(stepsGraph(alike.slice(first, first + STEPS_AT_ONCE), outputs, x));
    }
  }
  return sum;
}

/** The sum of some steps that have equally many ramps. */
function stepsGraph(steps: Step[], outputs: number, x: Tensor): Tensor {
  const size = 2 ** steps[0].columns.length;
  // Column (c − 1) × steps + s is the product of the ramps of step s whose bits are set in c, from 1 on.
  const products = steps[0].columns
    .map((_, j) => {
      const values = x.pick(steps.map(({ columns }) => columns[j]));
      const heights = values
        .minus(steps.map(({ ramps }) => ramps[2 * j]))
        .times(steps.map(({ ramps }) => ramps[2 * j + 1]));
      return clamp(heights, 0, 1);
    })
    .reduce((before, ramp) => {
      const repeated = ramp.pick(Array.from({ length: before.width }, (_, i) => i % steps.length));
      return join([before, ramp, before.times(repeated)]);
    });
  const weights = Array.from({ length: outputs }, (_, k) =>
    Array.from({ length: size }, (_, c) => steps.map(({ coefficients }) => coefficients[k * size + c])),
  );
  return products
    .product(weights.map(([, ...rest]) => rest.flat()))
    .plus(weights.map(([constants]) => sumOf(constants)));
}
