// The scoring of the KDI transform and the discretizer, for export.
import { show } from '../core/errors.ts';
import { clamp, invertPiecewise, missingWith, type Piecewise, piecewise } from '../core/graph/functions.ts';
import type { Tensor } from '../core/graph/tensor.ts';
import { interpolate } from '../numeric/interpolate.ts';
import { normalCdf, normalQuantile } from '../numeric/normal.ts';
import { type Shape, TAIL } from './column-scale.ts';
import { Polyline } from './curves/polyline.ts';
import { TERMS } from './curves/polynomials.ts';
import { Spline } from './curves/spline.ts';
import type { Staircase } from './curves/staircase.ts';
import type { DiscretizerModel } from './discretizer-model.ts';
import type { KdiModel } from './kdi-model.ts';

export function kdiGraph({ curves, output, outside }: KdiModel, given: Tensor): Tensor {
  const mins = curves.map(({ min }) => min || 0);
  const maxes = curves.map(({ max }) => max || 0);
  const complaint = (j: number) => `Column ${show(curves[j].name)} has a value outside the fitted range.`;
  const x = outside === 'error' ? given.require(mins, maxes, complaint) : given;
  const levels = piecewise(
    x,
    curves.map(({ shape }) => toPiecewise(shape)),
  );
  // A normal score would magnify the rounding of the last level, which is exactly 1 in the model.
  const tops = curves.map(({ min, max }) => (min < max ? 1 : 0.5));
  const inside =
    output === 'normal' ? missingWith(levels, normalScores(x.ifBelow(maxes, levels, tops))) : levels;
  if (outside !== 'extrapolate') return missingWith(x, inside);
  const slopes = curves.map(
    (scale) => (scale.at(scale.max) - scale.at(scale.min)) / (scale.max - scale.min) || 0,
  );
  return inside.plus(x.minus(clamp(x, mins, maxes)).times(slopes));
}

export function inverseKdiGraph({ curves, output, outside }: KdiModel, given: Tensor): Tensor {
  const [lows, highs] = (['min', 'max'] as const).map((end) => curves.map((scale) => scale.at(scale[end])));
  const complaint = (j: number) => `Column ${show(curves[j].name)} has a value outside the fitted range.`;
  const y = outside === 'error' ? given.require(lows, highs, complaint) : given;
  const held = clamp(y, lows, highs);
  const levels = output === 'normal' ? normalLevels(held) : held;
  const inside = invertPiecewise(
    levels,
    curves.map(({ shape }) => toPiecewise(shape)),
  );
  const slopes = curves.map(({ min, max }, j) =>
    outside === 'extrapolate' ? (max - min) / (highs[j] - lows[j]) : 0,
  );
  return inside.plus(y.minus(held).times(slopes));
}

/** A column's curve as polynomials: its own, or for a staircase some that are within 1e-10 of it. */
function toPiecewise(shape: Shape): Piecewise {
  if (typeof shape === 'number') return { edges: [0, 0], powers: [[Number.isNaN(shape) ? shape : 0.5]] };
  if (shape instanceof Polyline) {
    const { knots, levels } = shape.toState();
    return {
      edges: knots,
      powers: [levels.subarray(0, -1), levels.subarray(1).map((level, i) => level - levels[i])],
    };
  }
  if (shape instanceof Spline) {
    const { edges, coefficients } = shape.toState();
    const higher = Array.from({ length: TERMS }, (_, k) => coefficients.filter((_, at) => at % TERMS === k));
    return { edges, powers: [shape.levels.subarray(0, -1), ...higher] };
  }
  const { min, max, lone, step, bandwidth, crowd } = (shape as Staircase).toState();
  const reach = step.edges[step.edges.length - 1] * bandwidth;
  const steps = [...lone.values].flatMap((value) => [value - reach, value, value + reach]);
  const inner = [...steps, ...(crowd?.spline.edges ?? [])].filter((x) => x > min && x < max);
  return interpolate((x) => shape.at(x), Float64Array.from(new Set([min, ...inner, max])).sort(), 1e-10);
}

/** No engine has the normal quantile. It is close to a polynomial in ln(−ln p), which is interpolated. */
function normalScores(levels: Tensor): Tensor {
  const ends = [Math.log(Math.LN2), Math.log(-Math.log(TAIL))];
  const curve = interpolate((s) => -normalQuantile(Math.exp(-Math.exp(s))), ends, 1e-11);
  const tail = levels.min(levels.times(-1).plus(1)).max(0);
  const s = tail.max(tail.times(0.5).plus(TAIL)).map('log').times(-1).map('log');
  return piecewise(s, Array(levels.width).fill(curve)).times(levels.ifBelow(0.5, -1, 1));
}

function normalLevels(scores: Tensor): Tensor {
  const curve = interpolate(normalCdf, [normalQuantile(TAIL), 0], 1e-14);
  const probability = piecewise(scores.map('abs').times(-1), Array(scores.width).fill(curve));
  const tail = probability.min(probability.minus(TAIL).times(2));
  return scores.ifBelow(0, tail, tail.times(-1).plus(1));
}

export function discretizerGraph({ edges }: DiscretizerModel, x: Tensor): Tensor {
  return missingWith(x, x.search(edges.map((own) => own.slice(1, -1))));
}
