import * as v from 'valibot';
import { savedColumns, savedFinite, savedNumbers, savedText } from '../core/model.ts';

/** What the saved state of every projection model holds. */
export const savedFit = { columns: savedColumns, converged: v.boolean(), warnings: savedText };

/** An `Inputs`. */
export const savedInputs = v.object({
  lows: savedNumbers,
  highs: savedNumbers,
  centres: savedNumbers,
  scales: savedNumbers,
});

/** The coefficients of a quadratic B-spline, on nodes at (first + 0, 1, …) / scale. */
export const savedCurve = v.object({
  first: savedFinite,
  scale: v.pipe(savedFinite, v.gtValue(0)),
  values: savedNumbers,
});

export type Curve = v.InferOutput<typeof savedCurve>;

/** Checks that the parts of a saved state agree in size. */
export function consistent<State>(test: (state: State) => boolean) {
  return v.check(test, 'The sizes of its parts do not agree');
}

/** Whether there are some arrays, and each has this length, which is not 0. */
export function allOfLength(arrays: readonly ArrayLike<unknown>[], length: number): boolean {
  return length > 0 && arrays.length > 0 && arrays.every((array) => array.length === length);
}
