// The scoring of the KDI transform and the discretizer, for export.
import { show } from '../core/errors.ts';
import { clamp, missingWith, piecewise } from '../core/graph/functions.ts';
import type { Tensor } from '../core/graph/tensor.ts';
import { interpolate } from '../numeric/interpolate.ts';
import { normalQuantile } from '../numeric/normal.ts';
import { TAIL } from './column-scale.ts';
import type { DiscretizerModel } from './discretizer-model.ts';
import type { KdiModel } from './kdi-model.ts';

export function kdiGraph({ curves, output, outside }: KdiModel, given: Tensor): Tensor {
  const mins = curves.map(({ min }) => min || 0);
  const maxes = curves.map(({ max }) => max || 0);
  const complaint = (j: number) => `Column ${show(curves[j].name)} has a value outside the fitted range.`;
  const x = outside === 'error' ? given.require(mins, maxes, complaint) : given;
  const pieces = curves.map(({ shape }) =>
    typeof shape === 'number'
      ? { edges: [0, 0], powers: [[Number.isNaN(shape) ? Number.NaN : 0.5]] }
      : shape.toPiecewise(),
  );
  const levels = piecewise(x, pieces);
  const inside = output === 'normal' ? missingWith(levels, normalScores(levels)) : levels;
  if (outside !== 'extrapolate') return missingWith(x, inside);
  const slopes = curves.map(
    (scale) => (scale.at(scale.max) - scale.at(scale.min)) / (scale.max - scale.min) || 0,
  );
  return inside.plus(x.minus(clamp(x, mins, maxes)).times(slopes));
}

/** No engine has the normal quantile. It is close to a polynomial in ln(−ln p), which is interpolated. */
function normalScores(levels: Tensor): Tensor {
  const ends = [Math.log(Math.LN2), Math.log(-Math.log(TAIL))];
  const curve = interpolate((s) => -normalQuantile(Math.exp(-Math.exp(s))), ends, 1e-11);
  const tail = levels.min(levels.times(-1).plus(1)).max(0);
  const s = tail.max(tail.times(0.5).plus(TAIL)).map('log').times(-1).map('log');
  return piecewise(s, Array(levels.width).fill(curve)).times(levels.ifBelow(0.5, -1, 1));
}

export function discretizerGraph({ edges }: DiscretizerModel, x: Tensor): Tensor {
  return missingWith(x, x.search(edges.map((own) => own.slice(1, -1))));
}
