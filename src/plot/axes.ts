// Which axes of an ordination are drawn. It imports no plotting, so that commands can read the defaults.
import * as v from 'valibot';
import { described, flag, whole } from '../core/options.ts';

export interface AxesOptions {
  /** The two axes to draw, counted from 1. Default `[1, 2]`. */
  axes?: readonly [number, number];
  /** Whether each group of four samples or more has the ellipse that would hold 95% of a normal one. Default `true`. */
  ellipses?: boolean;
}

export const axesOptions = {
  axes: v.optional(described(v.strictTuple([whole(1), whole(1)]), 'two whole numbers from 1'), [1, 2]),
  ellipses: v.optional(flag, true),
};
