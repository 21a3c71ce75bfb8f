import * as v from 'valibot';
import { described, finite, nonNegative, positive } from '../core/options.ts';

export const SMOOTHNESSES = [0.5, 1.5, 2.5] as const;
export type Smoothness = (typeof SMOOTHNESSES)[number];

/** A correlation that reaches further in one direction than across it. */
export interface Anisotropy {
  /** The direction of the longest range, in degrees clockwise from the second axis (north). */
  angle: number;
  /** The shortest range over the longest. */
  ratio: number;
}

/**
 * A Matérn covariance, with gstat's parameters. At t = distance / range it is sill × e⁻ᵗ for smoothness ½,
 * times 1 + t for 3/2, and times 1 + t + t²/3 for 5/2.
 */
export interface Covariance {
  /** The variance of the spatial part: the partial sill. */
  sill: number;
  /** In the units of the coordinates, or in kilometres for longitude and latitude. */
  range: number;
  /** The variance of a measurement about the surface. */
  nugget: number;
  smoothness: Smoothness;
  anisotropy?: Anisotropy;
}

export const covarianceSchema = described(
  v.pipe(
    v.object({
      sill: nonNegative,
      range: positive,
      nugget: v.optional(nonNegative, 0),
      smoothness: v.optional(v.picklist(SMOOTHNESSES), 0.5),
      anisotropy: v.optional(v.object({ angle: finite, ratio: v.pipe(positive, v.maxValue(1)) })),
    }),
    v.check(({ sill, nugget }) => sill + nugget > 0),
  ),
  'a sill and a positive range, and perhaps a nugget, a smoothness (0.5, 1.5 or 2.5) and an anisotropy',
);

/** The coefficients of the polynomial that multiplies e⁻ᵗ, in units of the total variance. */
export function shapeOf({ sill, nugget, smoothness }: Covariance): number[] {
  const share = sill / (sill + nugget);
  return [share, smoothness > 1 ? share : 0, smoothness > 2 ? share / 3 : 0];
}

/** Half the expected squared difference between measurements this far apart, along the longest range. */
export function semivariance(covariance: Covariance, distance: number): number {
  const [[a, b, c], t] = [shapeOf(covariance), distance / covariance.range];
  return (covariance.sill + covariance.nugget) * (1 - (a + (b + c * t) * t) * Math.exp(-t));
}

/** Positions in the space where the covariance is isotropic and has range 1. */
export function inRanges(
  [x, y, z]: readonly Float64Array[],
  { range, anisotropy: { angle, ratio } = { angle: 0, ratio: 1 } }: Covariance,
): Float64Array[] {
  const [east, north] = [Math.sin, Math.cos].map((part) => part((angle * Math.PI) / 180) / range);
  const [across, along, up] = [x, y, z].map(({ length }) => new Float64Array(length));
  for (let i = 0; i < x.length; i++) {
    across[i] = (north * x[i] - east * y[i]) / ratio;
    along[i] = east * x[i] + north * y[i];
    up[i] = z[i] / range;
  }
  return [across, along, up];
}
