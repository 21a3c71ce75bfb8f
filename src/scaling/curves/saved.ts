import * as v from 'valibot';
import { savedFinite, savedNumbers } from '../../core/model.ts';
import type { Curve } from './curve.ts';
import { Polyline } from './polyline.ts';
import { TERMS } from './polynomials.ts';
import { Spline, tableOf } from './spline.ts';
import { Staircase } from './staircase.ts';

export const savedAscending = v.pipe(
  savedNumbers,
  v.check(
    (values) => values.every((value, i) => i === 0 || value > values[i - 1]),
    'Expected ascending numbers',
  ),
);

/** Distinct values, each with its weight. */
export const savedDistinct = v.pipe(
  v.object({ values: savedAscending, weights: savedNumbers }),
  v.check(
    ({ values, weights }) => values.length === weights.length && weights.every((weight) => weight > 0),
    'Expected a positive weight for each value',
  ),
);

const RISING = 'Expected a curve that rises from 0 to 1';

const risesToOne = (levels: Float64Array) =>
  levels[0] === 0 &&
  Math.abs(levels[levels.length - 1] - 1) < 1e-9 &&
  levels.every((level, i) => i === 0 || level >= levels[i - 1]);

const spline = v.pipe(
  v.object({ edges: savedAscending, coefficients: savedNumbers }),
  v.check(({ edges, coefficients }) => coefficients.length === TERMS * (edges.length - 1), RISING),
  v.transform(({ edges, coefficients }) => new Spline(tableOf(edges, coefficients))),
  // The range must leave room for the arithmetic on it.
  v.check(({ min, max, levels }) => max - min > 1e-290 && max - min < 1e290 && risesToOne(levels), RISING),
);

const polyline = v.pipe(
  v.object({ knots: savedAscending, levels: savedNumbers }),
  v.check(
    ({ knots, levels }) => knots.length === levels.length && risesToOne(levels) && levels.at(-1) === 1,
    RISING,
  ),
  v.transform(({ knots, levels }) => new Polyline(knots, levels)),
);

const staircase = v.pipe(
  v.object({
    min: savedFinite,
    max: savedFinite,
    lone: savedDistinct,
    bandwidth: savedFinite,
    step: spline,
    crowd: v.optional(v.object({ spline, mass: savedFinite })),
  }),
  v.check(
    ({ min, max, bandwidth, crowd }) =>
      min < max &&
      bandwidth > 0 &&
      (!crowd || (crowd.mass > 0 && crowd.spline.min === min && crowd.spline.max === max)),
    RISING,
  ),
  v.transform((parts) => new Staircase(parts)),
  v.check((curve) => curve.at(curve.max) === 1, RISING),
);

/** Any curve, told apart by its fields. */
export const savedCurve: v.GenericSchema<unknown, Curve> = v.lazy((state) => {
  const fields = Object(state);
  return 'knots' in fields ? polyline : 'step' in fields ? staircase : spline;
});
